"""A stand-in for the Messages API, which also holds open the network namespace that it is started in.

Usage: unshare -n python mock_api.py FOLDER. It prints its URL, and serves until its input closes.

Tests stay outside the namespace, so they talk to it through FOLDER. Each request of the conversation is
appended to requests.jsonl. The answer is the first [tool, input] left in script.json; failing that, the Skill
call that a new note from the router asks for; failing that, "Reply N.", where N counts the text replies.
"""

import fcntl
import json
import re
import socket
import struct
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
NOTE = re.compile(r'\[skill-matcher\] [^"]*("(?:[^"\\]|\\.)*")\. Invoke')


def text_of(content):
    """All the text in a message, a block or a list of either."""
    if isinstance(content, list):
        return "\n".join(map(text_of, content))
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content") or "")
    return content


def news_in(messages):
    """What the model is sent after its own last message."""
    return text_of(list(takewhile(lambda message: message["role"] != "assistant", reversed(messages)))[::-1])


class Model:
    def __init__(self, folder):
        self.script, self.log = folder / "script.json", folder / "requests.jsonl"
        self.replies = 0
        self.lock = threading.Lock()

    def answer(self, request):
        """Text, or a tool's name and input."""
        if not request.get("tools"):  # A side request, such as for the conversation's title.
            return "Aside."
        with self.lock:
            news = news_in(request["messages"])
            with self.log.open("a") as log:
                log.write(json.dumps(news) + "\n")
            if script := json.loads(self.script.read_text()):
                self.script.write_text(json.dumps(script[1:]))
                return script[0]
            if note := NOTE.search(news):
                return "Skill", {"skill": json.loads(note[1])}
            self.replies += 1
            return f"Reply {self.replies}."


def events(answer, model):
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
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": model}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop, "stop_sequence": None}, "usage": usage},
        {"type": "message_stop"},
    ]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path.partition("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        stream = events(self.server.model.answer(request), request["model"])
        body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in stream).encode()
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def main(folder):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("not in a loopback-only network namespace")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))  # ip link set lo up
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.model = Model(Path(folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main(sys.argv[1])
