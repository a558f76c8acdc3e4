"""A stand-in for a model's API, which also holds open the network namespace that it is started in.

Usage: unshare -n python -m tests.clients.mock_api HOST FOLDER
It prints its URL, and serves until its input closes.

Tests stay outside the namespace, so they talk to it through FOLDER. What is new in each request of the conversation
is appended to requests.jsonl, and the latest is kept whole in last.json. The answer is the first [tool, input] left
in script.json; failing that, the call that a new note from the router asks for; failing that, "Reply N.", where N
counts the text replies.
"""

import fcntl
import json
import socket
import struct
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.clients.model_apis import APIS

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


class Model:
    def __init__(self, folder):
        self.script, self.log, self.last = folder / "script.json", folder / "requests.jsonl", folder / "last.json"
        self.replies = 0
        self.lock = threading.Lock()

    def answer(self, request, news, call_asked_for):
        """Text, or a tool's name and input."""
        with self.lock:
            self.last.write_text(json.dumps(request))
            with self.log.open("a") as log:
                log.write(json.dumps(news) + "\n")
            if script := json.loads(self.script.read_text()):
                self.script.write_text(json.dumps(script[1:]))
            answer = script[0] if script else call_asked_for or ""
            if not isinstance(answer, str):
                return answer
            self.replies += 1
            return f"Reply {self.replies}. {answer}".strip()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        response = self.server.api(self.path.partition("?")[0], request, self.server.model)
        if not response:
            self.send_error(404)
            return
        body = response[1].encode()
        self.send_response(200)
        self.send_header("content-type", response[0])
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def main(host, folder):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("not in a loopback-only network namespace")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))  # ip link set lo up
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.api, server.model = APIS[host], Model(Path(folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main(*sys.argv[1:])
