"""A host that has a prompt hook: what the conversation needs to know of it."""

from router.catalog.entry import Entry
from router.hosts.host import Host
from router.storage.json_values import text

Event = dict[str, object]


class Agent(Host):
    config = ""  # The user's folder for this host.
    memory_file = ""  # The file of standing instructions, which holds the on/off block.
    prompt_event = "UserPromptSubmit"
    longest_note = 9_900  # In bytes. A longer one is replaced with a file and a preview.
    about_commands = ""  # What the model must know before it runs `sm`.
    can_fork = False  # Whether it runs a skill that says `context: fork` in a subagent.
    hides_blocked_prompt = False  # Whether it takes suppressOriginalPrompt.

    def is_own_event(self, event: Event) -> bool:
        """False when another program has run this host's hook. That program has other skills."""
        return True

    def prompt_of(self, event: Event) -> str:
        """What the user typed."""
        return text(event.get("prompt"))

    def transcript_of(self, event: Event) -> str:
        return text(event.get("transcript_path"))

    def skill_invoked(self, event: Event) -> str:
        """The skill that a tool event says the model loaded, or ""."""
        return ""

    def is_attended(self, transcript_says_so: bool) -> bool:
        raise NotImplementedError

    def how_to_load(self, entry: Entry) -> str:
        """An order to the model, with no full stop."""
        raise NotImplementedError
