"""A local folder as a source. What git would ignore in it, such as .venv or .env, is no part of a skill."""

import os
import posixpath
import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path

from router.errors import UserError
from router.registry.fetch.git_command import GitFailure, create_repository, run_git
from router.registry.fetch.tree import Tree, folder_tree

_ALWAYS_IGNORED = (".venv", ".env")


def local_tree(root: str, installed: Collection[str] = ()) -> Tree:
    """Files that are `installed` already stay part of it, so that no update takes them away."""
    if not os.path.isabs(root) or not os.path.isdir(root):
        raise UserError(f"{root} is not a folder. If a folder's own name holds an @, end it with a slash.")
    ignored = set(_ignored_by_git(Path(root)))

    def is_skipped(path: str) -> bool:
        is_ignored = path in ignored or posixpath.basename(path) in _ALWAYS_IGNORED
        return is_ignored and not any(f"{file}/".startswith(f"{path}/") for file in installed)

    return folder_tree(root, is_skipped)


def _ignored_by_git(root: Path) -> list[str]:
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    has_rules = (top / ".git").exists() or any(root.rglob(".gitignore"))
    if not has_rules or not shutil.which("git"):
        return []
    with tempfile.TemporaryDirectory(prefix="skill-matcher-") as scratch:
        create_repository(scratch)
        try:
            ignored = _ask_git(scratch, root, top, top / ".git")
            if not {"", "SKILL.md"} & set(ignored):
                return ignored
        except GitFailure:
            pass
        # The repository cannot be read, or it ignores the very folder that was named, as it may dist/.
        return [path for path in _ask_git(scratch, root, root, None) if path != "SKILL.md"]


def _ask_git(scratch: str, root: Path, top: Path, git_folder: Path | None) -> list[str]:
    """The folder's own repository is only read: its configuration could name a program for git to run."""
    arguments = ["-C", str(root), f"--work-tree={top}", "ls-files", "-z", "--others", "--ignored", "--directory"]
    arguments.append("--exclude-standard")
    variables = {}
    if git_folder and (git_folder / "index").is_file():  # A tracked file is never ignored.
        variables["GIT_INDEX_FILE"] = str(git_folder / "index")
    if git_folder and (git_folder / "info/exclude").is_file():
        arguments.append(f"--exclude-from={git_folder / 'info/exclude'}")
    paths = filter(None, os.fsdecode(run_git(scratch, arguments, variables)).split("\0"))
    return ["" if path.startswith(("./", "../")) else path.rstrip("/") for path in paths]
