import pytest

from tests.support import Sandbox


@pytest.fixture(scope="package")
def sample(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("sample")).add_sample().build()
