"""A crowd behind one address works by default, and a seat that was given can always be taken."""

from contextlib import AsyncExitStack

import pytest

from deadheat_protocol.wire import messages
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from deadheat_server import Settings
from deadheat_server.gateway.admission import Admission
from sim.computer import Hardware, make_identity
from tests.rigs.sockets import dial, seats, serve
from tests.rigs.town import Person, Town

VENUE = "203.0.113.5"
PROXIED = {"trusted_proxy": ("127.0.0.1/32",)}
FROM_VENUE = {"additional_headers": {"X-Forwarded-For": VENUE}}


def test_the_largest_tournaments_entrants_can_all_connect_and_log_in_at_once_from_one_address():
    admission, town = Admission(Settings()), Town(public_url="wss://server.test")
    assert len([admission.admit(VENUE, 0) for _ in range(2 * 256)]) == 512
    town.run(500)
    hardware = Hardware(address=VENUE)
    guests = [Person(town.world, town.host, make_identity(town.world, "guest"), hardware) for _ in range(256)]
    town.run(1000)
    assert {guest.session.you is not None for guest in guests} == {True}


@pytest.mark.parametrize(("limit", "code"), [("max_address_connections", "rate"), ("max_connections", "full")])
async def test_a_seat_can_be_taken_beyond_any_limit_on_connections_but_nothing_else_can(limit, code):
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(serve(**{limit: 2}, **PROXIED))

        async def connect():
            return await stack.enter_async_context(dial(server, **FROM_VENUE))

        given = await seats(await connect(), await connect())
        wires = [await connect() for _ in given]
        for wire, seat in zip(wires, given, strict=True):
            await wire.send(messages.Claim(PROTOCOL_VERSION, seat.match, seat.token))
        assert {(await wire.next(messages.Begin)).seat for wire in wires} == {0, 1}
        for greeting, refusal in (
            (messages.Hello(PROTOCOL_VERSION), code),
            (messages.Claim(PROTOCOL_VERSION, given[0].match, b"not a token"), "bad_token"),
        ):
            stranger = await connect()
            await stranger.send(greeting)
            assert await stranger.refusal() == refusal
