"""kiso's skill folders. It has no prompt hook, so only the catalogue and the tools for owners serve it."""

from router.hosts.host import Host, folder_from_environment


class Kiso(Host):
    name = "kiso"
    title = "kiso"
    skills_in_project = ".kiso/skills"

    def skill_folders(self) -> list[tuple[str, str]]:
        folders = [(self.user_skills_folder(), "user")]
        if self.project in self.project_folders:
            folders.insert(0, (self.project_skills_folder(self.project), "project"))
        return folders

    @property
    def home_of_new_skills(self) -> str:
        return self.project  # It looks in no folder above.

    def user_skills_folder(self) -> str:
        kiso_home = folder_from_environment("KISO_HOME", "~/.kiso")
        return folder_from_environment("KISO_SKILLS_DIR", f"{kiso_home}/skills")
