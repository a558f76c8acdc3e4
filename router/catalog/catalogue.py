"""The catalogue: one filtered list of skills, from which the index, reading and calling all come."""

import copy
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from router.catalog import SWITCHED_OFF, Entry, bare_name, shown_name, strongest_barrier
from router.catalog.names import held_back_error, name_on_disk, unknown_skill
from router.catalog.problems import Problem, problem
from router.catalog.skill import NOT_UTF8, Skill, read_skill
from router.catalog.source import Source
from router.catalog.walk import Walk
from router.errors import UserError
from router.text import first_word, printable, shortened

LONGEST_BODY = 32_768
LONGEST_INDEX_DESCRIPTION = 200


@dataclass(frozen=True)
class SkillInfo:
    name: str
    description: str
    path: str
    dir: str
    origin: str
    user_invocable: bool
    model_invocable: bool
    # Why the user or the model cannot invoke it. Completes "NAME ...", or is empty.
    restriction: str


@dataclass(frozen=True)
class Broken:
    path: str
    reason: str


class Listing:
    """Files are read when first needed, so that calling one skill does not read the rest."""

    def __init__(
        self,
        source: Source,
        include: Callable[[SkillInfo], object] | None = None,
        held_back: Iterable[str] = (),
        *,
        may_show: Callable[[Entry], bool] = lambda _: True,
    ) -> None:
        """`held_back` names files that the source has left out. A skill that `may_show` refuses keeps its name."""
        self._source = source
        self._include = include
        self._may_show = may_show
        self._walk = source.walk()
        self._infos: dict[str, SkillInfo | None] = {}
        unshown = [entry.path for entry in self._walk.entries.values() if not may_show(entry)]
        self.held_back = (*held_back, *unshown)  # The files of a project's skills that wait for it to be trusted.

    @cached_property
    def skills(self) -> tuple[SkillInfo, ...]:
        """In the order of their roots, then of their folders' names."""
        return tuple(filter(None, map(self._info, self._walk.entries.values())))

    @cached_property
    def broken(self) -> tuple[Broken, ...]:
        """What did not load as it was written. The filter does not apply here."""
        found = [
            Broken(path, self._reason(fault, self._walk.rejected.get(path))) for path, fault in self._walk.broken
        ]
        for entry in self._walk.entries.values():
            skill = self._walk.skill(entry)
            if skill.is_garbled:
                found.append(Broken(entry.path, str(NOT_UTF8)))
            elif skill.is_broken(entry.is_command):
                reason = self._reason(skill.fault, entry)
                if skill.loads and skill.description:
                    reason += f"; {self._source.title} describes it by its first line"
                found.append(Broken(entry.path, reason))
        return tuple(found)

    def _reason(self, fault: Problem, entry: Entry | None) -> str:
        return fault.discreet if entry and not self._may_show(entry) else str(fault)

    def __len__(self) -> int:
        return len(self.skills)

    def __iter__(self) -> Iterator[SkillInfo]:
        return iter(self.skills)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None

    def get(self, name: str) -> SkillInfo | None:
        """By its name, or by its bare name or the name in its frontmatter where only one skill has that."""
        if entry := self._walk.entries.get(name):
            return self._info(entry)
        others = [info for info in self.skills if name and name in self._other_names(info)]
        return others[0] if len(others) == 1 else None

    def _other_names(self, info: SkillInfo) -> tuple[str, str]:
        return bare_name(info.name), self._walk.skill(self._walk.entries[info.name]).alias

    def index(self) -> str:
        """For a model's prompt: one `- name: description` line for each skill that the model may invoke."""
        return "\n".join(
            printable(f"- {shown_name(info.name)}: {shortened(info.description, LONGEST_INDEX_DESCRIPTION)}")
            for info in self.skills
            if info.model_invocable
        )

    def read(self, name: str) -> str:
        """The whole file as it is now, frontmatter included."""
        skill = self._reread(self.require(name))
        return skill.head + skill.body

    def invoke(self, name: str, arguments: str = "") -> str:
        """The user's turn for a skill: its body as written, then a blank line and the arguments."""
        info = self.require(name, for_user=True)
        if not info.user_invocable:
            raise UserError(f"{info.name} {info.restriction}.")
        body = self._reread(info).instructions
        if len(body) > LONGEST_BODY:
            raise UserError(
                f"The body of {info.name} has {len(body):,} characters, and at most {LONGEST_BODY:,} can be sent. "
                f"Move part of {info.path} into files that it refers to."
            )
        if not body:
            raise UserError(f"{info.name} has nothing to send: {info.path} has no text after its frontmatter.")
        return f"{body}\n\n{arguments}" if arguments else body

    def resolve(self, line: str, builtins: Collection[str] = ()) -> str | None:
        """The turn for `/skill NAME [ARGS]` or `/NAME [ARGS]`; None for any other line, and for a built-in."""
        command, arguments = first_word(line)
        name = command.removeprefix("/")
        builtins = [builtins] if isinstance(builtins, str) else builtins
        if name == command or name in builtins or command in builtins:
            return None
        if name == "skill":
            return self.invoke(*first_word(arguments))
        return self.invoke(name, arguments) if name in self else None

    def require(self, name: str, *, for_user: bool = False) -> SkillInfo:
        """Raises UserError with the cause. With `for_user`, it suggests only skills that the user can call."""
        if info := self.get(name):
            return info
        if not name:
            raise UserError("Name the skill: /skill NAME [ARGUMENTS]")
        is_left_out = name in self._walk.entries and self._walk.skill(self._walk.entries[name]).loads
        if not is_left_out:
            for broken in self.broken:
                if name_on_disk(broken.path) == name:
                    raise UserError(f"{name} cannot load: {broken.reason} ({broken.path}).")
        if name in map(name_on_disk, self.held_back):
            raise held_back_error(name)
        raise unknown_skill(name, [info.name for info in self.skills if info.user_invocable or not for_user])

    def as_source(self) -> Source:
        """These very skills, for an index."""
        walk = copy.copy(self._walk)
        walk.entries = {info.name: self._walk.entries[info.name] for info in self.skills}
        return _Snapshot(self._source, walk)

    def _reread(self, info: SkillInfo) -> Skill:
        entry = self._walk.entries[info.name]
        if not self._may_show(entry):
            raise held_back_error(info.name)
        if os.path.exists(entry.path) and not self._walk.leads_to_skill(entry):
            fault = problem("link-to-no-skill")
        else:
            skill = read_skill(entry.path)
            if skill.readable and not skill.is_garbled:
                return skill
            fault = NOT_UTF8 if skill.is_garbled else skill.fault
        raise UserError(f"{info.name} cannot load: {fault} ({info.path}).")

    def _info(self, entry: Entry) -> SkillInfo | None:
        if entry.name not in self._infos:
            skill = self._walk.skill(entry)
            info = self._describe(entry, skill) if skill.loads else None
            self._infos[entry.name] = info if info and (not self._include or self._include(info)) else None
        return self._infos[entry.name]

    def _describe(self, entry: Entry, skill: Skill) -> SkillInfo:
        barrier = strongest_barrier(
            self._source.barrier(entry, skill.alias, self._walk.switches), skill.manual_only
        )
        is_off = barrier == SWITCHED_OFF
        is_model_only = not skill.user_invocable and not is_off
        return SkillInfo(
            name=entry.name,
            description=skill.description if self._may_show(entry) else "",
            path=entry.path,
            dir=os.path.dirname(entry.path),
            origin=entry.origin,
            user_invocable=skill.user_invocable and not is_off,
            model_invocable=not barrier,
            restriction="is for the model only (user-invocable: false)" if is_model_only else barrier,
        )


class _Snapshot:
    def __init__(self, source: Source, walk: Walk) -> None:
        self.title = source.title
        self.arguments = source.arguments
        self.key = "\n".join([source.key, "only", *walk.entries])
        self._source = source
        self._walk = walk

    def walk(self) -> Walk:
        return self._walk

    def barrier(self, entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
        return self._source.barrier(entry, alias, switches)
