"""Which transcript reader and which gate serve which host."""

from router.hosts.agent import Agent
from router.hosts.claude.adapter import Claude
from router.index.library import Library
from router.session.claude_gate import ClaudeGate
from router.session.conversation import Conversation
from router.session.gate import PersonalGate
from router.session.listed_skills import add_fileless
from router.session.transcripts.claude import ClaudeTranscript
from router.session.transcripts.codex import Rollout
from router.session.transcripts.gemini import Chat
from router.session.transcripts.reader import Transcript

_READERS: dict[str, type[Transcript]] = {"claude": ClaudeTranscript, "codex": Rollout, "gemini": Chat}


def transcript_of(host: Agent, path: str, conversation: Conversation) -> Transcript:
    return _READERS[host.name](path, conversation)


def gate_of(host: Agent, library: Library, conversation: Conversation) -> PersonalGate:
    if isinstance(host, Claude):
        add_fileless(library, conversation)
        return ClaudeGate(library, host, conversation)
    return PersonalGate(library, host, host.root)
