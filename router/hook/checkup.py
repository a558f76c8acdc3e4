"""`/sm doctor`, cut down to what fits in the hook's time."""

from router.doctor.checks import all_findings
from router.doctor.finding import Finding
from router.doctor.hook import hook_findings
from router.doctor.report import finding_lines
from router.hook.turn import Turn
from router.session.personal import problems_of
from router.storage import home
from router.system.sm_command import sm_command

# The full check reads and compares every skill. Past the hook's deadline, the line would go to the model.
MOST_SKILLS_CHECKED = 300


def check_up(turn: Turn) -> str:
    if turn.library.is_complete and turn.library.size <= MOST_SKILLS_CHECKED:
        return "\n".join(finding_lines(all_findings(turn.host, turn.scorer, in_hook=True)))

    findings = hook_findings(turn.host, in_hook=True)
    for problem in problems_of(turn.scorer, turn.history):
        findings.append(Finding("data", home(), problem, "Mend or delete the file.", is_error=True))
    return "\n".join(
        [
            "Only the hook, the settings and your own files were checked: the skills would take too long here.",
            *finding_lines(findings),
            f"For the skills and packages too, run this in a shell: {sm_command('doctor', *turn.host.options)}",
        ]
    )
