"""The patches that make each HTTP client ask a case's traffic before it uses the network.

Each client is met at its own transport interface, so all that it does above that (redirects,
retries, cookies, decompression) runs as it always does. A patch replaces a method, never a class,
so it also holds for clients and pools that were made earlier.
"""

from __future__ import annotations

import asyncio
import copy
import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from http.client import HTTPS_PORT, HTTPConnection, HTTPResponse
from typing import Any, Self

from pytest_verity.cassettes.bodies import decompress
from pytest_verity.cassettes.http import Refused, Request, Response
from pytest_verity.cassettes.ownership import claim_request, is_intercepted, sending
from pytest_verity.cassettes.patching import ImportWatcher, Method, patch

# A class's name, its method's, and what makes the method's replacement out of it.
_Patch = tuple[str, str, Callable[[Method], Method]]

# These say how a body travels. It is read whole here, so they no longer hold.
_FRAMING = ("connection", "content-length", "expect", "transfer-encoding")


def install() -> None:
    """Patch every client that has been imported, and from now on each other one as it is."""
    patch(HTTPConnection, "putrequest", _put_request)
    patch(HTTPConnection, "getresponse", _get_response)
    _patch_connect(HTTPConnection)
    HTTPConnection.__init_subclass__ = classmethod(_on_new_subclass)  # type: ignore[assignment, method-assign]
    for module in _PATCHES:
        _patch_module(module)
    _watcher.start()


def _patch_module(module: str) -> None:
    for name, method, replace in _PATCHES[module]:
        if owner := getattr(sys.modules.get(module), name, None):
            patch(owner, method, replace)


@contextmanager
def _then_patch(module: str) -> Iterator[None]:
    yield
    _patch_module(module)


class _Relay:
    """Carries one request from an HTTP client to its case's traffic.

    An exception inside the `with` block is a fault of ours, and so the case's error, whatever the
    app makes of it. What the network or the app's own code raises belongs in `passing_on`.
    """

    record: Callable[[Response], None]  # keeps the response that `replay` didn't have

    def __init__(self) -> None:
        self._owner = claim_request()
        self._passed_on: Exception | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        is_passed_on = error is self._passed_on or isinstance(error, Refused)
        if self._owner and isinstance(error, Exception) and not is_passed_on:
            self._owner.handler.fail(error)

    def takes(self, url: str, headers: Mapping[str, str]) -> bool:
        """Whether the request is to be replayed or recorded. If not, it is simply sent."""
        return self._owner is not None and self._owner.handler.covers(url, headers)

    def replay(self, request: Request) -> Response | None:
        """The recorded response, or None if the request is to be sent and then recorded."""
        assert self._owner is not None
        found = self._owner.handler.look_up(request, background=self._owner.background)
        if isinstance(found, Response):
            return found
        self.record = found
        return None

    @contextmanager
    def passing_on(self) -> Iterator[None]:
        """Run the client's own code. Its requests are sent, and its exceptions reach the app."""
        try:
            with sending():
                yield
        except Exception as error:
            self._passed_on = error
            raise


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
        url = self.target  # which is whole in a request to a proxy
        if not url.startswith(("http://", "https://")):
            # Through a tunnel, the connection's own host is the proxy's.
            host = message.headers.get("host", [f"{connection.host}:{connection.port}"])[0]
            scheme = "https" if connection.default_port == HTTPS_PORT else "http"
            url = f"{scheme}://{host}{url or '/'}"
        return _request(self.method, url, message.header_pairs(), message.body)


class _Inbox:
    """Stands in for a socket while a response is read."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    def makefile(self, *mode: Any) -> io.BytesIO:
        return io.BytesIO(self._content)

    def close(self) -> None:
        pass


def _on_new_subclass(connection: Any, /, **keywords: Any) -> None:
    super(HTTPConnection, connection).__init_subclass__(**keywords)
    _patch_connect(connection)


def _patch_connect(connection: Any) -> None:
    if "connect" in vars(connection):
        patch(connection, "connect", _connect)
    for subclass in connection.__subclasses__():
        _patch_connect(subclass)


def _connect(connect: Method) -> Method:
    """A `connect` that opens no socket, since the request may turn out to be replayed."""

    def replacement(connection: Any) -> None:
        if not is_intercepted():
            connect(connection)
        else:
            connection.sock = _Outbox()
            # urllib3 would warn otherwise. A real connection still checks its certificate.
            connection.is_verified = True

    return replacement


def _without_expect(request: Method) -> Method:
    """A `request` that drops `Expect`, which makes boto3 wait on the socket before it uploads."""

    def replacement(
        connection: Any, method: str, url: str, body: Any = None, headers: Any = None, **more: Any
    ) -> Any:
        if headers and is_intercepted():
            headers = {name: value for name, value in headers.items() if name.lower() != "expect"}
        return request(connection, method, url, body, headers, **more)

    return replacement


def _put_request(put_request: Method) -> Method:
    def replacement(connection: Any, method: str, url: str, *args: Any, **kwargs: Any) -> None:
        put_request(connection, method, url, *args, **kwargs)  # this sends nothing yet
        if is_intercepted():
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
            with _Relay() as relay:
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
    """Connect, send what was written, and return the socket, taken from the connection."""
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
        with _Relay() as relay:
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
        with _Relay() as relay:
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
        with _Relay() as relay:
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


class _Nowhere(asyncio.Transport):
    """A transport that drops what is written to it."""

    def is_closing(self) -> bool:
        return False

    def _ignore(self, *arguments: Any) -> None:
        pass

    write = writelines = close = abort = pause_reading = resume_reading = _ignore  # type: ignore[assignment]


def _aiohttp_connection(connector: Any, req: Any, response: Response) -> Any:
    """A connection that leads nowhere, on which the response has arrived already."""
    loop = asyncio.get_running_loop()
    protocol = sys.modules["aiohttp.client_proto"].ResponseHandler(loop)
    protocol.connection_made(_Nowhere())
    protocol.force_close()  # so that the connector doesn't keep it for another request
    protocol.data_received(_on_the_wire(response))
    connection = sys.modules["aiohttp.connector"].Connection
    return connection(connector, req.connection_key, protocol, loop)


# Tornado: each client implements `fetch_impl`, which hands its response to a callback.


def _tornado(fetch: Method) -> Method:
    def replacement(client: Any, request: Any, callback: Method) -> Any:
        with _Relay() as relay:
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


def _httpx_transports(httpx: str, sync: str, asynchronous: str) -> list[_Patch]:
    """The patches for a pair of transports, which give the responses of the module `httpx`."""
    return [
        (sync, "handle_request", partial(_httpx, httpx)),
        (asynchronous, "handle_async_request", partial(_httpx_async, httpx)),
    ]


# By module. Transports that call an app in this process (ASGI, WSGI, mock) are left alone, or that
# app's code wouldn't run in replay.
_PATCHES: dict[str, list[_Patch]] = {
    "aiohttp.connector": [("BaseConnector", "connect", _aiohttp)],
    "botocore.awsrequest": [("AWSConnection", "request", _without_expect)],
    "httpx": _httpx_transports("httpx", "HTTPTransport", "AsyncHTTPTransport"),
    "httpx2": _httpx_transports("httpx2", "HTTPTransport", "AsyncHTTPTransport"),
    "httpx_curl_cffi": _httpx_transports("httpx", "CurlTransport", "AsyncCurlTransport"),
    "pyreqwest.compatibility.httpx": _httpx_transports(
        "httpx", "SyncHttpxTransport", "HttpxTransport"
    ),
    "tornado.curl_httpclient": [("CurlAsyncHTTPClient", "fetch_impl", _tornado)],
    "tornado.simple_httpclient": [("SimpleAsyncHTTPClient", "fetch_impl", _tornado)],
}
_watcher = ImportWatcher(lambda spec: spec.name in _PATCHES, _then_patch)
