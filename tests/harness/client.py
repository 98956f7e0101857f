"""A small HTTP client that hides nothing: no retries, no redirects, no proxies, and strict JSON."""

import http.client
import json
import ssl
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from typing import Any, NoReturn
from urllib.parse import urlencode, urlsplit

# What a request raises when its server is dead, or dies while answering.
CONNECTION_ERRORS = (OSError, http.client.HTTPException)

Headers = Mapping[str, str | None]


def parse_json(data: bytes) -> Any:
    """Refuses what browsers refuse and Python lets pass: NaN, Infinity and invalid UTF-8."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"bare {constant} is not JSON")

    return json.loads(data.decode(), parse_constant=refuse)


@dataclass(frozen=True)
class Response:
    request: str
    status: int
    headers: Message
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()

    def json(self) -> Any:
        return parse_json(self.body)

    def expect(self, *statuses: int) -> "Response":
        if self.status not in statuses:
            raise AssertionError(f"{self.request} gave {self.status}, not one of {statuses}: {self.body[:1500]!r}")
        return self


class Client:
    """Opens a connection for each request, so threads can share it and it outlives its server's restarts."""

    def __init__(
        self, base_url: str, headers: Headers | None = None, timeout: float = 120, ca_file: object = None
    ) -> None:
        self._tls = ssl.create_default_context(cafile=str(ca_file)) if ca_file else None
        self._base = urlsplit(base_url)
        self._headers = dict(headers or {})
        self._timeout = timeout

    def get(self, path: str, params: Mapping[str, Any] | None = None, *, headers: Headers | None = None) -> Response:
        return self.request("GET", path, params=params, headers=headers)

    def post(self, path: str, body: Any = None, *, headers: Headers | None = None) -> Response:
        return self.request("POST", path, body=body, headers=headers)

    def request(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, Any] | None = None,
        body: Any = None,
        headers: Headers | None = None,
    ) -> Response:
        """A body of bytes is sent as it is, any other as JSON. A header or parameter set to None is left out."""
        query = urlencode({name: value for name, value in (params or {}).items() if value is not None}, doseq=True)
        target = self._base.path + path + (f"?{query}" if query else "")
        content_type = None if body is None else "application/json"
        all_headers = {"Content-Type": content_type, **self._headers, **(headers or {})}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()

        connection = (
            http.client.HTTPSConnection(self._base.netloc, timeout=self._timeout, context=self._tls)
            if self._base.scheme == "https"
            else http.client.HTTPConnection(self._base.netloc, timeout=self._timeout)
        )
        try:
            connection.connect()
            # A server may answer 413 and stop reading; that answer is still there to be read.
            with suppress(BrokenPipeError, ConnectionResetError):
                connection.request(
                    method, target, data, {name: value for name, value in all_headers.items() if value is not None}
                )
            reply = connection.getresponse()
            return Response(f"{method} {target}", reply.status, reply.headers, reply.read())
        finally:
            connection.close()
