import pytest

from tests.registry.world import GitHub, Registry


@pytest.fixture
def registry(box):
    server = Registry()
    box.env |= {"SM_INDEX_URL": f"{server.url}/index.json", "SM_SEARCH_URL": f"{server.url}/api/search"}
    yield server
    server.close()


@pytest.fixture
def github(box, tmp_path):
    return GitHub(tmp_path / "github", box)
