"""The deciding line of `sm find`. protocol.py tells the model how to act on each."""

from dataclasses import dataclass

from router.catalog import Entry
from router.registry.find.offer import Offer, decline_command
from router.registry.policy import AUTO
from router.system.sm_command import sm_command
from router.text import quoted

OUTAGE = "outage"
LONGEST_NAME = 200


@dataclass(frozen=True)
class Verdict:
    kind: str
    line: str
    pkg: str = ""
    command: str = ""
    on_no: str = ""
    detail: str = ""  # For a person: the skill that is present, or the cause of a refusal or an outage.


WEAK = Verdict("weak", "Weak matches only. Offer none of them, and go on with the task.")
NONE = Verdict("none", "No skills found.")


def present(entry: Entry, options: list[str]) -> Verdict:
    name = quoted(entry.name, LONGEST_NAME)
    line = f"Already present: {name}. Use it."
    if not entry.path:
        return Verdict("present", line, detail=name)
    command = sm_command("read", entry.name, *options)
    return Verdict("present", f"{line} To read it, run: {command}", command=command, detail=name)


def offered(offer: Offer) -> Verdict:
    name, command = offer.quoted_pkg, offer.on_yes
    if offer.decision == AUTO:
        line = f"Policy allows this without asking ({offer.reason}). If {name} fits, run: {command}"
        return Verdict("auto", line, offer.row.pkg, command)
    line = f"Ask the user: Install {name} ({offer.facts})? yes/no. On yes run: {command}"
    return Verdict("ask", line, offer.row.pkg, command, offer.on_no)


def found_live(offer: Offer) -> Verdict:
    name, command = offer.quoted_pkg, offer.on_yes
    question = f"Install {name} ({offer.origin}, undescribed and unscanned)? yes/no."
    line = f"live search found {name}. Ask the user: {question} On yes run: {command}"
    return Verdict("live", line, offer.row.pkg, command, offer.on_no)


def plugin(identifier: str, phrase: str) -> Verdict:
    command = f"/plugin install {identifier}"
    line = f"Plugin available: {quoted(identifier)}. Ask the user, and only on a yes give them this to type: "
    return Verdict("plugin", line + command, identifier, command, decline_command(identifier, phrase))


def refused(offer: Offer) -> Verdict:
    line = f"Refused by policy: {offer.quoted_pkg}, because {offer.reason}. Do not offer it."
    return Verdict("refused", line, offer.row.pkg, detail=offer.reason)


def outage(cause: str) -> Verdict:
    return Verdict(OUTAGE, f"Registry did not answer: {cause}. This is not a miss; try once more.", detail=cause)
