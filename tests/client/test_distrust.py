"""Whatever a server sends, the client ends in a message and not in a crash."""

from random import Random

import pytest
from msgspec import inspect
from msgspec.structs import astuple, replace
from websockets.asyncio.server import serve

from deadheat_client.address import Address
from deadheat_client.net.headless import play_as_bot
from deadheat_client.session.match import node_address
from deadheat_client.session.prediction import MOST_MOVES
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats import codec
from deadheat_protocol.wire import messages
from tests.rigs.fuzz import CASES, damaged, value_of
from tests.rigs.sockets import new_identity
from tests.rigs.town import Town

KINDS = [inspect.type_info(kind) for kind in messages.FROM_SERVER.values()]


def test_tampered_messages_end_in_a_printable_message():
    failures = set()
    for seed in range(CASES // 30):
        random, town = Random(seed), Town(seed, match_seconds=3)
        ann, _ = town.duel(game=random.choice([*CATALOG]))
        match, received = ann.match, ann.session.received

        def tampered(line, data, now_ms, random=random, received=received):
            if random.random() < 0.05:
                data = random.choice([damaged(data, random), codec.pack(value_of(random.choice(KINDS), random))])
            received(line, data, now_ms)

        ann.session.received = tampered
        ann.play_as_bot()
        try:
            town.run(7000)
        except DeadHeatError as error:
            failures.add(str(error))
        failures.add(match.failure or "")
    assert len(failures) > 5
    assert all(failure.isprintable() for failure in failures)


@pytest.mark.parametrize(
    "lie",
    [
        lambda state: replace(state, round=replace(state.round, end_ms=-(2**60))),
        lambda state: replace(state, boosts=((50_000, 2), (-(2**60), 3))),
        lambda state: replace(state, path=()),
        lambda state: replace(state, seats=()),
    ],
    ids=["endless rounds", "endless bounces later on", "no dot", "no seats"],
)
def test_state_that_would_hang_or_break_the_rules_is_refused(lie):
    town = Town(match_seconds=0)
    ann, _ = town.duel()
    town.at(ann, 2000)
    sealed = ann.match.timeline.sealed
    snapshot = messages.Snapshot(2000, sealed.at_ms, [*astuple(lie(sealed.state))], False, (None, None))
    ann.session.received(ann.match.dialler.line, codec.pack(snapshot), ann.local_ms)
    assert "makes no sense" in ann.match.failure


def test_server_cannot_pile_up_moves_without_end():
    town = Town()
    ann, _ = town.duel()
    for number in range(MOST_MOVES + 2):
        moved = messages.Moved(9000, 1 - ann.match.begin.seat, number, [0, 0, 0])
        ann.session.received(ann.match.dialler.line, codec.pack(moved), ann.local_ms)
    assert "makes no sense" in ann.match.failure


def test_snapshot_that_differs_wins_and_is_counted():
    town = Town()
    ann, _ = town.duel(game="groove")
    town.at(ann, 2000)
    timeline = ann.match.timeline
    timeline.overrule(timeline.rules.start(replace(timeline.setup, seed=timeline.setup.seed + 1)))
    town.at(ann, 4000)
    truth = town.host.node.matches[ann.match.id].timeline
    assert ann.match.desyncs == 1
    assert timeline.at(4000).state == truth.at(4000).state


@pytest.mark.parametrize("match_id", ["../../key", "a/b", "", "a\n", "A" * 5])
def test_match_id_that_could_choose_a_path_is_malformed(match_id):
    with pytest.raises(DeadHeatError):
        messages.decode(codec.pack(messages.Status(seat=messages.Seat(match_id, b"", None))), messages.FROM_SERVER)


def test_secure_lobby_cannot_send_a_seat_token_in_the_clear():
    with pytest.raises(DeadHeatError):
        node_address("ws://node.test", Address("play.test", 443, secure=True))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (b"\xc1", "makes no sense"),
        (bytes(300_000), "too large"),
        (codec.pack(messages.Nonce(b"short")), "makes no sense"),
        (codec.pack(messages.Error("banned", "\x1b]0;gone\x07\nGo away", closing=True)), "Go away"),
    ],
    ids=["garbage", "oversized", "short nonce", "control codes"],
)
async def test_hostile_server_on_a_real_socket_ends_in_one_line(reply, expected):
    async def answer(websocket):
        await websocket.recv()
        await websocket.send(reply)
        await websocket.wait_closed()

    async with serve(answer, "127.0.0.1", 0) as server:
        with pytest.raises(DeadHeatError, match=expected) as failure:
            await play_as_bot(Address("127.0.0.1", server.sockets[0].getsockname()[1]), new_identity(), "groove")
    assert str(failure.value).isprintable()
