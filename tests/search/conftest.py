import shutil

import pytest

from tests.support import Sandbox
from wikismith.query.reader import Reader

SETTINGS = '[scopes]\nopen = "public"\n\n[audiences]\neveryone = ["public"]\n'
DOCUMENTS = {
    "open/film.md": "# The Salt Lantern\n\nThe Salt Lantern is a 1954 film directed by Orla Venncastle.\n",
    "open/director.md": "# Orla Venncastle\n\nOrla Venncastle was born in Tressik. She died in 1988.\n",
    "open/other.md": "# Harl Dunmow\n\nHarl Dunmow is a film director. The director was born in Quill Bay.\n",
    "open/january.md": "---\ndate: 2025-01-14\n---\n# January review\n\nBilling uses MySQL.\n",
    "open/april.md": "---\ndate: 2025-04-22\n---\n# April review\n\n"
    "Billing migrated from MySQL to PostgreSQL.\n",
    "open/about.md": "---\ndate: 2025-02-03\n---\n# About us\n\nTern Ferries was founded in 1962. "
    "Tern Ferries carried 4100 passengers in June. Skua Lines carried 900 passengers in June.\n",
    "open/clipping.md": "---\ndate: 2025-10-16\n---\n# A visit\n\nTern Ferries was founded in 1964.\n",
    "open/chinese.md": "# 港口报告\n\n新的渡轮每天从北京出发，下午到达上海。\n",
    "open/code.md": "# Build notes\n\nThe scheduler is written in C++ by José Müller.\n\n"
    "```\nexport FROBNICATE_LEVEL=9\n```\n",
    "open/markup.txt": "Markup test\n\nThe kiosk prints <script>alert(1)</script> and [[Secret]] | "
    "![x](http://example.org/x.png) for $5 or $\\frac$ each.\n",
    "open/incident.md": "# Fog day\n\nInes Farrow is the chief executive of Skua Lines.\n\n"
    "## Cause\n\nA gull had nested in the radar mast.\n",
    "secret/deal.md": "# Project Nightjar\n\nProject Nightjar is the plan to buy Skua Lines for 7 million.\n",
}


@pytest.fixture(scope="session")
def wiki(tmp_path_factory):
    """Built once. A test that changes anything takes `own_wiki`."""
    root = (
        tmp_path_factory.mktemp("search") / "it's [a] wiki"
    )  # characters that SQL and globs take for syntax
    return Sandbox(root).configure(SETTINGS).add(DOCUMENTS).build()


@pytest.fixture
def own_wiki(wiki, tmp_path):
    return Sandbox(shutil.copytree(wiki.root, tmp_path / "workspace"))


@pytest.fixture(scope="session")
def reader(wiki):
    return Reader.open(wiki.workspace)
