from tests.promises.corpus import LATER_FILES


def databases(sandbox):
    return dict(
        sandbox.table("edges").filter(subject="Billing", predicate="uses").select("object", "status").rows()
    )


def test_add_then_delete_equals_never_added(wiki):
    wiki.build(exports=True)
    tables, outputs, found = wiki.tables(), wiki.outputs(), wiki.json("search", "Billing MySQL")

    wiki.add(LATER_FILES).build(exports=True)
    assert databases(wiki) == {"MySQL": "superseded", "PostgreSQL": "current"}
    wiki.add({"board/migration.md": LATER_FILES["board/migration.md"] + "\nIt took a week.\n"}).build(
        exports=True
    )
    for path in LATER_FILES:
        wiki.remove(path)
    wiki.build(exports=True)

    assert databases(wiki) == {"MySQL": "current"}
    assert wiki.tables() == tables
    assert wiki.outputs() == outputs
    assert wiki.json("search", "Billing MySQL") == found
