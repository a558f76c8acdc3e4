"""How a command shows the progress of a build."""

from collections.abc import Callable, Iterable, Iterator

from router.index.profile import Profile

# Is given the profiles as they come and their number, and passes them on.
Progress = Callable[[Iterator[Profile], int], Iterable[Profile]]
