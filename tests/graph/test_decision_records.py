"""Decision records with a "Status" section, and a fact that opens with "Its"."""


def test_a_status_section_and_a_possessive_can_go_out_of_date(sandbox):
    files = {
        "0001-queue.md": "# ADR-0001: Use RabbitMQ\n\nDate: 2022-02-01\n\n## Status\n\nAccepted\n\n"
        "## Context\n\nAcme is a bakery. Its CEO is Jane Doe.\n",
        "0002-kafka.md": "# ADR-0002: Use Kafka\n\nDate: 2023-08-01\n\n## Status\n\nAccepted\n\n"
        "Supersedes [ADR-0001](0001-queue.md)\n\n## Context\n\nBob Roe is the CEO of Acme.\n",
    }
    edges = sandbox.add(files).build().table("edges")
    assert edges.filter(predicate="supersedes").select("subject", "object").rows() == [
        ("ADR-0002", "ADR-0001")
    ]
    assert edges.filter(predicate="status").select("subject", "status").sort("subject").rows() == [
        ("ADR-0001", "superseded"),
        ("ADR-0002", "current"),
    ]
    statuses = dict(sandbox.table("claims").select("statement", "status").rows())
    assert (statuses["Acme is a bakery."], statuses["Acme's CEO is Jane Doe."]) == ("current", "superseded")
