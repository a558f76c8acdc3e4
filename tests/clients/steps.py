"""What the tests of every client do and expect."""

import json
import subprocess
import sys
from pathlib import Path

from tests.sandbox import ASK_CHANGELOG, SM

CHAT = "Thanks, that was great!"
GIFS, ASK_GIF = "Turn video clips into animated GIF images.", "Turn this video clip into an animated GIF image"


def assert_used(exchange, name):
    assert exchange.notices == [f"Using skill: {name}"]
    [note] = exchange.notes
    assert f'"{name}"' in note
    assert exchange.invoked == [name]


def assert_the_models_replies_count(client, conversation):
    """It declines a note, then offers the job that the user's "yes" accepts."""
    client.script("I can do that without a skill. Want me to write the release notes and the changelog?")
    declined = conversation.say(ASK_CHANGELOG)
    assert (declined.notices, declined.invoked) == (["Using skill: changelog"], [])

    assert conversation.say("yes, do that").invoked == ["changelog"]
    assert "\t-1\t" in "".join(path.read_text() for path in client.box.data.glob("learnt/*"))


def hinted_message(box):
    """The curves decide what earns a hint, so this takes the candidate that is deepest inside the band."""
    subjects = ["the notes", "the release", "the commits", "what was merged", "notes from the commits"]
    subjects += ["notes for the release", "the merged commits", "the release from the merged commits"]
    endings = ["", " for the team", " so that our customers in Spain can read them before the meeting on Friday"]
    messages = [
        f"{verb} {s}{end}" for verb in ("Write up", "Summarise", "Tidy") for s in subjects for end in endings
    ]
    decided = zip(messages, box.batch(*messages), strict=True)
    hints = [(abs(d["score"] - 6), m) for m, d in decided if (d["action"], d["skill"]) == ("hint", "changelog")]
    assert hints, "no candidate earns a hint: widen the list"
    return min(hints)[1]


def init_from_an_odd_place(box, *options):
    """Sets up from this environment under a path that a shell or a host might expand. Returns that link."""
    link = box.home / "it's my $HOME ${HOME} env"
    link.symlink_to(sys.prefix)
    python = link / Path(sys.executable).relative_to(sys.prefix)
    subprocess.run([python, "-m", "router", "init", *options], env=box.env, cwd=box.project, check=True)
    return link


def hook_problems(box, host):
    done = subprocess.run(
        [SM, "doctor", "--json", "--host", host], env=box.env, cwd=box.project, capture_output=True
    )
    return [found["problem"] for found in json.loads(done.stdout)["findings"] if found["kind"] == "hook"]


def uses(box, host):
    """For each skill: how often it fired, was then invoked, and was invoked unprompted."""
    skills = json.loads(box.sm("stats", "--json", "--host", host).stdout)["skills"]
    return {name: (row["fired"], row["invoked"], row["unprompted"]) for name, row in skills.items()}


def offered(box, host):
    """The file of each skill that the router may name."""
    skills = json.loads(box.sm("list", "--json", "--host", host).stdout)["skills"]
    return {skill["name"]: skill["path"] for skill in skills if skill["model_invocable"]}


def contents(*paths):
    files = [file for path in paths for file in (path, *path.rglob("*")) if file.is_file()]
    return {file: file.read_bytes() for file in files}
