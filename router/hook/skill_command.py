"""`/skill NAME [ARGS]` and `/sm list`, which read the skills' files."""

from router.catalog import shown_name
from router.catalog.catalogue import Listing, SkillInfo
from router.catalog.report import listing_lines
from router.errors import UserError
from router.hook.replies import Reply
from router.hosts.host import Agent
from router.hosts.trust import Trust, trusted_part
from router.system.sm_command import sm_command
from router.text import first_word, printable, quoted

MOST_LISTED = 60


def call_skill(line: str, host: Agent) -> tuple[Reply, str]:
    """The reply, and the name of the skill that was called, if any."""
    name, arguments = first_word(line)
    try:
        trusted, held_back = trusted_part(host)
        listing = Listing(trusted, held_back=held_back)
        turn = listing.invoke(name, arguments)
        skill = listing.require(name)
    except UserError as error:
        return Reply(answer=printable(str(error))), ""
    called = f"The user calls the skill named {quoted(skill.name)}, whose files are in {quoted(skill.dir)}."
    note = f"{called} The rest of this note is the user's turn.\n\n{turn}"
    if len(note.encode(errors="replace")) > host.longest_note:
        note = (
            f"{called} It is too long for this note: read the whole of {quoted(skill.path)}, and follow it as "
            "the user's turn, with the arguments that follow its name in the user's message."
        )
    return Reply(f"Calling skill: {shown_name(skill.name)}", note), skill.name


def list_skills(host: Agent, only: set[str]) -> str:
    """All of them, if `only` is empty."""

    def is_wanted(skill: SkillInfo) -> bool:
        return not only or skill.name in only

    listing = Listing(host, is_wanted, may_show=Trust(host).may_show)
    lines = listing_lines(listing, width=100, most=MOST_LISTED)
    call = "/skill NAME" if host.sigil == "/" else f"{host.sigil}NAME"
    return "\n".join([*lines, f"{call} calls one. {sm_command('list', *host.options)} shows more."])
