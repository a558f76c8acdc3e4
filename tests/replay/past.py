"""Past conversations in a scratch home."""

import itertools
import json
import time

from router.text import timestamp
from tests.sandbox import write

# A request for the changelog skill that shares no word with it.
UNLIKE = "draft the customer blurb for tuesday's zeppelin shipment"
_numbers = itertools.count()


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def conversation(box, *records, cwd=None, days_ago=0):
    """Each record gets a time of its own."""
    common = {"cwd": str(cwd or box.project)}
    start = time.time() - days_ago * 86_400 - 3_600
    stamped = [{**common, **record, "timestamp": timestamp(start + next(_numbers))} for record in records]
    return write(box.config / f"projects/any/{next(_numbers):06}.jsonl", lines(stamped))


def typed(name, request=""):
    content = f"<command-name>/{name}</command-name>\n<command-args>{request}</command-args>"
    return {"type": "user", "message": {"content": content}}


def note(text):
    return {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [text]}}


def replay(box, *options, **more):
    return json.loads(box.sm("replay", "--json", *options, **more).stdout)


def messages(facts):
    return [message for transcript in facts["transcripts"] for message in transcript["messages"]]


def stored(box):
    return {path: path.read_bytes() for path in box.data.rglob("*") if path.is_file()}
