"""The limits on real sockets, WebSocket and HTTP alike."""

import asyncio
import gc
import socket
import weakref
from contextlib import AsyncExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats import codec
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from deadheat_server.clock import now_ms
from deadheat_server.config.settings import Settings
from deadheat_server.core.effects import Send
from deadheat_server.gateway import inbox, listener
from deadheat_server.gateway.admission import Admission
from deadheat_server.gateway.framing import OpenProtocol
from tests.rigs.sockets import UPGRADE, dial, eventually, get, http, seats, serve

PROXIED = {"trusted_proxy": ("127.0.0.1/32",)}


def forwarded(address):
    return {"additional_headers": {"X-Forwarded-For": address}}


async def refused_with(server, **options):
    with pytest.raises(InvalidStatus) as refusal:
        await AsyncExitStack().enter_async_context(dial(server, **options))
    return refusal.value.response.status_code


async def test_message_of_4_kb_is_read_and_one_byte_more_is_refused():
    async with serve() as server, dial(server) as fits, dial(server) as too_large:
        padding = 4096 - len(codec.pack(["hello", PROTOCOL_VERSION, bytes(1000)])) + 1000
        await fits.send(["hello", PROTOCOL_VERSION, bytes(padding)])
        await fits.next(messages.Nonce)
        await too_large.send(["hello", PROTOCOL_VERSION, bytes(padding + 1)])
        assert await too_large.refusal() == "too_large"


async def test_message_in_fragments_is_put_together():
    async with serve() as server, dial(server) as wire:
        await wire.websocket.send([bytes([byte]) for byte in codec.pack(messages.Hello(PROTOCOL_VERSION))])
        assert (await wire.next(messages.Nonce)).nonce


@pytest.mark.parametrize("data", ["text", b"", b"\xc1", b"\x91" * 2000, b"\xdd\xff\xff\xff\xff", b"\x91\xd4\x01\x00"])
async def test_malformed_message_is_refused(data):
    async with serve() as server, dial(server) as wire:
        await wire.websocket.send(data)
        assert await wire.refusal() == "malformed"


async def test_busy_server_judges_a_held_move_by_its_arrival(monkeypatch):
    async with serve() as server, dial(server) as ann, dial(server) as bob, dial(server) as one, dial(server) as other:
        for wire, seat in zip((one, other), await seats(ann, bob), strict=True):
            await wire.send(messages.Claim(PROTOCOL_VERSION, seat.match, seat.token))
        await one.next(messages.Snapshot, lambda snapshot: snapshot.now_ms > 0)
        (match,) = server._router.node.matches.values()
        monkeypatch.setattr(inbox, "BUSY", 0)
        monkeypatch.setattr(inbox, "now_ms", lambda: arrival_ms)
        arrival_ms = now_ms()
        await one.send(messages.Play(1, arrival_ms - match.origin_ms + 7, [1, 1, 0]))
        await one.send(messages.Leave())
        one.websocket.transport.close()
        assert (await other.next(messages.Moved)).number == 1
        await other.next(messages.Stopped)
        assert [move.late_ms for move in match.recorder._moves.read()] == [-7]


async def test_movers_answer_comes_with_the_next_snapshot_and_before_it():
    async with serve() as server, dial(server) as ann, dial(server) as bob, dial(server) as one, dial(server) as other:
        for wire, seat in zip((one, other), await seats(ann, bob), strict=True):
            await wire.send(messages.Claim(PROTOCOL_VERSION, seat.match, seat.token))
        stamp = (await one.next(messages.Snapshot, lambda snapshot: snapshot.now_ms > 0)).now_ms
        await one.send(messages.Play(1, stamp, [1, 1, 0]))
        first = await one.next(messages.Moved | messages.Snapshot, lambda m: getattr(m, "sealed_ms", stamp) >= stamp)
        assert first == await other.next(messages.Moved)


async def test_no_compression_and_no_nagle():
    async with serve() as server, dial(server, compression="deflate") as wire:
        assert wire.websocket.protocol.extensions == []
        (connection,) = server._gateway.connections
        assert connection.transport.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.parametrize("kind", ["messages", "pings"])
async def test_flood_is_closed_and_others_are_served(kind):
    async with serve() as server, dial(server) as flooder, dial(server) as other:
        await flooder.log_in()
        with suppress(ConnectionClosed):
            for _ in range(3000):
                await (flooder.send(messages.Pong(0)) if kind == "messages" else flooder.websocket.ping())
        assert await flooder.refusal() == "flood"
        assert isinstance(await other.log_in(), messages.Welcome)


async def test_five_seconds_to_send_a_request_and_to_log_in():
    async with serve() as server, dial(server) as silent, dial(server) as stuck, dial(server) as prompt:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(b"GET / HTTP/1.1\r\n")
        await prompt.log_in()
        await stuck.challenge()
        assert [await silent.refusal(), await stuck.refusal()] == ["timeout", "timeout"]
        with suppress(ConnectionError):
            assert await reader.read() == b""
        writer.close()
        await prompt.send(messages.Queue(("groove",)))
        await prompt.next(messages.Status, lambda status: status.queued)


async def test_spectator_who_stops_reading_is_dropped_with_little_held_for_it():
    async with serve() as server, dial(server) as ann, dial(server) as bob, dial(server) as watcher:
        match_id = (await seats(ann, bob))[0].match
        await watcher.send(messages.Watch(PROTOCOL_VERSION, match_id))
        await watcher.next(messages.Ping)
        watcher.websocket.transport.pause_reading()
        match = server._router.node.matches[match_id]
        connection = server._gateway._by_id[next(iter(match.spectators))]
        held = []
        while not connection.transport.is_closing():
            held.append(connection.transport.get_write_buffer_size())
            server._gateway.carry_out([Send(match.audience, messages.Error("padding", "x" * 10_000))])
            assert len(held) < 5000
        assert 200_000 < max(held) <= 256 * 1024
        await eventually(lambda: not match.spectators)
        watcher.websocket.transport.abort()


@pytest.mark.parametrize("sent", [b"", UPGRADE[:30], UPGRADE, UPGRADE + b"\xff" * 9, b"GET / HTTP/1.1\r\n:\r\n\r\n"])
async def test_closed_connection_is_freed_without_the_garbage_collector(sent, monkeypatch):
    parsers, start = [], OpenProtocol.__init__
    monkeypatch.setattr(OpenProtocol, "__init__", lambda self: start(self) or parsers.append(weakref.ref(self)))
    async with serve() as server:
        _, writer = await asyncio.open_connection("127.0.0.1", server.port)
        gc.disable()
        try:
            await eventually(lambda: server._gateway.connections)
            first = weakref.ref(next(iter(server._gateway.connections)))
            writer.write(sent)
            writer.close()
            await eventually(lambda: first() is None and not server._gateway.connections)
            assert not any(parser() for parser in parsers)
        finally:
            gc.enable()


async def test_crowd_is_written_to_over_several_turns_in_order(monkeypatch):
    monkeypatch.setattr(listener, "WRITES_A_TURN", 1)
    async with serve() as server, dial(server) as ann, dial(server) as bob, dial(server) as eve:
        peers, news = server._gateway._by_id, messages.Error("news", "for all")
        server._gateway.carry_out([Send([*peers], news)])
        assert [bool(connection.unsent) for connection in peers.values()] == [False, True, True]
        assert [await wire.next(messages.Error) for wire in (ann, bob, eve)] == [news] * 3


async def test_connections_past_the_limit_are_refused_until_one_closes():
    async with serve(max_connections=2) as server, dial(server):
        async with dial(server):
            assert await refused_with(server) == 503
            assert await get(server, "/api/live") == (
                503,
                {"code": "full", "error": "The server is full; try again later."},
            )
        await eventually(lambda: len(server._gateway.connections) == 1)
        assert (await get(server, "/api/live"))[0] == 200


async def test_one_address_has_a_limit_and_loopback_has_none():
    async with serve(max_address_connections=1, **PROXIED) as server, dial(server, **forwarded("203.0.113.5")):
        assert await refused_with(server, **forwarded("203.0.113.5")) == 429
        assert (await get(server, "/api/live", "X-Forwarded-For: 203.0.113.5"))[0] == 429
        async with dial(server, **forwarded("203.0.113.6")), dial(server), dial(server) as wire:
            assert await wire.challenge()


async def test_forwarded_address_is_ignored_unless_the_proxy_is_trusted():
    async with serve() as server, dial(server, **forwarded("203.0.113.5")):
        assert [line.address for line in server._router.connections.values()] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("header", "address"),
    [
        ("192.0.2.66, 203.0.113.5", "203.0.113.5"),
        ("203.0.113.5, 10.0.0.7", "203.0.113.5"),
        ("203.0.113.5:4000", "203.0.113.5"),
        ("[2001:db8::1]:4000", "2001:db8::1"),
        ("::ffff:203.0.113.5", "203.0.113.5"),
        ("nonsense", "10.0.0.1"),
        ("", "10.0.0.1"),
    ],
)
def test_client_is_the_last_hop_that_is_not_a_trusted_proxy(header, address):
    assert Admission(Settings(trusted_proxy=("10.0.0.0/8",))).forwarded("10.0.0.1", header) == address


def test_websockets_from_one_address_are_60_a_second_in_bursts_of_600():
    admission = Admission(Settings())

    def admitted(now_ms):
        count = 0
        with suppress(DeadHeatError):
            while count < 1000:
                admission.release(admission.admit("203.0.113.5", now_ms))
                count += 1
        return count

    assert [admitted(0), admitted(1000), admitted(60_000)] == [600, 60, 600]


@pytest.mark.parametrize("origin", ["https://evil.test", "null", "http://127.0.0.1:1", "http://["])
async def test_web_page_from_elsewhere_cannot_open_a_websocket(origin):
    async with serve() as server:
        assert await refused_with(server, origin=origin) == 403
        async with dial(server, origin=f"http://127.0.0.1:{server.port}") as wire:
            assert await wire.challenge()


async def test_page_whose_name_was_pointed_at_the_server_cannot_either():
    async with serve() as server:
        request = b"GET / HTTP/1.1\r\nHost: evil.test\r\nOrigin: http://evil.test\r\nUpgrade: websocket\r\n\r\n"
        assert (await http(server, request))[0] == 403


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"GET /" + b"a" * 40_000 + b" HTTP/1.1\r\nHost: a\r\n\r\n", 431),
        (b"POST / HTTP/1.1\r\nHost: a\r\n\r\n", 405),
        (b"GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 5\r\n\r\nhello", 400),
        (b"GET /\n\n", 400),
        (b"\x16\x03\x01\x02\x00", 400),
    ],
    ids=["long", "post", "body", "typed", "tls"],
)
async def test_bad_request_is_refused_at_once(request_bytes, status):
    async with serve() as server:
        assert (await http(server, request_bytes))[0] == status


async def test_head_has_no_body():
    async with serve() as server:
        assert await http(server, b"HEAD /healthz HTTP/1.1\r\nHost: a\r\n\r\n") == (200, b"")


async def test_healthz_is_200_only_while_matches_are_taken():
    async with serve() as server:
        assert (await get(server, "/healthz"))[0] == 200
        server.drain()
        assert (await get(server, "/healthz"))[0] == 503


async def test_metrics_count_what_happens():
    async with serve() as server, dial(server) as ann, dial(server) as bob, dial(server) as one, dial(server) as other:
        for wire, seat in zip((one, other), await seats(ann, bob), strict=True):
            await wire.send(messages.Claim(PROTOCOL_VERSION, seat.match, seat.token))
        await one.next(messages.Snapshot, lambda snapshot: any(snapshot.trips))
        await one.send(messages.Play(1, 50_000, [1, 1, 0]))
        await one.next(messages.Void)
        text = (await get(server, "/metrics"))[1].decode()
    values = {line.split()[0]: float(line.split()[1]) for line in text.splitlines() if line.startswith("deadheat")}
    expected = {
        "connections": 4,
        "matches": 1,
        "queue_wait_seconds_count": 2,
        'void_moves_total{reason="early"}': 1,
        "outbox_size": 0,
    }
    assert {name: values[f"deadheat_{name}"] for name in expected} == expected
    assert values["deadheat_round_trip_seconds_count"] > 0
    assert values["deadheat_tick_lateness_seconds_count"] > 0
