"""The loopback server under every stand-in."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class DropLine(Exception):
    """Raised by a stand-in to close the connection with no answer."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        path, _, query = self.path.partition("?")
        length = int(self.headers.get("Content-Length", 0))
        request = Request(self.command, path, dict(parse_qsl(query)), self.headers, self.rfile.read(length))
        self.close_connection = True
        if len(request.body) < length:  # its sender was killed halfway
            return
        with contextlib.suppress(DropLine):
            response = self.server.owner.respond(request)
            content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
            self.send_response(response.status)
            for header in {
                "Content-Type": "application/json",
                "Content-Length": len(content),
                **response.headers,
            }.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else content)
            self.close_connection = response.headers.get("Connection") == "close"

    do_POST = do_PUT = do_PATCH = do_HEAD = do_DELETE = do_GET

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class _Listener(ThreadingHTTPServer):
    request_queue_size = 1024


class StandIn:
    def __init__(self):
        self.reset()
        listener = _Listener(("127.0.0.1", 0), _Handler)
        listener.owner = self
        self.port = listener.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=listener.serve_forever, daemon=True).start()


class Sink(StandIn):
    """Keeps what it is sent. It gives `responses` in order, and then the last one again."""

    def reset(self):
        self.requests, self.responses = [], [Response({})]

    def respond(self, request):
        self.requests.append(request)
        return self.responses.pop(0) if len(self.responses) > 1 else self.responses[0]
