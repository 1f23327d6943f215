"""Nobody can keep two players apart by spoiling the matches that the queue offers."""

import pytest

from deadheat_protocol.wire import messages
from deadheat_server.features.queue import spoilers
from tests.rigs.spoilers import KINDS, QUEUE, time_to_meet
from tests.rigs.town import Town


@pytest.mark.parametrize(("new_keys", "addresses"), [(False, "own"), (True, "own"), (True, "new")])
@pytest.mark.parametrize(("seed", "head_start_ms"), [(104, 0), (129, 3000), (122, 15_000), (103, 30_000)])
def test_two_honest_players_meet_within_15_seconds_in_a_queue_full_of_spoilers(
    seed, head_start_ms, new_keys, addresses
):
    assert time_to_meet(seed, KINDS * 2, head_start_ms=head_start_ms, new_keys=new_keys, addresses=addresses) <= 15_000


@pytest.mark.parametrize(("seed", "addresses"), [(76, "own"), (96, "own"), (5, "new"), (95, "new")])
def test_nor_can_spoilers_keep_them_in_empty_seats_by_turns(seed, addresses):
    head_start_ms = (0, 3000, 15_000, 30_000)[seed % 4]
    assert time_to_meet(seed, KINDS * 2, head_start_ms=head_start_ms, new_keys=True, addresses=addresses) <= 15_000


@pytest.mark.parametrize("addresses", ["shared", "new"])
@pytest.mark.parametrize("kind", KINDS)
def test_nor_can_spoilers_hide_behind_new_keys_and_addresses(kind, addresses):
    assert time_to_meet(1, [kind] * 3, head_start_ms=5000, new_keys=True, addresses=addresses) <= 15_000


def decline(town, spoiler, other):
    """Spoil one offer, and return how long it took to come."""
    since_ms = town.world.now_ms
    town.offered(spoiler, other)
    waited_ms = town.world.now_ms - since_ms
    spoiler.ask(messages.Cancel())
    town.run(200)
    return waited_ms


def test_one_decline_costs_nothing():
    town = Town()
    ann, bob = town.arrive(), town.arrive()
    decline(town, ann, bob)
    ann.ask(QUEUE)
    town.until(lambda: ann.status.offer and bob.status.offer, 250)
    assert ann.notices() == []


def test_spoiler_waits_longer_each_time_is_told_and_is_forgiven_at_last(monkeypatch):
    monkeypatch.setattr(spoilers, "FORGIVEN_MS", 130_000)
    monkeypatch.setattr(spoilers, "ADDRESS_FORGIVEN_MS", 100_000)
    town = Town()
    ann, bob = town.arrive(), town.arrive()
    assert [round(decline(town, ann, bob) / 1000) for _ in range(5)] == [0, 0, 12, 30, 60]
    ann = town.arrive(identity=ann.identity)
    ann.ask(QUEUE)
    town.run(200)
    assert 119_000 < ann.status.queue_wait_ms < 120_000
    assert "starts in 120 s" in ann.session.notices[-1].text
    for person in (ann, bob):
        person.ask(messages.Cancel())
    town.run(130_000)
    assert max(decline(town, ann, bob) for _ in range(2)) < 500


def test_match_played_out_makes_up_for_a_decline():
    town = Town(match_seconds=1)
    ann, bob = town.arrive(), town.arrive()
    for _ in range(3):
        assert decline(town, ann, bob) < 500
        town.played(*town.duel(ann, bob))
    assert ann.notices() == []


def test_one_who_takes_long_to_accept_keeps_their_place_if_the_other_is_given_away():
    town = Town()
    ann, slow, bob, silent = (town.arrive() for _ in range(4))
    town.offered(ann, slow)
    town.offered(bob, silent)
    for person in (ann, bob):
        person.ask(messages.Accept())
    town.until(lambda: ann.status.seat and bob.status.seat, 6000)
    assert ann.status.seat.match == bob.status.seat.match
    slow.ask(messages.Accept())
    town.run(200)
    assert (slow.status.queued, slow.status.queue_wait_ms, slow.notices()) == (("breakpoint",), 0, ["declined"])
