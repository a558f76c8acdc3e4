"""Which lines after `/sm` are controls, and which are descriptions."""

from router.hook.control_line import read_control
from router.hosts import agent_named
from router.index.library import open_without_waiting

SKILLS = ("changelog", "sql-tuning", "pdf", "pptx", "docx", "rust", "theme", "invoices", "open-pr", "brand voice")
CONTROLS = {
    "": ("", []),
    "Why?": ("why", []),
    "mute pdf pptx": ("mute", ["pdf", "pptx"]),
    "MUTE /PDF,$pptx, and `docx`.": ("mute", ["pdf", "pptx", "docx"]),
    'mute Brand Voice pdf "brand voice"': ("mute", ["brand voice", "pdf"]),
    "mute pdf\npptx --project": ("mute", ["pdf", "pptx"]),
    "unmute payments:* p?f removed": ("unmute", ["payments:*", "p?f", "removed"]),
    "teach pptx pdf": ("teach", ["pptx", "pdf"]),
    "teach refund": ("teach", ["payments:refund"]),
    "list sql": ("list", ["sql"]),
    "why not pdf?": ("why", ["pdf"]),
    "off pdf": ("off", ["pdf"]),
    # These end in an error.
    "mute changlog sql-tuning": ("mute", ["changlog", "sql-tuning"]),
    "mute changlog sql-tunign": ("mute", ["changlog", "sql-tunign"]),
    "mute sql tuning": ("mute", ["sql", "tuning"]),
    "mute sql pdf": ("mute", ["sql", "pdf"]),
    "mute anything": ("mute", ["anything"]),
    "mute pdf no-such-skill": ("mute", ["pdf", "no-such-skill"]),
    "mute --project harbour lanterns": ("mute", ["harbour", "lanterns"]),
    "teach docs pfd": ("teach", ["docs", "pfd"]),
    "teach brand vioce": ("teach", ["brand", "vioce"]),
}
DESCRIPTIONS = (
    "off-site agenda for the team",
    "on call rota",
    "list the open invoices",
    "list open invoices",
    "list my changelog",
    "list *.pdf files",
    "list pull-requests",
    "teach me rust",
    "teach rust basics",
    "teach geometry",
    "mute the pdf",
    "mute noisy alerts",
    "why is the pdf blank?",
    "undo my last commit",
    "doctor appointment",
    '"list pdf"',
    "mute " + "pdf " * 10_000,
)


def test_names_make_a_control_and_other_words_a_description(box):
    for name in SKILLS:
        box.skill(name, f"Work on {name}.")
    (box.config / "commands/payments").mkdir(parents=True)
    (box.config / "commands/payments/refund.md").write_text("Refund a payment.")
    library = open_without_waiting(agent_named("claude", str(box.init().project)))

    def read(line):
        control = read_control(line, library, muted=["removed"])
        return control and (control.word, control.names)

    assert {line: read(line) for line in CONTROLS} == CONTROLS
    assert [line for line in DESCRIPTIONS if read(line)] == []
