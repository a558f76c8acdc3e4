"""`/sm teach`: has the conversation's own model write examples for the untaught skills."""

import math

from router.hook.replies import Reply
from router.hook.turn import Turn
from router.hosts.trust import Trust
from router.learning.lessons import BATCH, untaught, untaught_line
from router.system.processes import sm_command
from router.text import count

# Twelve short messages and thirty words, as JSON.
TOKENS_PER_SKILL = 300


def start_teaching(turn: Turn, names: list[str] | None = None, project: bool = False) -> Reply:
    waiting = len(untaught(list(filter(Trust(turn.host).may_show, turn.library.entries()))))
    if not waiting:
        return Reply(answer=untaught_line(0))
    batches = math.ceil(waiting / BATCH)
    plural = "" if batches == 1 else "es"
    return Reply(
        f"Teaching {count(waiting, 'skill')} in {batches} batch{plural}: the model will write about "
        f"{waiting * TOKENS_PER_SKILL:,} tokens. Press Esc to stop; /sm teach resumes where it stopped.",
        f"Teach the skill router. Run `{sm_command('teach', '--next', *turn.host.options)}`. "
        "It prints a batch of skills and "
        "what to write for them. Import what you write as it says, then run it again, until it says that every "
        "skill is taught. Do not invoke or edit those skills." + turn.host.about_commands,
    )
