"""How each client's API puts a request, and takes an answer: text, or a tool's name and input."""

import json
import re
import shlex
import uuid
from itertools import takewhile

_QUOTED = r'("(?:[^"\\]|\\.)*")'
STREAM, JSON = "text/event-stream", "application/json"


def text_of(content):
    """All the text in a message, a part or a list of either."""
    if isinstance(content, list):
        return "\n".join(map(text_of, content))
    if isinstance(content, dict):
        result = content.get("functionResponse", {}).get("response", {})
        return text_of(
            content.get("text")
            or content.get("content")
            or content.get("parts")
            or content.get("output")
            or list(map(str, result.values()))
        )
    return content


def news_in(messages):
    """What the model is sent after its own last message or call."""

    def is_from_others(message):
        return message.get("role") not in ("assistant", "model") and not message.get("type", "").endswith("_call")

    return text_of(list(takewhile(is_from_others, reversed(messages)))[::-1])


def stream(*events):
    return STREAM, "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def codex_tool(name, given):
    """Codex's default model calls its tools from JavaScript."""
    return "exec", f"text(await tools.{name}({json.dumps(given)}))"


def claude(path, request, model):
    if path != "/v1/messages":
        return None
    answer = "Aside."  # For a side request, such as for the conversation's title.
    if request.get("tools"):
        news = news_in(request["messages"])
        note = re.search(rf'\[skill-matcher\] [^"]*{_QUOTED}\. Invoke', news)
        answer = model.answer(request, news, note and ("Skill", {"skill": json.loads(note[1])}))
    if isinstance(answer, str):
        block, stop = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": answer}
    else:
        block, stop = (
            {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": answer[0], "input": {}},
            "tool_use",
        )
        delta = {"type": "input_json_delta", "partial_json": json.dumps(answer[1])}
    usage = {"input_tokens": 100, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": request["model"]}
    return stream(
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop, "stop_sequence": None}, "usage": usage},
        {"type": "message_stop"},
    )


def codex(path, request, model):
    if path != "/v1/responses":
        return None
    answer = '{"title": "Aside"}'
    if not request.get("text", {}).get("format"):
        news = news_in(request["input"])
        note = re.search(rf"\[skill-matcher\] .* Read the whole of {_QUOTED}", news)
        reading = note and codex_tool("exec_command", {"cmd": shlex.join(["cat", json.loads(note[1])])})
        answer = model.answer(request, news, reading)
    if isinstance(answer, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    else:
        item = {"type": "custom_tool_call", "name": answer[0], "input": answer[1], "call_id": uuid.uuid4().hex}
    response = {"id": f"resp_{uuid.uuid4().hex}"}
    usage = {"input_tokens": 100, "output_tokens": 1, "total_tokens": 101}
    return stream(
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {**response, "usage": usage}},
    )


def gemini(path, request, model):
    match path.rpartition(":")[2]:
        case "streamGenerateContent":
            news = news_in(request["contents"])
            note = re.search(rf'\[skill-matcher\] [^"]*{_QUOTED}\. Activate', news)
            answer = model.answer(request, news, note and ("activate_skill", {"name": json.loads(note[1])}))
            return STREAM, f"data: {_candidates(answer)}\n\n"
        case "generateContent":
            return JSON, _candidates("<state_snapshot>Aside.</state_snapshot>")
        case "countTokens":
            return JSON, json.dumps({"totalTokens": 100})
    return None


def _candidates(answer):
    part = {"text": answer} if isinstance(answer, str) else {"functionCall": {"name": answer[0], "args": answer[1]}}
    # The client drops a compression that comes out larger than this count.
    usage = {"promptTokenCount": 20000, "candidatesTokenCount": 1, "totalTokenCount": 20001}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return json.dumps({"candidates": [candidate], "usageMetadata": usage})


APIS = {"claude": claude, "codex": codex, "gemini": gemini}
