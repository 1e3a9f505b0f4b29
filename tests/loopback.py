"""A scriptable chat server on loopback, which both SDKs can talk to.

    server.draft = "Shoes can be returned within 30 days."    # what every draft says
    server.verdict = {"claims": [], "parts": [], "conflicts": []}    # a dict, or any text
    server.draft = lambda request: request.prompt[-20:]    # either may be a function
    server.script(failure(429), "a draft", completion("cut", finish="length"), HANG_UP)

Scripted replies are served first, in order. Left alone, the verifier calls every statement
supported by span 1. `server.requests` holds what was asked.
"""

import json
import re
import sys
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DRAFT = "Shoes can be returned within 30 days."
MODEL = "loopback-model"
TOKENS = 30  # of each completion


@dataclass
class Request:
    method: str
    path: str  # with its query
    headers: dict  # names in lower case
    content: bytes
    time: float = field(default_factory=time.time)

    @property
    def body(self):
        try:
            body = json.loads(self.content)
        except ValueError:
            return {}
        return body if isinstance(body, dict) else {}

    @property
    def messages(self):
        return self.body.get("messages", [])

    @property
    def prompt(self):
        """All the messages' text."""
        return "\n".join(message["content"] for message in self.messages)

    @property
    def is_verify(self):
        return bool(self.messages) and "\nStatements:\n" in str(self.messages[-1].get("content"))

    @property
    def statements(self):
        """How many statements a verify request lists."""
        listed = self.messages[-1]["content"].rpartition("\nStatements:\n")[2]
        return len(re.findall(r"^\W?\w?\d+\W", listed, re.MULTILINE))


@dataclass
class Response:
    body: object = ""  # bytes, a text, or anything that is sent as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    # "headers" or "body": that part never ends, but a byte of it comes every 10 ms.
    # "flood": the body never ends, and comes as fast as it is read.
    endless: str | None = None


HANG_UP = Response(status=0)


def completion(text, *, finish="stop", prompt_tokens=20, **fields):
    message = {"role": "assistant", "content": text}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 10}
    return Response(
        {
            "id": f"chatcmpl-{time.time_ns()}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": MODEL,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {**usage, "total_tokens": prompt_tokens + 10},
            **fields,
        }
    )


def stream(text, size=4):
    """The text as server-sent events, `size` characters at a time."""
    chunks = [
        {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": piece}}]}
        for piece in (text[start : start + size] for start in range(0, len(text), size))
    ]
    events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return Response(events + "data: [DONE]\n\n", headers={"Content-Type": "text/event-stream"})


def failure(status, message="it failed", *, code=None, retry_after="0"):
    """An error reply. By default it asks for no wait, which keeps retries quick."""
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    return Response({"error": {"message": message, "code": code}}, status, headers)


def all_labelled(label):
    """A verifier that gives each statement this label, citing span 1."""

    def verdict(request):
        numbers = range(1, request.statements + 1)
        return {
            "claims": [{"statement": n, "spans": [1], "label": label} for n in numbers],
            "parts": [{"part": "the question", "spans": [1]}],
            "conflicts": [],
        }

    return verdict


class Server:
    """Serves from construction until `close`, or the end of a `with` block."""

    def __init__(self, delay=0.0):
        self.draft = DRAFT
        self.verdict = all_labelled("supported")
        self.delay = delay  # seconds before each reply
        self.requests = []
        self.most_at_once = 0
        self.client_hung_up = threading.Event()  # during an endless reply
        self._at_once = 0
        self._script = deque()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = _HttpServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.environment = {
            "LLM_MODE": "api",
            "MODEL_NAME": MODEL,
            "LLM_BASE_URL": self.url,
            "LLM_TRUST": "full",
        }
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, *replies):
        """Queue replies: each a text, a dict, a `Response`, or a function of the request."""
        self._script.extend(replies)

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            usual = self.verdict if request.is_verify else self.draft
            reply = self._script.popleft() if self._script else usual
        try:
            reply = reply(request) if callable(reply) else reply
            if not isinstance(reply, Response):
                text = reply if isinstance(reply, str) else json.dumps(reply)
                reply = stream(text) if request.body.get("stream") else completion(text)
            return HANG_UP if self._closing.wait(self.delay + reply.delay) else reply
        finally:
            with self._lock:
                self._at_once -= 1


class _HttpServer(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.owner.respond(Request(self.command, self.path, headers, content))
        if response is HANG_UP:
            self.close_connection = True
            return
        if response.endless:
            self._send_without_end(response)
            return
        body = response.body
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(response.status)
        sent = {"Content-Type": "application/json", "Content-Length": len(body)}
        for name, value in (sent | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _send_without_end(self, response):
        self.close_connection = True
        start = "X-Padding: " if response.endless == "headers" else "\r\n"
        piece, pause = (b" " * 65536, 0) if response.endless == "flood" else (b" ", 0.01)
        try:
            self.wfile.write(f"HTTP/1.1 {response.status} Reply\r\n{start}".encode())
            while not self.server.owner._closing.wait(pause):
                self.wfile.write(piece)
        except ConnectionError:
            self.server.owner.client_hung_up.set()

    do_GET = do_POST

    def log_message(self, *arguments):
        pass
