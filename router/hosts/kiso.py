"""kiso's skill folders. It has no prompt hook, so only the catalogue and the tools for owners serve it."""

from router.hosts.host import Host, folder_from_environment


class Kiso(Host):
    name = title = "kiso"
    skills_in_project = ".kiso/skills"

    def skill_folders(self) -> list[tuple[str, str]]:
        folders = [(self.folder_for_new_skills(False), "user")]
        is_in_project = self.project in self.project_folders
        return [(self.folder_for_new_skills(True), "project"), *folders] if is_in_project else folders

    @property
    def home_of_new_skills(self) -> str:
        return self.project  # It looks in no folder above.

    def folder_for_new_skills(self, in_project: bool) -> str:
        if in_project:
            return f"{self.project}/.kiso/skills"
        return folder_from_environment(
            "KISO_SKILLS_DIR", f"{folder_from_environment('KISO_HOME', '~/.kiso')}/skills"
        )
