"""Transcript records, in the shapes that Claude Code writes."""

import time
import uuid

from router.text import timestamp

COMPACTION = {"type": "system", "subtype": "compact_boundary"}


def said(text):
    return {"type": "user", "message": {"role": "user", "content": text}, "timestamp": timestamp(time.time())}


def replied(text):
    content = [{"type": "text", "text": text}]
    return {"type": "assistant", "message": {"content": content}, "timestamp": timestamp(time.time())}


def called(tool, **given):
    call = {"type": "tool_use", "id": str(uuid.uuid4()), "name": tool, "input": given}
    return {"type": "assistant", "message": {"content": [call]}, "timestamp": timestamp(time.time())}


def failed(call):
    result = {"type": "tool_result", "tool_use_id": call["message"]["content"][0]["id"], "is_error": True}
    return {"type": "user", "message": {"content": [result]}}


def listing(descriptions, initial=True):
    content = "\n".join(f"- {name}: {description}" for name, description in descriptions.items())
    attachment = {"type": "skill_listing", "isInitial": initial, "names": list(descriptions), "content": content}
    return {"type": "attachment", "attachment": attachment, "timestamp": timestamp(time.time())}
