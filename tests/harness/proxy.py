"""An HTTP proxy on loopback that makes chosen requests fail the way networks and stalled servers do."""

import http.client
import io
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from enum import Enum, auto
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import unquote_plus

from tests.harness.client import CONNECTION_ERRORS

HOP_HEADERS = {"connection", "content-length", "expect", "keep-alive", "transfer-encoding"}


class Fault(Enum):
    DROP_REQUEST = auto()  # The server never sees the request; the connection closes.
    DROP_REPLY = auto()  # The server does the work; the connection closes without an answer.
    HOLD_REQUEST = auto()  # The server sees the request only after `release`, whether or not its sender still waits.
    HOLD_REPLY = auto()  # The server does the work; the answer waits for `release`.
    REFUSE = auto()  # The proxy answers 503 itself.


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    headers: Message
    body: bytes
    sender_port: int

    @property
    def text(self) -> str:
        """The target and the start of the body: ClickHouse takes its statement from either."""
        return f"{unquote_plus(self.target)}\n{self.body[:4096].decode(errors='replace')}"


def is_insert(request: Request) -> bool:
    return "INSERT INTO" in request.text.upper()


@dataclass
class Rule:
    fault: Fault
    matches: Callable[[Request], bool]
    skip: int
    times: int | None
    hits: list[Request] = field(default_factory=list)
    finished: int = 0  # Hits that the proxy is done with.
    released: threading.Event = field(default_factory=threading.Event)

    def claim(self, request: Request) -> bool:
        if self.released.is_set() or len(self.hits) == self.times or not self.matches(request):
            return False
        if self.skip > 0:
            self.skip -= 1
            return False
        self.hits.append(request)
        return True

    def release(self) -> None:
        """Lets held requests go on, and ends the rule."""
        self.released.set()


class FaultProxy:
    """Forwards to a port on 127.0.0.1. With `tls` it serves HTTPS. Use it as a context manager."""

    def __init__(self, upstream_port: int, tls: ssl.SSLContext | None = None) -> None:
        self.upstream_port = upstream_port
        self.requests: list[Request] = []
        self._rules: list[Rule] = []
        self._lock = threading.Lock()
        self._server = _Server(self, tls)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for rule in self._rules:
            rule.release()
        self._server.shutdown()
        self._server.server_close()

    def inject(
        self, fault: Fault, matches: Callable[[Request], bool] = lambda _: True, *, skip: int = 0, times: int | None = 1
    ) -> Rule:
        """Lets `skip` matching requests pass, then fails `times` of them, or all until the rule is released."""
        rule = Rule(fault, matches, skip, times)
        with self._lock:
            self._rules.append(rule)
        return rule

    def answer(self, request: Request) -> bytes | None:
        """The bytes to send back, or None to close the connection."""
        with self._lock:
            self.requests.append(request)
            rule = next((rule for rule in self._rules if rule.claim(request)), None)
        if rule is None:
            return self._forward(request)
        try:
            return self._answer_with_fault(request, rule)
        finally:
            with self._lock:
                rule.finished += 1

    def _answer_with_fault(self, request: Request, rule: Rule) -> bytes | None:
        if rule.fault is Fault.DROP_REQUEST:
            return None
        if rule.fault is Fault.REFUSE:
            return _reply(503, [], b"Service Unavailable")
        if rule.fault is Fault.HOLD_REQUEST:
            rule.released.wait()
        reply = self._forward(request)
        if rule.fault is Fault.HOLD_REPLY:
            rule.released.wait()
        return None if rule.fault is Fault.DROP_REPLY else reply

    def _forward(self, request: Request) -> bytes | None:
        connection = http.client.HTTPConnection("127.0.0.1", self.upstream_port, timeout=120)
        try:
            connection.request(request.method, request.target, request.body, dict(_end_to_end(request.headers)))
            response = connection.getresponse()
            return _reply(response.status, _end_to_end(response.headers), response.read())
        except CONNECTION_ERRORS:
            return None
        finally:
            connection.close()


def _end_to_end(headers: Message) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.items() if name.lower() not in HOP_HEADERS]


def _reply(status: int, headers: list[tuple[str, str]], body: bytes) -> bytes:
    lines = [f"HTTP/1.1 {status} -", *(f"{name}: {value}" for name, value in headers), f"Content-Length: {len(body)}"]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body


def _read_exactly(stream: io.BufferedIOBase, length: int) -> bytes:
    if len(data := stream.read(length)) < length:
        raise ConnectionError("the sender left in mid-request")
    return data


def _read_body(stream: io.BufferedIOBase, headers: Message) -> bytes:
    if headers.get("Transfer-Encoding") != "chunked":
        return _read_exactly(stream, int(headers.get("Content-Length", 0)))
    chunks: list[bytes] = []
    while not chunks or chunks[-1]:
        chunks.append(_read_exactly(stream, int(stream.readline() or b"0", 16) + 2)[:-2])
    return b"".join(chunks)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, proxy: FaultProxy, tls: ssl.SSLContext | None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.proxy = proxy
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: _Server

    def handle(self) -> None:
        # Senders that time out, are killed or distrust the certificate are what this proxy is for.
        with suppress(OSError):
            super().handle()

    def do_POST(self) -> None:
        body = _read_body(self.rfile, self.headers)
        request = Request(self.command, self.path, self.headers, body, self.client_address[1])
        if reply := self.server.proxy.answer(request):
            self.wfile.write(reply)
        else:
            self.close_connection = True

    def do_GET(self) -> None:
        self.do_POST()
