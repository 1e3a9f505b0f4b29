"""The patches that make each HTTP client ask a case's traffic before it uses the network.

Each replaces a method, never a class, so it also holds for clients and pools that were made
earlier. httpx, aiohttp and Tornado use vcrpy's stubs. vcrpy's stub for `http.client` is of no use
with threads: it unpatches the whole process for a moment whenever it makes a connection.
"""

from __future__ import annotations

import inspect
import io
import sys
from collections.abc import Iterator
from functools import cache, partial
from http.client import HTTPS_PORT, HTTPConnection, HTTPResponse
from typing import TYPE_CHECKING, Any

# Importing vcrpy imports each client that it knows and that is installed.
from vcr.request import Request
from vcr.stubs import httpx_stubs, serialize_headers

from pytest_verity.cassettes.interception import (
    Method,
    Patch,
    current_traffic,
    is_from_earlier,
    sending,
)

if TYPE_CHECKING:
    from pytest_verity.cassettes.traffic import Response, Traffic

# Module, class, and the httpx whose responses it gives. Transports that call an app in this
# process (ASGI, WSGI, mock) are left alone, or that app's code wouldn't run in replay.
_HTTPX_TRANSPORTS = (
    ("httpx", "HTTPTransport", "httpx"),
    ("httpx", "AsyncHTTPTransport", "httpx"),
    ("httpx2", "HTTPTransport", "httpx2"),
    ("httpx2", "AsyncHTTPTransport", "httpx2"),
    ("httpx_curl_cffi", "CurlTransport", "httpx"),
    ("httpx_curl_cffi", "AsyncCurlTransport", "httpx"),
    ("pyreqwest.compatibility.httpx", "SyncHttpxTransport", "httpx"),
    ("pyreqwest.compatibility.httpx", "HttpxTransport", "httpx"),
)
_AIOHTTP_DECODES = ("gzip", "deflate", "br", "zstd")
_TORNADO_CLIENTS = (
    ("tornado.simple_httpclient", "SimpleAsyncHTTPClient"),
    ("tornado.curl_httpclient", "CurlAsyncHTTPClient"),
)


def patches() -> list[Patch]:
    """The patches for every client that has been imported."""
    found: list[Patch] = [
        (HTTPConnection, "putrequest", _put_request),
        (HTTPConnection, "getresponse", _get_response),
    ]
    found += [(each, "connect", _connect) for each in _with_own_connect(HTTPConnection)]
    for module, name, httpx in _HTTPX_TRANSPORTS:
        if transport := _loaded(module, name):
            if hasattr(transport, "handle_async_request"):
                found.append((transport, "handle_async_request", partial(_httpx_async, httpx)))
            else:
                found.append((transport, "handle_request", partial(_httpx, httpx)))
    if session := _loaded("aiohttp.client", "ClientSession"):
        found.append((session, "_request", _aiohttp if _has_middlewares(session) else _old_aiohttp))
    for module, name in _TORNADO_CLIENTS:
        if client := _loaded(module, name):
            found.append((client, "fetch_impl", _tornado))
    return found


def _loaded(module: str, name: str) -> Any:
    return getattr(sys.modules.get(module), name, None)


class _Relay:
    """One request's way to its case's traffic. vcrpy's stubs take it for a cassette."""

    write_protected = False  # the traffic itself refuses what it can't replay

    def __init__(self, traffic: Traffic) -> None:
        self._traffic = traffic
        self._found: Any = None

    @classmethod
    def to(cls, url: object) -> _Relay | None:
        """The relay for this thread's request. None if the request should simply be sent."""
        traffic = current_traffic()
        return cls(traffic) if traffic and traffic.covers(str(url)) else None

    def can_play_response_for(self, request: Request) -> bool:
        self._found = self._traffic.look_up(request, background=is_from_earlier(self._traffic))
        return isinstance(self._found, dict)

    def play_response(self, request: Request) -> Any:
        return self._found

    def append(self, request: Request, response: Response) -> None:
        self._traffic.record(self._found, response)

    def filter_request(self, request: Request) -> Request:
        return request


# http.client, and all that is built on it: urllib, urllib3, requests, boto3 and httplib2.
# The connection gets a stand-in for its socket, so the client's own code runs as it always does.


class _Outbox:
    """Stands in for a socket while a request is written, and keeps what was written."""

    def __init__(self, method: str = "", url: str = "", connect_timeout: Any = None) -> None:
        self.method = method
        self.url = url
        self.connect_timeout = connect_timeout
        self.written = bytearray()

    def sendall(self, data: bytes) -> None:
        self.written += data

    def settimeout(self, seconds: float | None) -> None:
        pass

    def close(self) -> None:
        pass

    def request(self) -> Request:
        # After its first line a request has the form of a response, which Python can read.
        rest = bytes(self.written).partition(b"\r\n")[2]
        message = _read(_Inbox(b"HTTP/1.1 200 OK\r\n" + rest), "GET")
        return Request(self.method, self.url, message["body"]["string"], message["headers"])


class _Inbox:
    """Stands in for a socket while a response is read."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    def makefile(self, *mode: Any) -> io.BytesIO:
        return io.BytesIO(self._content)

    def close(self) -> None:
        pass


def _with_own_connect(connection: Any) -> Iterator[type]:
    if "connect" in vars(connection):
        yield connection
    for subclass in connection.__subclasses__():
        yield from _with_own_connect(subclass)


def _connect(connect: Method) -> Method:
    """Some clients connect before they say what they want. That has to wait."""

    def replacement(connection: Any) -> None:
        if current_traffic() is None:
            connect(connection)
        else:
            connection.sock = _Outbox()
            # urllib3 would warn otherwise. A real connection still checks its certificate.
            connection.is_verified = True

    return replacement


def _put_request(put_request: Method) -> Method:
    def replacement(connection: Any, method: str, url: str, *args: Any, **kwargs: Any) -> None:
        put_request(connection, method, url, *args, **kwargs)  # this sends nothing yet
        address = _absolute(connection, url)
        if _Relay.to(address):
            if connection.sock is not None:
                connection.sock.close()
            connection.sock = _Outbox(method, address, connection.timeout)
            connection._expect_header_set = False  # or boto3 waits on the socket for S3's go-ahead
        elif isinstance(connection.sock, _Outbox) or (current_traffic() and not connection.sock):
            _really_connect(connection)  # a live host, for which `_connect` must not wait

    return replacement


def _get_response(get_response: Method) -> Method:
    def replacement(connection: Any) -> Any:
        if isinstance(outbox := connection.sock, _Outbox):
            request, relay = outbox.request(), _Relay.to(outbox.url)
            connection.sock = None
            if relay and relay.can_play_response_for(request):
                response = relay.play_response(request)
            else:
                response = _really_send(connection, outbox)
                if relay:
                    relay.append(request, response)
            connection.sock = _Inbox(_on_the_wire(response))
        return get_response(connection)

    return replacement


def _absolute(connection: Any, url: str) -> str:
    if url.startswith(("http://", "https://")):  # a request to a proxy
        return url
    host, port = connection.host, connection.port
    if connection._tunnel_host:
        host, port = connection._tunnel_host, connection._tunnel_port
    if ":" in host and not host.startswith("["):
        host = f"[{host}]"
    scheme = "https" if connection.default_port == HTTPS_PORT else "http"
    origin = host if port in (None, connection.default_port) else f"{host}:{port}"
    return f"{scheme}://{origin}{url or '/'}"


def _really_connect(connection: Any) -> None:
    connection.sock = None
    with sending():
        connection.connect()


def _really_send(connection: Any, outbox: _Outbox) -> Response:
    # urllib3 has changed the time-out to the one for reading by now.
    read_timeout, connection.timeout = connection.timeout, outbox.connect_timeout
    _really_connect(connection)
    real, connection.sock = connection.sock, None
    try:
        if read_timeout != outbox.connect_timeout:
            real.settimeout(read_timeout)
        real.sendall(outbox.written)
        return _read(real, outbox.method)
    finally:
        real.close()


def _read(sock: Any, method: str) -> Response:
    with HTTPResponse(sock, method=method) as response:
        response.begin()
        return {
            "status": {"code": response.status, "message": response.reason},
            "headers": serialize_headers(response),
            "body": {"string": response.read()},
        }


def _on_the_wire(response: Response) -> bytes:
    """The response as a server would send it, on a connection that it then closes."""
    lines = ["HTTP/1.1 {code} {message}".format(**response["status"]), "Connection: close"]
    for name, values in response["headers"].items():
        if name.lower() not in ("connection", "transfer-encoding"):
            lines += [f"{name}: {value}" for value in values]
    head = "\r\n".join([*lines, "", ""]).encode("latin-1", "replace")
    return head + bytes(response["body"]["string"])


# The other clients.


def _httpx(httpx: str, handle: Method) -> Method:
    def replacement(transport: Any, request: Any) -> Any:
        if (relay := _Relay.to(request.url)) is None:
            return handle(transport, request)
        stub = httpx_stubs.vcr_handle_request(relay, sending()(handle), sys.modules[httpx])
        return stub(transport, request)

    return replacement


def _httpx_async(httpx: str, handle: Method) -> Method:
    async def send(transport: Any, request: Any) -> Any:
        with sending():
            return await handle(transport, request)

    async def replacement(transport: Any, request: Any) -> Any:
        if (relay := _Relay.to(request.url)) is None:
            return await handle(transport, request)
        stub = httpx_stubs.vcr_handle_async_request(relay, send, sys.modules[httpx])
        return await stub(transport, request)

    return replacement


@cache
def _has_middlewares(session: type) -> bool:
    return "middlewares" in inspect.signature(session).parameters


def _aiohttp(request: Method) -> Method:
    """A middleware sees each step of a redirect, and a form as the bytes that are sent."""

    async def replacement(session: Any, method: str, url: Any, **options: Any) -> Any:
        theirs = options.get("middlewares")
        theirs = tuple((session._middlewares if theirs is None else theirs) or ())
        added_already = any(getattr(each, "func", None) is _aiohttp_step for each in theirs)
        if current_traffic() is not None and not added_already:
            decompresses = options.get("auto_decompress")
            decompresses = session.auto_decompress if decompresses is None else decompresses
            options["middlewares"] = (*theirs, partial(_aiohttp_step, decompresses))
        return await request(session, method, url, **options)

    return replacement


async def _aiohttp_step(decompresses: bool, outgoing: Any, send: Method) -> Any:
    from vcr.stubs.aiohttp_stubs import MockStream, build_response

    if (relay := _Relay.to(outgoing.url)) is None:
        return await send(outgoing)
    body = await outgoing.body.as_bytes() if outgoing.body else b""
    request = Request(outgoing.method, str(outgoing.url), body, dict(outgoing.headers))
    if outgoing.compress:  # aiohttp does that later
        request.headers.pop("content-encoding", None)
    if relay.can_play_response_for(request):
        return build_response(request, relay.play_response(request), [])
    incoming = await send(outgoing)
    content = await incoming.read()
    incoming.content = MockStream(content)  # so that the app can still stream it
    headers = {str(name).lower(): incoming.headers.getall(name) for name in incoming.headers}
    if decompresses and headers.get("content-encoding", [""])[0].lower() in _AIOHTTP_DECODES:
        del headers["content-encoding"]
    status = {"code": incoming.status, "message": incoming.reason}
    relay.append(request, {"status": status, "headers": headers, "body": {"string": content}})
    return incoming


def _old_aiohttp(request: Method) -> Method:
    """Before 3.12 there are no middlewares, and redirects can't be recorded."""
    from vcr.stubs.aiohttp_stubs import vcr_request

    async def replacement(session: Any, method: str, url: Any, **options: Any) -> Any:
        if (relay := _Relay.to(session._build_url(url))) is None:
            return await request(session, method, url, **options)
        options["allow_redirects"] = False
        return await vcr_request(relay, request)(session, method, url, **options)

    return replacement


def _tornado(fetch: Method) -> Method:
    from vcr.stubs.tornado_stubs import vcr_fetch_impl

    def replacement(client: Any, request: Any, callback: Method) -> Any:
        relay = _Relay.to(request.url)
        return (vcr_fetch_impl(relay, fetch) if relay else fetch)(client, request, callback)

    return replacement
