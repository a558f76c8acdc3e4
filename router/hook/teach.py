"""`/sm teach`: has the conversation's own model write examples for some skills."""

from router.doctor.teaching import next_run, waiting_skills
from router.errors import UserError
from router.hook.replies import Reply
from router.hook.turn import Turn
from router.hosts.trust import Trust
from router.learning.batches import TOKENS_PER_SKILL, first_batch
from router.learning.lessons import read_lessons
from router.learning.team_files import require_team_folder
from router.text import count


def start_teaching(turn: Turn, names: list[str] | None = None, project: bool = False) -> Reply:
    """`names` are names and patterns, as typed. With none, the skills that gain most are taught."""
    host = turn.host
    trust = Trust(host)
    if not turn.library.is_complete:
        return Reply(answer="The index is still being built. Try /sm teach again in a moment.")
    try:
        # A place that cannot take the lessons is found before the model writes them.
        read_lessons()
        if project:
            require_team_folder(host)
        run = next_run(turn.scorer, trust, names or [])
    except UserError as error:
        return Reply(answer=str(error))
    if not run.entries:
        return Reply(answer=waiting_skills(turn.scorer, trust).line)

    size = len(run.entries)
    which = "" if names or not run.left_out else ", those that gain most"
    tokens = size * TOKENS_PER_SKILL
    notice = f"Teaching {count(size, 'skill')}{which}: the model will write about {tokens:,} tokens."
    if run.left_out:
        notice += f" The same command goes on with the other {run.left_out:,}."
    options = [*host.options, "--project"] if project else host.options
    task = f"Teach the skill router. Do not invoke or edit these skills.{host.about_commands}"
    return Reply(f"{notice} Esc stops it.", f"{task}\n{first_batch(run.entries, options).text}")
