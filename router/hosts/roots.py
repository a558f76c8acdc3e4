"""Folders of skills that were named outright, in place of a host's own."""

import os

from router.catalog.walk import Walk
from router.errors import UserError
from router.hosts.host import Host


class Roots(Host):
    name, title = "roots", "the given folders"

    def __init__(self, folders: list[str]) -> None:
        super().__init__(sees_project=False)
        if "" in folders:  # As from an unset shell variable, which does not mean the current folder.
            raise UserError("A root is empty. Name a folder whose subfolders are skills.")
        self._folders = list(dict.fromkeys(os.path.abspath(os.path.expanduser(folder)) for folder in folders))
        for folder in self._folders:
            if os.path.exists(folder) and not os.path.isdir(folder):
                raise UserError(f"{folder} is not a folder. A root is a folder whose subfolders are skills.")

    @property
    def options(self) -> list[str]:
        return [word for folder in self._folders for word in ("--root", folder)]

    def skill_folders(self) -> list[tuple[str, str]]:
        return [(folder, "user") for folder in self._folders]

    def folder_for_new_skills(self, in_project: bool) -> str:
        return self._folders[0]

    def walk(self, opens_files: bool = True) -> Walk:
        walk = Walk(names_from_frontmatter=opens_files)
        for folder in self._folders:
            if walk.watch(f"{folder}/SKILL.md"):
                # A skill's own subfolders, such as scripts/, are not broken skills.
                inner = [child.path for child in walk.children(folder) if walk.watch(f"{child.path}/SKILL.md")]
                for path in (folder, *inner):
                    walk.add_skill(path, "user", os.path.basename(path))
            else:
                walk.add_skills(folder, "user")
        return walk

    def seen_again(self) -> Host:
        return self

    def without_project(self) -> Host:
        return self
