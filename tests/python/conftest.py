"""A scripted OpenAI-compatible server on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, json.dumps({"data": [{"id": name} for name in self.server.models]}))

    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.authorization = self.headers["Authorization"]
        step = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        with suppress(ConnectionError):
            if callable(step):
                step(self)
            elif isinstance(step, tuple):
                self.send(*step)
            else:
                self.reply(step)

    def reply(self, content, finish="stop"):
        text = content if isinstance(content, str) else json.dumps(content)
        choice = {"message": {"content": text}, "finish_reason": finish}
        usage = {"prompt_tokens": 10, "completion_tokens": 2}
        self.send(200, json.dumps({"choices": [choice], "usage": usage}))

    def send(self, status, text, headers=()):
        self.send_response_only(status)
        for header in dict(headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class ScriptedServer(ThreadingHTTPServer):
    """A step of `script` is a reply, the arguments of `send` or a function. The last repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.models = ["hello"], [], ["tiny"]
        self.closing = threading.Event()

    def last_said(self, request=-1):
        return self.requests[request]["messages"][-1]["content"]

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("PLAYPROBE_LLM_KEY", raising=False)
    monkeypatch.setattr("playprobe.llm.client._PAUSE", 0.01)
    server = ScriptedServer()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.stop()
