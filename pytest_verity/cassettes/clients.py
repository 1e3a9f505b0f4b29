"""The patches that make each HTTP client ask a case's traffic before it uses the network.

Each client is met at its own transport interface, so all that it does above that (redirects,
retries, cookies, decompression) runs as it always does. A patch replaces a method, never a class,
so it also holds for clients and pools that were made earlier.
"""

from __future__ import annotations

import copy
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from http.client import HTTPS_PORT, HTTPConnection, HTTPResponse
from importlib import import_module
from typing import Any

from pytest_verity.cassettes.bodies import decompress
from pytest_verity.cassettes.interception import (
    Method,
    Patch,
    Relay,
    Request,
    Response,
    current_traffic,
    sending,
)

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
_TORNADO_CLIENTS = (
    ("tornado.simple_httpclient", "SimpleAsyncHTTPClient"),
    ("tornado.curl_httpclient", "CurlAsyncHTTPClient"),
)
# These say how a body travels. It is read whole here, so they no longer hold.
_FRAMING = ("connection", "content-length", "expect", "transfer-encoding")


def patches() -> list[Patch]:
    """The patches for every client that is installed."""
    found: list[Patch] = [
        (HTTPConnection, "putrequest", _put_request),
        (HTTPConnection, "getresponse", _get_response),
    ]
    if connection := _installed("botocore.awsrequest", "AWSConnection"):
        found.append((connection, "request", _without_expect))
    _installed("urllib3.connection", "HTTPConnection")
    found += [(each, "connect", _connect) for each in _with_own_connect(HTTPConnection)]
    for module, name, httpx in _HTTPX_TRANSPORTS:
        if transport := _installed(module, name):
            if hasattr(transport, "handle_async_request"):
                found.append((transport, "handle_async_request", partial(_httpx_async, httpx)))
            else:
                found.append((transport, "handle_request", partial(_httpx, httpx)))
    if connector := _installed("aiohttp.connector", "BaseConnector"):
        found.append((connector, "connect", _aiohttp))
    for module, name in _TORNADO_CLIENTS:
        if client := _installed(module, name):
            found.append((client, "fetch_impl", _tornado))
    return found


def _installed(module: str, name: str) -> Any:
    with suppress(ImportError):
        return getattr(import_module(module), name)


def _grouped(headers: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Each header's values, by its name in lower case."""
    grouped: dict[str, list[str]] = {}
    for name, value in headers:
        grouped.setdefault(name.lower(), []).append(value)
    return grouped


def _request(method: str, url: object, headers: Iterable[tuple[str, str]], body: bytes) -> Request:
    joined = {name: ", ".join(values) for name, values in _grouped(headers).items()}
    return Request(method.upper(), str(url), joined, body)


def _on_the_wire(response: Response) -> bytes:
    """The response as a server would send it, on a connection that it then closes."""
    lines = [f"HTTP/1.1 {response.status} {response.reason}", "Connection: close"]
    # The reply to a HEAD has a length of its own, and no body.
    headers = {"content-length": [str(len(response.body))]} | response.headers
    for name, values in headers.items():
        if name not in ("connection", "transfer-encoding"):
            lines += [f"{name}: {value}" for value in values]
    return "\r\n".join([*lines, "", ""]).encode("latin-1", "replace") + response.body


# http.client, and all that is built on it: urllib, urllib3, requests, boto3 and httplib2.
# The connection gets a stand-in for its socket.


class _Outbox:
    """Stands in for a socket while a request is written, and keeps what was written."""

    def __init__(self, method: str = "", target: str = "", connect_timeout: Any = None) -> None:
        self.method = method
        self.target = target
        self.connect_timeout = connect_timeout
        self.written = bytearray()

    def sendall(self, data: bytes) -> None:
        self.written += data

    def settimeout(self, seconds: float | None) -> None:
        pass

    def close(self) -> None:
        pass

    def request(self, connection: Any) -> Request:
        # After its first line a request has the form of a response, which Python can read.
        rest = bytes(self.written).partition(b"\r\n")[2]
        message = _read(_Inbox(b"HTTP/1.1 200 OK\r\n" + rest), "GET")
        headers = {name: ", ".join(values) for name, values in message.headers.items()}
        url = self.target  # which is whole in a request to a proxy
        if not url.startswith(("http://", "https://")):
            # Through a tunnel, the connection's own host is the proxy's.
            host = headers.get("host", f"{connection.host}:{connection.port}")
            scheme = "https" if connection.default_port == HTTPS_PORT else "http"
            url = f"{scheme}://{host}{url or '/'}"
        return Request(self.method.upper(), url, headers, message.body)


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


def _without_expect(request: Method) -> Method:
    """boto3 would wait on the socket for S3's go-ahead before it writes an upload."""

    def replacement(
        connection: Any, method: str, url: str, body: Any = None, headers: Any = None, **more: Any
    ) -> Any:
        if headers and current_traffic() is not None:
            headers = {name: value for name, value in headers.items() if name.lower() != "expect"}
        return request(connection, method, url, body, headers, **more)

    return replacement


def _put_request(put_request: Method) -> Method:
    def replacement(connection: Any, method: str, url: str, *args: Any, **kwargs: Any) -> None:
        put_request(connection, method, url, *args, **kwargs)  # this sends nothing yet
        if current_traffic() is not None:
            if connection.sock is not None:
                connection.sock.close()
            connection.sock = _Outbox(method, url, connection.timeout)
        elif isinstance(connection.sock, _Outbox):  # left by a case that has ended
            connection.sock = None
            connection.connect()

    return replacement


def _get_response(get_response: Method) -> Method:
    def replacement(connection: Any) -> Any:
        if isinstance(outbox := connection.sock, _Outbox):
            connection.sock = None
            with Relay() as relay:
                request = outbox.request(connection)
                if not relay.takes(request.url, request.headers):
                    with relay.passing_on():
                        connection.sock = _really_send(connection, outbox)
                else:
                    if (response := relay.replay(request)) is None:
                        with relay.passing_on(), _really_send(connection, outbox) as sock:
                            response = _read(sock, outbox.method)
                        relay.record(response)
                    connection.sock = _Inbox(_on_the_wire(response))
        return get_response(connection)

    return replacement


def _really_send(connection: Any, outbox: _Outbox) -> Any:
    """Connect, and send what was written. Gives the socket, which the connection no longer has."""
    # urllib3 has changed the time-out to the one for reading by now.
    read_timeout, connection.timeout = connection.timeout, outbox.connect_timeout
    connection.connect()
    sock, connection.sock = connection.sock, None
    try:
        if read_timeout != outbox.connect_timeout:
            sock.settimeout(read_timeout)
        sock.sendall(outbox.written)
    except BaseException:
        sock.close()
        raise
    return sock


def _read(sock: Any, method: str) -> Response:
    with HTTPResponse(sock, method=method) as response:
        response.begin()
        headers = _grouped(response.getheaders())
        return Response(response.status, response.reason, headers, response.read())


# httpx and httpx2: a transport takes a request, and gives a response with its body still encoded.


def _httpx(httpx: str, handle: Method) -> Method:
    def replacement(transport: Any, request: Any) -> Any:
        with Relay() as relay:
            if relay.takes(str(request.url), request.headers):
                with relay.passing_on():
                    body = request.read()
                if (response := relay.replay(_from_httpx(request, body))) is None:
                    with relay.passing_on():
                        live = handle(transport, request)
                        try:
                            body = b"".join(live.stream)
                        finally:
                            live.close()
                    relay.record(response := _response_from_httpx(live, body))
                return _to_httpx(sys.modules[httpx], response)
        return handle(transport, request)

    return replacement


def _httpx_async(httpx: str, handle: Method) -> Method:
    async def replacement(transport: Any, request: Any) -> Any:
        with Relay() as relay:
            if relay.takes(str(request.url), request.headers):
                with relay.passing_on():
                    body = await request.aread()
                if (response := relay.replay(_from_httpx(request, body))) is None:
                    with relay.passing_on():
                        live = await handle(transport, request)
                        try:
                            body = b"".join([chunk async for chunk in live.stream])
                        finally:
                            await live.aclose()
                    relay.record(response := _response_from_httpx(live, body))
                return _to_httpx(sys.modules[httpx], response)
        return await handle(transport, request)

    return replacement


def _from_httpx(request: Any, body: bytes) -> Request:
    return _request(request.method, request.url, request.headers.multi_items(), body)


def _response_from_httpx(response: Any, body: bytes) -> Response:
    headers = _grouped(response.headers.multi_items())
    return Response(response.status_code, response.reason_phrase, headers, body)


def _to_httpx(httpx: Any, response: Response) -> Any:
    return httpx.Response(
        response.status,
        headers=[(name.encode(), value.encode()) for name, value in response.header_pairs()],
        stream=httpx.ByteStream(response.body),
        extensions={"reason_phrase": response.reason.encode()},
    )


# aiohttp: a connector gives a connection for each request, and for each step of a redirect.


def _aiohttp(connect: Method) -> Method:
    async def replacement(connector: Any, req: Any, traces: Any, timeout: Any) -> Any:
        with Relay() as relay:
            is_websocket = "upgrade" in req.headers
            if not is_websocket and relay.takes(str(req.url), req.headers):
                if req.body and not hasattr(req.body, "as_bytes"):
                    raise RuntimeError("aiohttp 3.12 or later is needed")
                with relay.passing_on():
                    body = await req.body.as_bytes() if req.body else b""
                headers = req.headers.copy()
                if req.compress:  # aiohttp does that as it sends
                    del headers["content-encoding"]
                request = _request(req.method, req.url, headers.items(), body)
                if (response := relay.replay(request)) is None:
                    with relay.passing_on():
                        response = await _send_by_aiohttp(connector, req, request, timeout)
                    relay.record(response)
                return _aiohttp_connection(connector, req, response)
        return await connect(connector, req, traces, timeout)

    return replacement


async def _send_by_aiohttp(connector: Any, req: Any, request: Request, timeout: Any) -> Response:
    """Send the request once, as it is, through the app's own connector."""
    aiohttp = sys.modules["aiohttp"]
    session = aiohttp.ClientSession(
        connector=connector,
        connector_owner=False,
        auto_decompress=False,
        skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
        timeout=timeout,
    )
    route = ("compress", "proxy", "proxy_auth", "proxy_headers", "server_hostname", "ssl")
    options = {name: getattr(req, name) for name in route if getattr(req, name, None) is not None}
    headers = {name: value for name, value in request.headers.items() if name not in _FRAMING}
    options |= {"headers": headers, "data": request.body or None, "allow_redirects": False}
    async with session, session.request(req.method, req.url, **options) as live:
        received = _grouped(live.headers.items())
        return Response(live.status, live.reason or "", received, await live.read())


def _aiohttp_connection(connector: Any, req: Any, response: Response) -> Any:
    """A connection that leads nowhere, on which the response has arrived already."""
    import asyncio

    class Nowhere(asyncio.Transport):
        def is_closing(self) -> bool:
            return False

        def ignore(self, *arguments: Any) -> None:
            pass

        write = writelines = close = abort = pause_reading = resume_reading = ignore  # type: ignore[assignment]

    loop = asyncio.get_running_loop()
    protocol = sys.modules["aiohttp.client_proto"].ResponseHandler(loop)
    protocol.connection_made(Nowhere())
    protocol.force_close()  # so that the connector doesn't keep it for another request
    protocol.data_received(_on_the_wire(response))
    connection = sys.modules["aiohttp.connector"].Connection
    return connection(connector, req.connection_key, protocol, loop)


# Tornado: each client implements `fetch_impl`, which hands its response to a callback.


def _tornado(fetch: Method) -> Method:
    def replacement(client: Any, request: Any, callback: Method) -> Any:
        with Relay() as relay:
            if not relay.takes(request.url, request.headers):
                with relay.passing_on():
                    return fetch(client, request, callback)
            if request.body_producer:
                raise RuntimeError("Tornado's body_producer can't be recorded")
            headers = request.headers.get_all()
            asked = _request(request.method, request.url, headers, request.body or b"")
            if response := relay.replay(asked):
                return callback(_to_tornado(request, response))

            def arrived(live: Any) -> None:
                if live.code == 599:  # Tornado's code for no reply at all
                    return callback(live)  # type: ignore[no-any-return]
                try:
                    with relay:
                        received = _grouped(live.headers.get_all())
                        relay.record(got := Response(live.code, live.reason, received, live.body))
                        live = _to_tornado(request, got)
                finally:  # nobody awaits this function, so the app must not be left waiting
                    callback(live)

            whole = copy.copy(request.request)
            whole.streaming_callback, whole.decompress_response = None, False
            with sending():
                return fetch(client, type(request)(whole, request.defaults), arrived)

    return replacement


def _to_tornado(request: Any, response: Response) -> Any:
    headers, body = sys.modules["tornado.httputil"].HTTPHeaders(), response.body
    for name, value in response.header_pairs():
        headers.add(name, value)
    if request.decompress_response:
        body = decompress(body, headers.pop("content-encoding", ""))
    if request.streaming_callback:
        request.streaming_callback(body)
        body = b""
    return sys.modules["tornado.httpclient"].HTTPResponse(
        request, response.status, headers, io.BytesIO(body), reason=response.reason
    )
