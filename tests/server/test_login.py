"""Nobody takes another's identity or seat. Each test is against a real server."""

import os

import pytest
from msgspec.structs import replace

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from tests.rigs.sockets import dial, new_identity, seats, serve


async def test_replayed_log_in_is_refused_and_displaces_nobody():
    async with serve() as server, dial(server) as victim, dial(server) as thief:
        login = new_identity().login(await victim.challenge(), "127.0.0.1", CATALOG)
        await victim.send(login)
        await victim.next(messages.Welcome)
        await thief.challenge()
        await thief.send(login)
        assert await thief.refusal() == "bad_signature"
        await victim.send(messages.Queue(("groove",)))
        await victim.next(messages.Status, lambda status: status.queued)


async def test_log_in_with_anothers_key_is_refused():
    async with serve() as server, dial(server) as thief:
        login = new_identity().login(await thief.challenge(), "127.0.0.1", CATALOG)
        await thief.send(replace(login, key=new_identity().key.public_key().public_bytes_raw()))
        assert await thief.refusal() == "bad_signature"


@pytest.mark.parametrize(("claimed_host", "code"), [("evil.test", "wrong_host"), ("play.test", "bad_signature")])
async def test_log_in_passed_on_by_another_server_is_refused(claimed_host, code):
    async with serve(public_url="wss://play.test") as server, dial(server) as evil, dial(server) as honest:
        passed_on = new_identity().login(await evil.challenge(), "evil.test", CATALOG)
        await evil.send(replace(passed_on, host=claimed_host))
        assert await evil.refusal() == code
        assert isinstance(await honest.log_in(host="play.test"), messages.Welcome)


async def test_guessed_seat_is_refused_and_the_real_ones_still_work():
    async with serve() as server, dial(server) as ann, dial(server) as bob:
        granted = await seats(ann, bob)
        match, token = granted[0].match, granted[0].token
        assert len(token) >= 16
        for guess in (b"", token[:-1], token + b"\0", os.urandom(16)):
            async with dial(server) as thief:
                await thief.send(messages.Claim(PROTOCOL_VERSION, match, guess))
                assert await thief.refusal() == "bad_token"
        async with dial(server) as one, dial(server) as other:
            for wire, seat in zip((one, other), granted, strict=True):
                await wire.send(messages.Claim(PROTOCOL_VERSION, match, seat.token))
            assert {(await wire.next(messages.Begin)).seat for wire in (one, other)} == {0, 1}


async def test_nothing_can_be_asked_before_logging_in():
    async with serve() as server, dial(server) as wire:
        await wire.challenge()
        await wire.send(messages.Queue(("groove",)))
        assert await wire.refusal() == "unexpected"


@pytest.mark.parametrize("name", ["", "x" * 21, "a\x1b[31m", "\u202eevil"])
async def test_name_that_breaks_the_rules_is_refused(name):
    async with serve() as server, dial(server) as wire:
        assert (await wire.log_in(new_identity(name))).code == "bad_name"


@pytest.mark.parametrize(("version", "advice"), [(0, "update your client"), (99, "update the server")])
async def test_client_of_another_protocol_version_is_told_who_must_update(version, advice):
    async with serve() as server, dial(server) as wire:
        await wire.send(messages.Hello(version))
        error = await wire.next(messages.Error)
        assert error.code == "version"
        assert advice in error.text


async def test_unknown_fields_and_messages_from_a_newer_client_do_no_harm():
    async with serve() as server, dial(server) as wire:
        await wire.log_in()
        await wire.send(["teleport", 1])
        assert (await wire.next(messages.Error)).code == "unknown_message"
        await wire.send(["queue", ["groove"], "a later field"])
        await wire.next(messages.Status, lambda status: status.queued)


@pytest.mark.parametrize("host", ["other.example", "OTHER.example.", "8.8.8.8", "2001:4860:4860::8888"])
async def test_server_with_no_public_url_refuses_a_log_in_that_was_signed_for_a_public_host(host):
    async with serve() as server, dial(server) as wire:
        refusal = await wire.log_in(host=host)
    assert (refusal.code, refusal.closing, "--public-url" in refusal.text) == ("wrong_host", True, True)


@pytest.mark.parametrize("host", ["localhost", "192.168.1.20", "laptop", "laptop.local", "::1"])
async def test_server_with_no_public_url_takes_a_log_in_made_on_its_lan(host):
    async with serve() as server, dial(server) as wire:
        assert isinstance(await wire.log_in(host=host), messages.Welcome)
