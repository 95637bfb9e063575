import re

import pytest

from tests.reference import PAGES
from tests.support import REPOSITORY


@pytest.mark.parametrize("name", PAGES)
def test_the_generated_reference_is_current(name):
    assert (REPOSITORY / "docs" / name).read_text() == PAGES[name](), "run `make docs`"


def test_links_between_docs_resolve_and_the_readme_lists_every_page():
    docs = list((REPOSITORY / "docs").glob("*.md"))
    for page in [REPOSITORY / "README.md", *docs]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!http)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    readme = (REPOSITORY / "README.md").read_text()
    assert [page.name for page in docs if f"docs/{page.name}" not in readme] == []
