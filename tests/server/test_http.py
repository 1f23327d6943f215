"""HTTP/1.1 on the server's port, and the limits that keep those who look on from costing a player anything."""

import asyncio
import gzip
import json
import os
import re
import socket
from contextlib import AsyncExitStack, asynccontextmanager
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from deadheat_protocol.wire import messages
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from deadheat_server.gateway import binding, http_connection, listener
from deadheat_server.gateway.origins import from_own_page
from deadheat_server.web import static_files
from deadheat_server.web.answers import json_answer
from deadheat_server.web.request import Request
from tests.rigs.sockets import PATIENCE_S, UPGRADE, dial, eventually, get, http, seats, serve

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"
HOME = "203.0.113.5"
FROM_HOME = {"additional_headers": {"X-Forwarded-For": HOME}}
PROXIED = {"trusted_proxy": ("127.0.0.1/32",)}
RUNTIME = os.urandom(1_000_000)


@asynccontextmanager
async def stream(server):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    try:
        async with asyncio.timeout(PATIENCE_S):
            yield reader, writer
    finally:
        writer.transport.abort()


async def fetch(server, target, **headers):
    """The response as the standard library's client reads it, and its body."""

    def ask():
        connection = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_S)
        connection.request("GET", target, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        body = response.read()
        connection.close()
        return response, body

    return await asyncio.to_thread(ask)


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    """Builds a stand-in for the browser's bundle."""

    def build():
        files = {"app.js": "app.1a.js", "app.css": "app.2b.css", "pyodide.wasm": "pyodide.3c.wasm"}
        for name in files.values():
            (tmp_path / f"{name}.gz").write_bytes(gzip.compress(RUNTIME if "wasm" in name else b""))
        (tmp_path / "manifest.json").write_text(json.dumps({"files": files}))

    monkeypatch.setattr(static_files, "BUNDLE", tmp_path)
    return build


async def test_one_connection_carries_requests_in_order_and_then_a_websocket():
    async with serve() as server, stream(server) as (reader, writer):
        writer.write(HEALTH + HEALTH.replace(b"healthz", b"api/live") + HEALTH)
        for body in (b"ok\n", b'{"matches":[]}', b"ok\n"):
            assert (await reader.readuntil(body)).startswith(b"HTTP/1.1 200 OK")
        writer.write(UPGRADE)
        assert (await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 101")


@pytest.mark.parametrize("sent", [b"GET /healthz HTTP/1.0\r\n\r\n", HEALTH[:-2] + b"Connection: close\r\n\r\n"])
async def test_a_client_that_wants_one_answer_is_closed_after_it(sent):
    async with serve() as server, stream(server) as (reader, writer):
        writer.write(sent)
        assert (await reader.read()).endswith(b"ok\n")
        assert not server._gateway._idle


async def test_an_idle_connection_is_closed_in_time(monkeypatch):
    monkeypatch.setattr(http_connection, "IDLE_S", 0.01)
    async with serve() as server, stream(server) as (reader, writer):
        writer.write(HEALTH)
        assert (await reader.read()).endswith(b"ok\n")


@pytest.mark.parametrize("size", [4000, 32_000])
async def test_another_programs_cookies_do_not_get_in_the_way(size):
    cookie = f'junk="{"x" * size}'
    async with serve() as server, dial(server, additional_headers={"Cookie": cookie}) as wire:
        assert (await get(server, "/", f"Cookie: {cookie}"))[0] == 200
        assert await wire.challenge()


@pytest.mark.parametrize("headers", [["Cookie: " + "x" * 35_000], ["a: b"] * 3000], ids=["long", "many"])
async def test_headers_past_the_limit_are_refused_with_the_remedy(headers):
    async with serve() as server:
        status, refusal = await get(server, "/", *headers)
        assert (status, "clear this site's cookies" in refusal["error"]) == (431, True)


async def test_a_form_is_posted_with_its_cookies_but_only_from_our_own_page():
    async def post(body, origin="http://127.0.0.1"):
        head = f"POST /form HTTP/1.1\r\nHost: 127.0.0.1\r\nOrigin: {origin}\r\nContent-Length: {len(body)}\r\n"
        return await http(server, f'{head}Cookie: junk="a b\r\nCookie: who=Ann\r\n\r\n{body}'.encode())

    async with serve() as server:

        @server._site.routes.post("/form")
        async def echo(request):
            return json_answer([request.form(), request.header("cookie")])

        assert await post("why=caf%C3%A9+noir") == (200, [{"why": "café noir"}, 'junk="a b; who=Ann'])
        assert (await post("why=x", "http://evil.test"))[0] == 403
        assert (await post("x" * 4097))[0] == 413
        assert (await fetch(server, "/form"))[0].getheader("Allow") == "POST"


async def test_the_bundle_is_compressed_and_cached_for_good_and_a_page_says_when_it_is_missing(bundle):
    async with serve() as server:
        assert b"python scripts/bundle" in (await get(server, "/play"))[1]
        bundle()
        page = (await get(server, "/play"))[1]
        assert (b"scripts/bundle" in page, b'src="/bundle/app.1a.js"' in page) == (False, True)
        response, body = await fetch(server, "/bundle/pyodide.3c.wasm", Accept_Encoding="gzip, deflate")
        assert gzip.decompress(body) == RUNTIME
        assert response.getheader("Content-Type") == "application/wasm"
        assert response.getheader("Cache-Control") == "max-age=31536000, immutable"
        assert (await fetch(server, "/bundle/pyodide.3c.wasm", Accept_Encoding="gzip;q=0"))[1] == RUNTIME
        again, body = await fetch(server, "/bundle/pyodide.3c.wasm", If_None_Match=response.getheader("ETag"))
        assert (again.status, body) == (304, b"")
        assert (await fetch(server, "/bundle/manifest.json"))[0].getheader("Cache-Control") == "no-cache"
        assert (await fetch(server, "/bundle/..%2fsite.py"))[0].status == 404


async def test_a_download_has_no_time_limit_while_it_moves_and_little_is_held_for_it(bundle):
    bundle()
    async with serve() as server:
        with socket.socket() as slow:
            slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            slow.connect(("127.0.0.1", server.port))
            slow.setblocking(False)
            slow.send(b"GET /bundle/pyodide.3c.wasm HTTP/1.0\r\n\r\n")
            await eventually(lambda: server._gateway.connections)
            (connection,), received, deadlines = server._gateway.connections, b"", set()
            while piece := await asyncio.get_running_loop().sock_recv(slow, 4096):
                received += piece
                if connection._timer:
                    deadlines.add(connection._timer.when())
                    assert connection.transport.get_write_buffer_size() < 2 * http_connection.PIECE_BYTES
        assert received.endswith(RUNTIME)
        assert len(deadlines) > 3


async def test_a_download_that_has_stopped_is_dropped(bundle, monkeypatch):
    bundle()
    async with serve() as server, stream(server) as (_, writer):
        await get(server, "/bundle/pyodide.3c.wasm")
        monkeypatch.setattr(http_connection, "PIECE_S", 0.05)
        writer.transport.pause_reading()
        writer.write(b"GET /bundle/pyodide.3c.wasm HTTP/1.1\r\nHost: a\r\n\r\n" * 20)
        await eventually(lambda: not server._gateway.connections)


async def test_sixty_home_pages_and_their_spectators_cost_the_players_at_their_address_nothing():
    async with serve(max_address_connections=60, **PROXIED) as server, AsyncExitStack() as stack:
        ann, bob = [await stack.enter_async_context(dial(server)) for _ in range(2)]
        for seat in await seats(ann, bob):
            claimant = await stack.enter_async_context(dial(server))
            await claimant.send(messages.Claim(PROTOCOL_VERSION, seat.match, seat.token))
        for _ in range(60):
            watcher = await stack.enter_async_context(dial(server, **FROM_HOME))
            await watcher.send(messages.Watch(PROTOCOL_VERSION, seat.match))
            await watcher.next(messages.FromServer)
        assert len(server._router.node.matches[seat.match].spectators) == 60
        pages = [get(server, "/api/live", f"X-Forwarded-For: {HOME}") for _ in range(180)]
        assert {status for status, _ in await asyncio.gather(*pages)} == {200}
        for _ in range(30):
            assert await (await stack.enter_async_context(dial(server, **FROM_HOME))).challenge()


async def test_spectators_at_one_address_have_a_limit_of_their_own():
    async with serve(max_address_connections=1, **PROXIED) as server, dial(server) as ann, dial(server) as bob:
        watch = messages.Watch(PROTOCOL_VERSION, (await seats(ann, bob))[0].match)
        async with dial(server, **FROM_HOME) as first:
            await first.send(watch)
            await first.next(messages.FromServer)
            async with dial(server, **FROM_HOME) as second:
                await second.send(watch)
                assert await second.refusal() == "rate"
        await eventually(lambda: all(address != HOME for address, _ in server._gateway.admission._open))


async def test_a_full_server_closes_an_idle_page_connection_to_let_a_player_in():
    async with serve(max_connections=1) as server, stream(server) as (reader, writer):
        writer.write(HEALTH)
        await reader.readuntil(b"ok\n")
        await eventually(lambda: server._gateway._idle)
        async with dial(server) as wire:
            assert await wire.challenge()
        assert await reader.read() == b""


async def test_an_address_with_too_many_silent_connections_loses_the_oldest(monkeypatch):
    monkeypatch.setattr(listener, "parse_ip", lambda _, parse=listener.parse_ip: parse(HOME))
    async with serve(max_address_connections=1) as server, AsyncExitStack() as stack:
        silent = [await stack.enter_async_context(stream(server)) for _ in range(6)]
        async with dial(server) as wire:
            assert await wire.challenge()
            assert len(server._gateway.connections) == 6
        assert await silent[0][0].read() == b""


@pytest.mark.parametrize(
    ("origin", "headers", "public_url", "lobby_url", "own"),
    [
        ("http://mypc.local:7457", {"host": "MyPC.local:7457"}, None, None, True),
        ("http://mypc:7457", {"host": "mypc:7457"}, None, None, True),
        ("http://[fd00::1]:7457", {"host": "[fd00::1]:7457"}, None, None, True),
        ("http://other.local:7457", {"host": "mypc.local:7457"}, None, None, False),
        ("http://mypc.local", {"host": "127.0.0.1:7457", "x-forwarded-host": "mypc.local"}, None, None, True),
        ("http://evil.test", {"host": "127.0.0.1:7457", "x-forwarded-host": "evil.test"}, None, None, False),
        ("http://example.org", {"host": "127.0.0.1:7457"}, "ws://example.org:80/heat", None, True),
        ("https://example.org", {"host": "lobby:7457"}, "wss://example.org", None, True),
        ("https://example.org:8443", {"host": "example.org"}, "wss://example.org", None, False),
        ("https://example.org", {"host": "n1.example.org"}, "wss://n1.example.org", "wss://example.org", True),
        ("https://evil.test", {"host": "n1.example.org"}, "wss://n1.example.org", "wss://example.org", False),
        ("https://router.lan", {"host": "n1.example.org"}, "wss://n1.example.org", "wss://example.org", False),
        ("http://10.0.0.5:7457", {"host": "10.0.0.6:7458"}, "ws://10.0.0.6:7458", "ws://0.0.0.0:7457", True),
        ("http://10.0.0.1", {"host": "10.0.0.6:7458"}, "ws://10.0.0.6:7458", "ws://0.0.0.0:7457", False),
        ("http://8.8.8.8:7457", {"host": "10.0.0.6:7458"}, "ws://10.0.0.6:7458", "ws://0.0.0.0:7457", False),
    ],
)
def test_our_own_pages_may_connect_and_others_may_not(origin, headers, public_url, lobby_url, own):
    assert from_own_page(Request("/", headers | {"origin": origin}, HOME), public_url, lobby_url) == own


@pytest.mark.parametrize(
    ("frames", "code"),
    [
        ([Frame(Opcode.TEXT, b"\x92\xa5hello\x01")], 1007),
        ([Frame(Opcode.TEXT, b"a", fin=False), Frame(Opcode.CONT, b"\xc3")], 1007),
        ([Frame(Opcode.BINARY, b"a", fin=False), Frame(Opcode.CLOSE, (1000).to_bytes(2))], 1000),
    ],
    ids=["not utf-8", "cut short", "between fragments"],
)
async def test_close_codes_are_the_standards(frames, code):
    async with serve() as server, stream(server) as (reader, writer):
        writer.write(UPGRADE + b"".join(frame.serialize(mask=True) for frame in frames))
        closing = (await reader.read()).partition(b"\r\n\r\n")[2]
        assert (closing[0], int.from_bytes(closing[2:4])) == (0x80 | Opcode.CLOSE, code)


async def test_a_server_that_stops_says_that_it_is_going_away():
    async with AsyncExitStack() as stack:
        async with serve() as server:
            wire = await stack.enter_async_context(dial(server))
            await wire.log_in()
        assert await wire.refusal() == "shutdown"
        with pytest.raises(ConnectionClosed, match="received 1001"):
            await wire.websocket.recv()


async def test_windows_way_of_accepting_listens_on_after_a_client_resets_too_soon(monkeypatch):
    loop = asyncio.get_running_loop()
    failures, accept = [OSError(22, "The specified network name is no longer available")], loop.sock_accept

    async def accept_as_windows_does(listening):
        if failures:
            raise failures.pop()
        return await accept(listening)

    monkeypatch.setattr(binding, "ACCEPTS_BY_HAND", True)
    monkeypatch.setattr(loop, "sock_accept", accept_as_windows_does)
    async with serve() as server, dial(server) as wire:
        assert (bool(await wire.challenge()), failures) == (True, [])
    with pytest.raises(ConnectionRefusedError):
        await asyncio.open_connection("127.0.0.1", server.port)


async def test_a_static_file_is_cached_only_under_its_own_version():
    async with serve() as server:
        link = re.search(r"/static/style.css\?v=\w+", (await get(server, "/"))[1].decode())[0]
        kept = [(await fetch(server, each))[0].getheader("Cache-Control") for each in (link, f"{link}0")]
        assert kept == ["max-age=31536000, immutable", "no-store"]
