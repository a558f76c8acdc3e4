"""`/skill NAME [ARGS]` and `/sm list`."""

from router.catalog.listing import Listing
from router.catalog.report import listing_lines
from router.errors import UserError
from router.hosts.claude.places import Places
from router.hosts.claude.replies import Reply, fits_in_a_note, quoted_name
from router.launching import sm_command
from router.text import first_word

MOST_LISTED = 60


def call_skill(line: str, places: Places) -> tuple[Reply, str]:
    """The reply, and the name of the skill that was called, if any."""
    listing = Listing(places)
    name, arguments = first_word(line)
    try:
        turn, skill = listing.invoke(name, arguments), listing.require(name)
    except UserError as error:
        return Reply(answer=str(error)), ""
    called = (
        f"The user calls the skill named {quoted_name(skill.name)}, whose files are in {quoted_name(skill.dir)}."
    )
    note = f"{called} The rest of this note is the user's turn.\n\n{turn}"
    if not fits_in_a_note(note):
        note = (
            f"{called} It is too long for this note: read the whole of {quoted_name(skill.path)}, and follow it as "
            "the user's turn, with the arguments that follow its name in the user's message."
        )
    return Reply(f"Calling skill: {skill.name}", note), skill.name


def list_skills(places: Places) -> str:
    lines = listing_lines(Listing(places), width=100, most=MOST_LISTED)
    return "\n".join([*lines, f"/skill NAME calls one. {sm_command()} list shows them all."])
