import pytest

from wikismith.store.manifests import published_view


def test_rows_are_objects_and_equal_names_are_kept(wiki):
    rows = wiki.json("sql", "SELECT path, 1 AS n, 2.5 AS n, aliases FROM sources WHERE path LIKE 'secret%';")
    assert rows == [{"path": "secret/deal.md", "n": 1, "n_1": 2.5, "aliases": []}]


def test_as_of_shows_what_was_current_then(wiki):
    query = "SELECT object, status FROM edges WHERE subject = 'Billing' AND predicate <> 'links_to'"
    assert wiki.json("sql", query, "--as-of", "2025-03") == [{"object": "MySQL", "status": "current"}]
    assert wiki.json("sql", query, "--as-of", "2025") == [{"object": "PostgreSQL", "status": "current"}]


def test_calls_are_the_owners_alone(wiki):
    assert wiki.json("sql", "SELECT count(cost_usd) AS n FROM calls") == [{"n": 0}]
    assert "does not exist" in wiki.cli("sql", "FROM calls", "--audience", "everyone").stderr


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (" ", "empty"),
        ("SELEC 1", "syntax error"),
        ("DROP VIEW claims", "read-only"),
        ("SELECT 1; COPY (SELECT 1) TO '{own}'", "read-only"),
        ("LOAD httpfs", "read-only"),
        ("SET enable_external_access = true", "read-only"),
        ("FROM enable_logging(storage = 'file', storage_path = '{own}')", "locked"),
        ("FROM read_text('{root}/raw/secret/deal.md')", "disabled"),
        ("FROM read_parquet('{owners}')", "disabled"),
        ("FROM glob('{root}/*')", "disabled"),
    ],
)
def test_it_cannot_write_read_files_or_load_extensions(own_wiki, query, message):
    own, owners = (
        published_view(own_wiki.workspace, audience).path("sources") for audience in ("everyone", "")
    )
    before = own.read_bytes()
    result = own_wiki.cli(
        "sql", query.format(root=own_wiki.root, own=own, owners=owners), "--audience", "everyone"
    )
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert own.read_bytes() == before


def test_a_long_query_is_stopped(own_wiki):
    own_wiki.configure("[search]\nsql_seconds = 0.5\n")
    result = own_wiki.cli("sql", "SELECT sleep_ms(600000)")
    assert result.exit_code == 2
    assert "stopped after 0.5 s" in result.stderr
