"""The lobby's side of several nodes, against reports that the test writes."""

import os
from itertools import count

from msgspec.structs import replace

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.match.results import Player
from deadheat_server.cluster.mailboxes import LocalMailboxes
from deadheat_server.cluster.messages import Abort, Ending, NodeReport, NodeState, Order, Resend, Running
from deadheat_server.config.settings import Settings
from deadheat_server.core.counters import Counters
from deadheat_server.core.journal import Journal
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.placement import Placements
from deadheat_server.core.services import Services
from sim.store import MemoryStore
from tests.rigs.records import player, record

NUMBERS = count(1)


class Post(LocalMailboxes):
    """The mailboxes, the store and the requester of one `Placements`."""

    def __init__(self, **settings):
        super().__init__()
        self.sent, self.outcomes, self.now_ms = [], [], 0
        self.store, self.journal = MemoryStore(), Journal()
        services = Services(Settings(**settings), CATALOG, Counters(), self.journal, os.urandom, lambda: 0)
        self.placements = Placements(services, self)

    @property
    def orders(self):
        return [instruction for _, instruction in self.sent if isinstance(instruction, Order)]

    def send(self, node, instruction):
        self.sent.append((node, instruction))

    def finished(self, result, now_ms):
        self.outcomes.append(result)

    def called_off(self, absent, now_ms):
        self.outcomes.append(absent)

    def lost(self, now_ms):
        self.outcomes.append("lost")

    def place(self, now_ms, versions=({1}, {1})):
        ids = [f"p{len(self.orders)}{index}" for index in range(2)]
        guests = [Guest(Player(i, i, False), "", {"game": frozenset(v)}) for i, v in zip(ids, versions, strict=True)]
        return self.placements.place(guests, "game", self, now_ms, rated=True, listed=True)

    def read(self, now_ms, *reports):
        """Tick until this time, when the reports arrive."""
        changes = []
        for ms in range(self.now_ms, now_ms, 50):
            changes += self._tick(ms)
        self.reports += reports
        self.now_ms = now_ms
        return changes + self._tick(now_ms)

    def _tick(self, now_ms):
        while self.journal.next_request and not self.store.away:
            self.journal.done(self.store.carry_out(self.journal.next_request))
            self.journal.answers.popleft()(now_ms)
        return [*self.placements.follow(now_ms)]


def report(node, *orders, ended=(), whole=True, **state):
    state = replace(NodeState(f"ws://{node}", {"game": 3}, len(orders), 10), **state)
    running = tuple(Running(order.match, True, (0, 0), 0, ()) for order in orders)
    return NodeReport(node, next(NUMBERS), state, whole, orders, running, ended)


def running_match(post):
    post.read(0, report("a"))
    order = post.place(0).order
    post.read(100, report("a", order))
    return order


def stored(post, match_id):
    return post.store.record(record(player("ann"), player("bob"), match=match_id))


def test_matches_go_to_the_least_loaded_node_that_has_room():
    post = Post()
    post.read(0, report("a"), report("b"), report("draining", room_for=0))
    assert [post.place(0).node.id for _ in range(4)] == ["a", "b", "a", "b"]
    assert post.placements.capacity(0) == 16
    post.read(10, report("a", *post.orders[:3]), report("b", post.orders[3]))
    assert [post.place(10).node.id for _ in range(2)] == ["b", "b"]


def test_match_uses_the_newest_rules_that_all_its_seats_have():
    post = Post()
    post.read(0, report("a"))
    assert post.place(0, ({1, 2, 3}, {1, 2})).order.setup.version == 2


def test_node_that_lacks_the_rules_is_never_chosen_for_them():
    post = Post()
    post.read(0, report("old", versions={"game": 1}), report("other", versions={}), report("new", load=5, room_for=3))
    assert [post.place(0, ({1, 2}, {1, 2})).node.id for _ in range(3)] == ["new"] * 3
    assert post.place(0, ({2}, {2})) is None
    fallback = post.place(0, ({1, 2}, {1, 2}))
    assert (fallback.node.id, fallback.order.setup.version) == ("old", 1)


def test_refused_order_goes_to_another_node_at_once():
    post = Post()
    post.read(0, report("a"), report("b"))
    order = post.place(0).order
    post.read(50, report("a", ended=(Ending(order.match, None, refusal="it is stopping"),), room_for=0))
    assert (post.sent[-1], post.outcomes) == (("b", order), [])


def test_resting_node_and_one_on_loopback_under_a_public_lobby_are_the_last_resort():
    post = Post(public_url="ws://play.example.org")
    hidden = report("b", address="ws://127.0.0.1:7000", room_for=1)
    post.read(0, report("a", resting=True, room_for=1), hidden, report("c", load=9, room_for=1))
    assert [post.place(0).node.id for _ in range(3)] == ["c", "a", "b"]


def test_node_without_tls_is_never_chosen_by_a_lobby_that_has_it():
    post = Post(public_url="wss://play.example.org")
    post.read(0, report("a"), report("b", address="wss://play.example.org/b", room_for=1))
    assert post.place(0).node.id == "b"
    assert post.place(0) is None


def test_node_that_went_while_redis_was_away_has_time_to_come_back_with_its_outbox(monkeypatch):
    post = Post()
    order = running_match(post)
    monkeypatch.setattr(Post, "connected", False)
    assert not post.read(60_000)
    monkeypatch.undo()
    assert not post.read(75_000)
    result = stored(post, order.match)
    post.read(81_000)
    assert post.outcomes == [result]


def test_order_not_taken_in_two_seconds_is_cancelled_with_nobody_to_blame_and_stays_so():
    post = Post()
    post.read(0, report("a"))
    order = post.place(0).order
    assert not post.read(2000, report("a"))
    assert post.read(2001, report("a"))
    assert post.outcomes == [set()]
    post.read(2100, report("a", order))
    assert post.placements.seat("p00") is None
    assert post.sent[-1] == ("a", Abort(order.match))


def test_match_is_lost_when_its_node_stays_missing_but_not_when_it_blinks():
    post = Post()
    order = running_match(post)
    assert not post.read(4000, report("a", order)) + post.read(8900)
    (change,) = post.read(9500)
    assert (change.lost, change.players, post.placements.by_player) == (True, ["p00", "p01"], {})
    assert (post.outcomes, post.store.discounted) == (["lost"], {order.match})


def test_match_of_a_silent_node_counts_if_the_store_has_it():
    post = Post()
    result = stored(post, running_match(post).match)
    (change,) = post.read(6000)
    assert (change.lost, change.result, post.outcomes) == (False, result, [result])


def test_players_are_freed_but_told_nothing_while_the_store_cannot_say_what_came_of_their_match():
    post = Post()
    running_match(post)
    post.store.away = True
    assert [change.lost for change in post.read(8000) if change.players] == [False]
    assert (post.placements.by_player, post.outcomes) == ({}, [])
    post.store.away = False
    post.read(8100)
    assert post.outcomes == ["lost"]


def test_lobby_that_was_stalled_does_not_take_its_own_deafness_for_a_dead_node():
    post = Post()
    running_match(post)
    post.now_ms = 60_000
    assert not post.read(61_000)


def test_gap_in_a_nodes_reports_is_mended_by_asking_for_everything():
    post = Post()
    order = running_match(post)
    report("a", whole=False)
    post.read(500, report("a", whole=False))
    post.read(800)
    assert post.sent[-1] == ("a", Resend((order.match,)))
    assert post.place(800) is None
    post.read(900, report("a", ended=(Ending(order.match, None, (1,)),)))
    assert post.outcomes == [{"p01"}]


def test_restarted_lobby_gives_players_their_seats_from_the_reports():
    order, after = running_match(Post()), Post()
    after.read(0, report("a", order))
    seat = after.placements.seat("p01")
    assert (seat.match, seat.token, seat.node) == (order.match, order.tokens[1], "ws://a")


def test_resumed_match_is_answered_for_whether_it_runs_on_has_ended_or_is_gone():
    order, after = running_match(Post()), Post()
    result = stored(after, "ended")
    for match_id in (order.match, "ended", "gone"):
        after.placements.resume(match_id, after, 0)
    after.read(3000, report("a", order))
    after.read(6000, report("a", ended=(Ending(order.match, None),)))
    assert after.outcomes == [result, "lost", set()]


def test_no_order_goes_to_a_node_that_has_not_been_heard_of_lately():
    post = Post()
    post.read(0, report("a"))
    assert post.place(2001) is None
