"""Writes the files that a survey calls for, parsing only the skills that no earlier index holds."""

from dataclasses import dataclass

from router.catalog import Entry
from router.index import Index, open_index
from router.index.build.fitting import index_sections
from router.index.build.lexicon import write_lexicon
from router.index.build.progress import Progress
from router.index.build.tables import write_tables
from router.index.build.workers import read_profiles
from router.index.profile import Profile
from router.index.survey import Survey
from router.index.view import all_views
from router.storage.tables import open_tables


@dataclass
class _Profiler:
    earlier: Index
    lexicon_file: str
    progress: Progress | None
    uses_workers: bool

    def profiles(self, entries: list[Entry]) -> list[Profile]:
        known = self.earlier.entries()
        changed = [entry for entry in entries if entry.row() not in known]
        parsed = read_profiles(changed, self.lexicon_file, self.uses_workers)
        shown = self.progress(parsed, len(changed)) if self.progress else parsed
        fresh = {profile.name: profile for profile in shown}
        return [fresh.get(entry.name) or self.earlier.profile(known[entry.row()]) for entry in entries]


def write_index(
    surveyed: Survey,
    shared: Survey | None,
    folder: str,
    progress: Progress | None = None,
    uses_workers: bool = False,
) -> None:
    """Names the files in the survey's view. `shared` is what goes in a layer for other projects to use too."""
    view, nearest = surveyed.view, surveyed.nearest
    if nearest and nearest.basis == view.basis:
        view.lexicon_file = nearest.lexicon_file
        earlier = open_index(nearest.index_files)
    else:
        view.lexicon_file = f"{folder}/{view.basis}.lexicon"
        write_lexicon(view.lexicon_file, surveyed.concept_files)
        earlier = Index()
    profiler = _Profiler(earlier, view.lexicon_file, progress, uses_workers)
    if not shared:
        view.index_files = [f"{folder}/{view.digest}.index"]
        write_tables(view.index_files[0], index_sections(profiler.profiles(surveyed.entries)))
        return

    shared_file = f"{folder}/{shared.view.digest}.index"
    if not any(shared_file in other.index_files for other in all_views()):
        write_tables(shared_file, index_sections(profiler.profiles(shared.entries)))
    view.index_files = [shared_file, f"{folder}/{shared.view.digest}-{view.digest}.index"]
    in_project = {entry.row() for entry in surveyed.entries}
    in_shared = {entry.row(): number for number, entry in enumerate(shared.entries)}
    view.hidden = [number for row, number in in_shared.items() if row not in in_project]
    own = [entry for entry in surveyed.entries if entry.row() not in in_shared]
    write_tables(view.index_files[1], index_sections(profiler.profiles(own), beside=open_tables(shared_file)))
