"""Serves the judging page, to this machine or to those who have the token."""

import ipaddress
import json
import secrets
import socket
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any

from mtqe_plugin.errors import ConfigError, MtqeError
from mtqe_plugin.judge.screens import Screens
from mtqe_plugin.judge.study import Study

_PAGE = Path(__file__).with_name("page")
_FILES = {"/": "index.html", "/judge.js": "judge.js", "/judge.css": "judge.css"}
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".json": "application/json"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_MOST_BYTES = 4096
_NONE = type(None)
_FIELDS: dict[str, dict[str, tuple[type, ...]]] = {
    "/screen": {"rater": (str,), "screen": (int, _NONE)},
    "/answer": {"rater": (str,), "screen": (int,), "place": (int,), "value": (int, _NONE), "seconds": (int, float)},
}


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    return host.lower() == "localhost"


class JudgeServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, study: Study, host: str, port: int) -> None:
        self.screens = Screens(study)
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except (OSError, OverflowError) as error:
            cause = getattr(error, "strerror", error)
            raise ConfigError(
                f"cannot listen on {host}, port {port}: {cause}; give another --host or --port"
            ) from error
        bound, port = str(self.server_address[0]), self.server_address[1]
        self.token: str | None = None if is_loopback(bound) else study.token
        name = socket.gethostname() if ipaddress.ip_address(bound).is_unspecified else bound
        # A browser never sends what follows the "#", so the token stays out of logs and referrers.
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{port}/" + (f"#{self.token}" if self.token else "")

    def server_bind(self) -> None:
        """Without HTTPServer's look-up of its own name, which can take many seconds."""
        TCPServer.server_bind(self)


class _Handler(BaseHTTPRequestHandler):
    server: JudgeServer
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        if name := _FILES.get(self.path.partition("?")[0]):
            self._send(HTTPStatus.OK, (_PAGE / name).read_bytes(), Path(name).suffix)
        else:
            self._fail(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        request = self._read_request()
        if refusal := self._refusal():
            self._fail(HTTPStatus.FORBIDDEN, refusal)
        elif request is None:
            self._fail(HTTPStatus.BAD_REQUEST, "the request is malformed")
        else:
            try:
                if self.path == "/answer":
                    self.server.screens.answer(**request)
                shown = self.server.screens.show(request["rater"], request["screen"])
            except MtqeError as error:
                self._fail(HTTPStatus.INTERNAL_SERVER_ERROR if error.path else HTTPStatus.BAD_REQUEST, str(error))
            else:
                self._send(HTTPStatus.OK, json.dumps(shown).encode(), ".json")

    def _refusal(self) -> str | None:
        host, token = self.headers.get("Host", ""), self.server.token
        # Another site's page can send JSON only after a preflight request, which is never granted.
        is_ours = self.headers.get("Origin", f"//{host}").partition("//")[2] == host
        if not is_ours or self.headers.get_content_type() != _TYPES[".json"]:
            return "requests from other sites are refused"
        if token:
            has_token = secrets.compare_digest(
                self.headers.get("Authorization", "").encode(), f"Bearer {token}".encode()
            )
            return None if has_token else "open the whole link that 'mtqe judge' printed, with the token after the #"
        # Another site may point its own name at this machine.
        return None if is_loopback(host) or is_loopback(host.rpartition(":")[0]) else "open the page at localhost"

    def _read_request(self) -> dict[str, Any] | None:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            if 0 < (size := int(self.headers["Content-Length"])) <= _MOST_BYTES:
                body, fields = json.loads(self.rfile.read(size)), _FIELDS[self.path]
                if all(type(body[name]) in types for name, types in fields.items()):
                    return {name: body[name] for name in fields}
        return None

    def _fail(self, status: HTTPStatus, message: str) -> None:
        self._send(status, json.dumps({"error": message}).encode(), ".json")

    def _send(self, status: HTTPStatus, body: bytes, suffix: str) -> None:
        self.send_response(status)
        own = {"Content-Type": f"{_TYPES[suffix]}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
