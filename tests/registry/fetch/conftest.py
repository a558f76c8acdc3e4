import os

import pytest

from router.registry.fetch.fetching import fetch
from router.registry.package import parse_package


@pytest.fixture
def inside(box, monkeypatch):
    """Gives this process the sandbox's environment and folder."""
    for name in list(os.environ):
        if not name.startswith(("PYTEST", "WINE")):
            monkeypatch.delenv(name)
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(box.project)
    return monkeypatch


@pytest.fixture
def get(inside):
    """Fetches a package, given as it is typed or as parsed, under a policy that denies nothing."""

    def get(package, **options):
        if isinstance(package, str):
            package = parse_package(package)
        return fetch(package, 20 << 20, **{"denial": lambda _: "", **options})

    return get
