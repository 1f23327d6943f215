"""What a node does with its orders, what it allows a seat, and what its results say."""

import pytest

from deadheat_protocol.match.replay import read_replay
from deadheat_protocol.wire import messages
from deadheat_server.cluster.messages import Order
from deadheat_server.core.node.reachability import FIRST_REST_MS, Reachability
from deadheat_server.core.node.reporter import Reporter
from sim.cheats import answering_late, back_dating, making_up_pings
from tests.rigs.records import player
from tests.rigs.town import Town


class Outcomes(list):
    """A requester."""

    def finished(self, result, now_ms):
        self.append(result)

    def called_off(self, absent, now_ms):
        self.append(absent)


def place(town, *people, **options):
    lobby, outcomes = town.host.lobby, Outcomes()
    guests = [lobby.guests[person.identity.id] for person in people]
    now_ms = int(town.world.now_ms)
    placement = lobby.placements.place(guests, "breakpoint", outcomes, now_ms, rated=True, listed=True, **options)
    return placement.order.match, outcomes


def cheating(tamper):
    town = Town(match_seconds=40)
    ann, bob = town.arrive("ann"), town.arrive("bob")
    ann.tamper = tamper
    town.duel(ann, bob)
    ann.play_as_bot("hard")
    bob.play_as_bot("easy")
    town.until(lambda: town.host.records)
    by_name = {placing.name: placing for placing in town.host.records[0].result.players}
    return by_name["ann"], by_name["bob"]


def test_pong_for_a_ping_that_was_never_sent_buys_no_lateness():
    (plain, _), (made_up, honest) = cheating(back_dating()), cheating(making_up_pings())
    assert made_up.voided > made_up.moves
    assert made_up.moves <= plain.moves + 1
    assert 0 < made_up.allowed_late_ms < honest.allowed_late_ms + 15


def test_lateness_bought_by_answering_real_pings_late_shows_in_the_result():
    cheater, honest = cheating(answering_late())
    assert abs(cheater.rtt_ms - honest.rtt_ms) < 15
    assert cheater.allowed_late_ms > honest.allowed_late_ms + 200


def test_match_in_which_neither_player_moves_is_unrated_and_one_move_is_enough():
    town = Town(match_seconds=2)
    idle = town.ended(*town.duel())
    assert (idle.end, idle.rated) == ("finished", False)
    mover, other = town.duel()
    town.played(mover)
    assert town.ended(mover, other).rated


def test_result_marks_who_left_and_not_who_disconnected_after_the_end():
    town = Town(match_seconds=4)
    people = town.room(3)
    for person in people:
        person.ask(messages.Ready(True))
    town.begun(*people)
    town.at(people[0], 1000)
    people[0].leave()
    town.at(people[1], 4100)
    people[1].leave()
    result = town.ended(people[2])
    assert {placing.name: placing.left for placing in result.players} == {"p0": True, "p1": False, "p2": False}


def test_one_seat_has_the_seed_and_limit_asked_for_and_is_never_listed_rated_or_watched():
    town = Town()
    ann = town.arrive()
    match_id, outcomes = place(town, ann, daily="2000-01-01", seed=77, limit_ms=2000)
    town.begun(ann)
    during = town.spectator(match_id)
    town.run(1000)
    assert not town.host.lobby.placements.live().matches
    assert town.host.lobby.placements.live_match(match_id) is None
    result = town.played(ann)
    after = town.spectator(match_id)
    town.run(1000)
    (record,) = town.host.records
    assert (result.seed, result.daily, result.rated, record.listed) == (77, "2000-01-01", False, False)
    assert (read_replay(record.replay).setup.limit_ms, outcomes) == (2000, [result])
    assert [spectator.match.begin or spectator.match.ended for spectator in (during, after)] == [None, None]


def test_one_seat_that_pulls_its_cable_forfeits():
    town = Town(match_seconds=0)
    ann = town.arrive()
    _, outcomes = place(town, ann)
    town.begun(ann)
    ann.kill()
    town.until(lambda: outcomes)
    assert outcomes[0].end != "aborted"


def test_match_unlisted_in_its_countdown_is_neither_live_nor_listed_afterwards():
    town = Town(match_seconds=2)
    people = town.arrive(), town.arrive()
    match_id, _ = place(town, *people, tournament="KRMX")
    town.begun(*people)
    town.run(200)
    placements = town.host.lobby.placements
    assert placements.live().matches
    placements.unlist(match_id)
    assert not placements.live().matches
    assert (town.ended(*people).tournament, town.host.records[0].listed) == ("KRMX", False)


@pytest.mark.parametrize("begun", [False, True])
def test_aborted_match_blames_nobody(begun):
    town = Town()
    people = town.arrive(), town.arrive()
    match_id, outcomes = place(town, *people)
    if begun:
        town.begun(*people)
    town.host.lobby.placements.abort(match_id)
    town.until(lambda: outcomes, 2000)
    assert outcomes[0].end == "aborted" if begun else outcomes == [set()]


def test_fault_elsewhere_in_the_tick_does_not_lose_a_finished_result(monkeypatch):
    town, faults = Town(match_seconds=1), []
    ann, bob = town.duel()
    town.host.fault = faults.append
    monkeypatch.setattr(Reporter, "due_ms", property(lambda _: 0, lambda *_: None), raising=False)
    monkeypatch.setattr(Reporter, "publish", lambda *_: 1 / 0)
    town.until(lambda: ann.match.ended and bob.match.ended, 10_000)
    assert (len(town.host.records), town.host.node.matches, type(faults[0])) == (1, {}, ZeroDivisionError)


def order_for(*names):
    return Order("m", "breakpoint", None, tuple(map(player, names)), (), rated=True, listed=True)


def test_node_that_nobody_has_ever_reached_takes_the_blame_and_rests_longer_each_time():
    node = Reachability()
    assert node.takes_blame(order_for("ann", "bob"), 0, 5000)
    assert (node.state, node.resting(4999 + FIRST_REST_MS), node.resting(5000 + FIRST_REST_MS)) == ("unreached", 1, 0)
    assert node.takes_blame(order_for("ann", "bob"), 95_000, 100_000)
    assert node.resting(99_999 + 2 * FIRST_REST_MS)
    node.arrived(101_000)
    assert (node.state, node.resting(101_000)) == ("reached", False)


def test_two_who_never_come_cannot_make_a_working_node_look_unreachable():
    node = Reachability()
    node.arrived(1000)
    assert not node.takes_blame(order_for("ann", "bob"), 0, 5000)
    assert [node.takes_blame(order_for("ann", "bob"), ms, ms + 5000) for ms in (10_000, 20_000)] == [True, False]
    assert node.state == "reached"
    assert node.takes_blame(order_for("cat", "dan"), 30_000, 35_000)
    assert node.state == "unreached"
