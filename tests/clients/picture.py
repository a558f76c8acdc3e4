"""Draws the README's picture from a conversation in the real Claude Code: python -m tests.clients.picture

The screen and the routing are real. The model's words are scripted.
"""

import re
import shutil
import tempfile
from contextlib import closing
from html import escape
from pathlib import Path

from tests.clients.client import CHECKOUT, Client
from tests.clients.conftest import installed
from tests.clients.conversations import Screen
from tests.sandbox import Sandbox

# Each message, the skill that the model then loads, and what ends the turn on the screen.
TURNS = (
    ("Can you make a pitch deck from my notes?", "slide-deck", "Starting on the slides."),
    ("thanks, that looks great", "", "Glad it helps."),
    ("the checkout test passes locally but keeps failing in CI", "flaky-tests", "Running it twenty times."),
    ("/sm why", "", "intent:"),
)
WIDTH, CHARACTER, LINE = 100, 8.45, 19


def converse(box):
    with closing(Client(installed(Client), box)) as client, closing(Screen(client)) as screen:
        screen._tmux("resize-window", "-x", str(WIDTH))
        for message, skill, ending in TURNS:
            client.script(*[("Skill", {"skill": skill})] * bool(skill), ending)
            screen.wait_for(lambda text: "? for shortcuts" in text)
            screen.type(message)
            text = screen.wait_for(lambda text, ending=ending: ending in text and "? for shortcuts" in text)
    turns = text[text.index(f"❯ {TURNS[0][0]}") :].partition("────")[0]
    turns = re.sub(r"Reply \d+\. ", "", turns)  # The mock numbers its replies.
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)^(✻ .*\n| {40,}.*)", "", turns)).strip()  # Less the status lines.


def colour(line):
    return "#ffffff" if line.startswith("❯") else "#7ee2a8" if "UserPromptSubmit says" in line else "#a9b1bd"


def draw(text):
    lines = text.split("\n")
    rows = "".join(
        f'<text x="16" y="{28 + LINE * at}" fill="{colour(line)}" xml:space="preserve">{escape(line)}</text>\n'
        for at, line in enumerate(lines)
        if line
    )
    size = f'width="{WIDTH * CHARACTER + 32:.0f}" height="{LINE * len(lines) + 28}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="14">\n'
        f'<rect width="100%" height="100%" rx="8" fill="#1b1f27"/>\n{rows}</svg>\n'
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        box = Sandbox(Path(home))
        shutil.copytree(CHECKOUT / "examples/skills", box.config / "skills")
        (CHECKOUT / "docs/conversation.svg").write_text(draw(converse(box.init())), encoding="utf-8")
        box.settle()
