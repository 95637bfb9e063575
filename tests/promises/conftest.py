import pytest

from tests.promises.corpus import FILES


@pytest.fixture
def wiki(sandbox, still_clock):
    return sandbox.add(FILES)
