"""Two lobbies and several nodes in the simulator. `python -m sim --cluster` plays any number of evenings."""

import pytest

from deadheat_client.net.link import LINKS
from deadheat_protocol.text.results import rating_status
from deadheat_protocol.wire import messages
from deadheat_server.features.queue.feature import QueueFeature
from sim.cluster import Cluster
from sim.cluster_trial import Evening, Mishap, some_evening, violations
from sim.computer import Hardware, make_identity
from sim.planted_faults import FAULTS, planted
from sim.world import World
from tests.rigs.town import Person

LEADER, FIRST_NODE = 0, 2


@pytest.mark.parametrize("seed", range(8))
def test_whatever_fails_no_result_is_lost_or_belied_and_all_is_idle_at_the_end(seed):
    assert violations(some_evening(seed)) == []


def on_every_node(kind, at_ms, for_ms):
    return tuple(Mishap(kind, FIRST_NODE + node, at_ms, for_ms) for node in range(3))


FOUND_BY = {
    "silence-means-lost": (Evening(1, on_every_node("reports fail", 2000, 7000), None, 8), "rated"),
    "every-lobby-leads": (Evening(1, (Mishap("kill", LEADER, 1000, 15_000),)), "no tournament with that code"),
    "versions-unheeded": (Evening(1, flaw="lacks the rules"), "rules that it lacks"),
    "no-node-rests": (Evening(1, flaw="unreachable"), "not rested"),
    "unguarded-tick": (Evening(1, on_every_node("reports fail", 6000, 4000)), "never"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_simulator_finds_each_planted_fault(fault, monkeypatch):
    evening, finding = FOUND_BY[fault]
    monkeypatch.setattr("sim.cluster_trial.RECOVERY_MS", 60_000)
    assert violations(evening) == []
    with planted(fault):
        assert finding in "; ".join(violations(evening))


class Two:
    """Two people on a cluster with two nodes."""

    def __init__(self, match_seconds=30):
        self.world = World(1)
        self.cluster = Cluster(self.world, match_seconds)
        self.cluster.add_node()
        self.cluster.add_node()
        self.world.run(1500)
        hardware = Hardware(LINKS["broadband"])
        self.people = [Person(self.world, self.cluster, make_identity(self.world, name), hardware) for name in "ab"]
        self.until(lambda person: person.session.phase == "online")

    def until(self, condition, limit_ms=20_000):
        self.world.run_until(lambda: all(map(condition, self.people)), limit_ms)

    def accept(self, limit_ms=20_000):
        """Take the next offer, and return the seat."""
        self.until(lambda person: person.status.offer, limit_ms)
        for person in self.people:
            person.ask(messages.Accept())
        self.until(lambda person: person.status.seat and not person.status.offer)
        return self.people[0].status.seat

    def duel(self):
        for person in self.people:
            person.ask(messages.Queue(("pendulum",)))
        return self.accept()

    def begun(self, seat):
        self.until(lambda person: person.match.id == seat.match and person.match.phase == "live")


def test_players_of_a_dead_node_are_offered_the_same_match_on_another():
    two = Two()
    first = two.duel()
    two.begun(first)
    two.cluster.nodes[0].kill()
    second = two.accept(limit_ms=6000)
    two.begun(second)
    assert (first.node, second.node) == ("ws://node0.test", "ws://node1.test")
    assert (two.people[0].match.begin.game, two.people[0].match.begin.rated) == ("pendulum", True)
    assert two.cluster.said_not_to_count == two.cluster.store.discounted == {first.match}


def test_result_on_a_node_that_is_cut_off_waits_to_be_recorded_and_is_then_said_not_to_count():
    two = Two()
    two.begun(two.duel())
    two.world.run(4000)
    two.cluster.nodes[0].cut_off = True
    two.people[0].tell(two.people[0].match.leave)
    two.until(lambda person: person.match.ended)
    matches = [person.match for person in two.people]
    assert {rating_status(match.ended.result) for match in matches} == {"waiting to be recorded"}
    two.world.run_until(lambda: all(match.discounted for match in matches), 20_000)
    assert two.cluster.store.discounted == {matches[0].id}


def test_players_who_cannot_reach_a_node_keep_their_place_and_play_on_another():
    two = Two()
    two.cluster.nodes[0].dialable = False
    assert two.duel().node == "ws://node0.test"
    second = two.accept(limit_ms=6000)
    two.begun(second)
    assert second.node == "ws://node1.test"


def test_within_ten_seconds_of_the_lobbys_death_a_player_is_in_the_standbys_queue():
    two = Two()
    two.people[0].ask(messages.Queue(("pendulum",)))
    two.world.run(500)
    leader, standby = two.cluster.lobbies
    leader.kill()
    two.world.run_until(
        lambda: standby.router.lobby and standby.router.lobby.feature(QueueFeature).duels.queue.tickets, 10_000
    )


def test_lobby_that_wakes_from_a_pause_orders_nothing_and_sends_its_players_to_the_new_one():
    two = Two()
    paused, standby = two.cluster.lobbies
    for person in two.people:
        person.ask(messages.Queue(("pendulum",)))
    two.until(lambda person: person.status.offer)
    paused.stall(7000)
    for person in two.people:
        person.ask(messages.Accept())
    two.world.run(9000)
    assert (paused.router.lobby, len(standby.router.lobby.connected)) == (None, 2)
    assert not any(node.router.node.matches for node in two.cluster.nodes)


def test_lobby_keeps_the_lease_and_its_queue_through_an_outage_of_redis():
    two = Two()
    two.people[0].ask(messages.Queue(("pendulum",)))
    leader = two.cluster.leader
    lobby = leader.router.lobby
    two.cluster.store.away = True
    two.world.run(20_000)
    two.cluster.store.away = False
    two.world.run(5000)
    assert (leader.router.lobby, len(lobby.feature(QueueFeature).duels.queue.tickets)) == (lobby, 1)
