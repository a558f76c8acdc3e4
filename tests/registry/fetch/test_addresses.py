"""What is fetched for each way of writing a package, and what of that is shown and stored."""

import pytest

from router.registry.package import parse_name


@pytest.mark.parametrize(
    ("spec", "fetched", "shown"),
    [
        ("o/r/skills/x", "https://github.com/o/r", "o/r/skills/x"),
        ("git@github.com:o/r.git/skills/x", "git@github.com:o/r.git", "git@github.com:o/r.git/skills/x"),
        (
            "https://u:token@github.com/o/r/tree/v1/x",
            "https://u:token@github.com/o/r",
            "https://github.com/o/r/x#v1",
        ),
        ("ssh://u:word@git.invalid/o/r@x", "ssh://u:word@git.invalid/o/r", "ssh://u@git.invalid/o/r@x"),
    ],
)
def test_a_subfolder_is_not_fetched_and_a_password_is_not_shown(spec, fetched, shown):
    package = parse_name(spec)

    assert (package.address, str(package)) == (fetched, shown)
