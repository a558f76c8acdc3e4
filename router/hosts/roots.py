"""Folders of skills that were named outright, in place of a host's own."""

import os

from router.catalog.walk import Owner, Walk
from router.errors import UserError
from router.hosts.host import Host
from router.system.paths import abspath, expanduser, realpath


class Roots(Host):
    name = "roots"
    title = "the given folders"

    def __init__(self, folders: list[str]) -> None:
        super().__init__(sees_project=False)
        if "" in folders:  # As from an unset shell variable, which does not mean the current folder.
            raise UserError("A root is empty. Name a folder whose subfolders are skills.")
        self._folders = list(dict.fromkeys(abspath(expanduser(folder)) for folder in folders))
        for folder in self._folders:
            if os.path.exists(folder) and not os.path.isdir(folder):
                raise UserError(f"{folder} is not a folder. A root is a folder whose subfolders are skills.")

    @property
    def options(self) -> list[str]:
        return [word for folder in self._folders for word in ("--root", folder)]

    def skill_folders(self) -> list[tuple[str, str]]:
        return [(folder, "user") for folder in self._folders]

    @property
    def home_of_new_skills(self) -> str:
        return self._folders[0]

    def folder_for_new_skills(self, in_project: bool) -> str:
        return self._folders[0]

    def walk(self) -> Walk:
        walk = Walk(names_from_frontmatter=True)
        for folder in self._folders:
            owner = Owner("user", realpath(folder))  # A root is often somebody's cloned repository.
            if walk.watch(f"{folder}/SKILL.md"):
                # A skill's own subfolders, such as scripts/, are not broken skills.
                inner = [child.path for child in walk.children(folder) if walk.watch(f"{child.path}/SKILL.md")]
                for path in (folder, *inner):
                    walk.add_skill(path, owner)
            else:
                walk.add_skills(folder, owner)
        return walk

    def seen_again(self) -> Host:
        return self

    def without_project(self) -> Host:
        return self
