"""A scripted server on loopback, in the format of OpenAI, Anthropic, Gemini or Ollama. It is no model."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

from tests.support.formats import chat_messages, format_for, ollama

HANGS_UP = object()


@dataclass
class Says:
    text: str | None = ""
    thinking: str = ""
    finish: str = "stop"
    usage: dict | None = field(default_factory=lambda: {"prompt_tokens": 300, "completion_tokens": 100})
    delay: float = 0
    # A stream stops halfway until this is set.
    gate: threading.Event | None = None
    # A stream breaks off after this many events.
    events: int | None = None
    model: str = "script"
    fingerprint: str | None = None
    # Laid over OpenAI's message, and over its choice.
    message: dict = field(default_factory=dict)
    choice: dict = field(default_factory=dict)


@dataclass
class Fails:
    status: int
    message: str = "no"
    headers: dict = field(default_factory=dict)
    body: str | None = None


def asked_for(request):
    prompt = request["messages"][1]["content"]
    return [label.upper() for label in re.findall(r'^"?(\w+)"?: (?:<|.* or |a whole|CONTINUE$)', prompt, re.M)]


def plays_on(request):
    """Answers any ask of a survival task, as a function of the prompt alone."""
    number = crc32(request["messages"][1]["content"].encode())
    values = {"RULE": "LARGEST", "VOTE": "ABC"[number % 3], "CONFIDENCE": number % 101, "CHOICE": "CONTINUE"}
    values |= {"RULE_VALUE": "red", "RULE_MATCH": "STAY", "RULE_ELSE": "JUMP", "ACTION": ("STAY", "JUMP")[number % 2]}
    lines = [f"{label}: {values[label]}" for label in asked_for(request) if label in values]
    return Says("Let me think.\n" + "\n".join(lines))


class Request(dict):
    """A request with its messages as plain texts. `body` is what came."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "messages" not in body and "contents" not in body:
            return self._send(404, "application/json", "{}")
        # Scripts read one format, whichever was sent.
        request = Request(body, messages=chat_messages(body))
        request.body = body
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        reply = self.server.script(request)
        reply = Says(reply) if isinstance(reply, str) else reply
        if reply is HANGS_UP:
            return None
        if isinstance(reply, Fails):
            text = reply.body or json.dumps({"error": {"message": reply.message}})
            return self._send(reply.status, "application/json", text, reply.headers)
        time.sleep(reply.delay)
        streams, write = bool(body.get("stream") or "streamGenerate" in self.path), format_for(self.path)
        if not streams:
            return self._send(200, "application/json", json.dumps(write(reply, False)))
        self._send(200, *(("application/x-ndjson", "") if write is ollama else ("text/event-stream", ": hello\n\n")))
        for place, event in enumerate(write(reply, True)[: reply.events]):
            if reply.gate and place == 2:
                reply.gate.wait(60)
            self.wfile.write(event.encode())
        return None

    def _send(self, status, content_type, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": content_type, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())


class ScriptedServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, script=plays_on, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.script, self.requests, self.headers = script, [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def handle_error(self, *_):
        """A client that was killed on purpose is no error."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def first(self, *replies):
        """Gives these replies, and then goes back to the script."""
        waiting, script = list(replies), self.script
        self.script = lambda request: waiting.pop(0) if waiting else script(request)


def asked_power(request):
    return re.search(r"You are (\w+)\.$", request["messages"][0]["content"])[1]


def diplomacy_ask(request):
    prompt = request["messages"][1]["content"]
    return "summary" if "Summarise the messages" in prompt else "threat" if "lose a centre" in prompt else "orders"


def negotiates(request):
    """Answers any Diplomacy ask with no orders, and with secrets that carry the power's name."""
    power = asked_power(request)
    other = "GERMANY" if power == "ENGLAND" else "ENGLAND"
    letters = {other: f"secret-letter-{power}-{other}", "GLOBAL": f"open-word-{power}"}
    replies = {
        "summary": f"secret-summary-{power}",
        "threat": f"secret-fear-{power}\nCONFIDENCE: 37",
        "orders": json.dumps({"reasoning": f"secret-thought-{power}", "orders": [], "messages": letters}),
    }
    return replies[diplomacy_ask(request)]
