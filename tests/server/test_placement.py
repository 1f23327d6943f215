"""The lobby's side of several nodes, against reports that the test writes."""

import os

from deadheat_protocol.results import Player
from deadheat_server.cluster.messages import NodeReport, Running
from deadheat_server.config.settings import Settings
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.placement import Placements


class Post:
    def __init__(self):
        self.orders, self.reports, self.called_off_by = [], None, []
        self.placements = Placements(Settings(), self, os.urandom)

    def send_order(self, node, order):
        self.orders.append((node, order))

    def take_reports(self):
        return self.reports

    def called_off(self, absent, now_ms):
        self.called_off_by.append(absent)

    def place(self, now_ms, versions=({1}, {1})):
        ids = [f"p{len(self.orders)}{index}" for index in range(2)]
        guests = [Guest(Player(i, i, False), "", {"game": frozenset(v)}) for i, v in zip(ids, versions, strict=True)]
        return self.placements.place(guests, "game", self, now_ms, rated=True, listed=True)

    def read(self, now_ms, *reports):
        self.reports = reports
        return [*self.placements.follow(now_ms)]


def report(node, *orders, room_for=10):
    return NodeReport(node, f"ws://{node}", room_for, tuple(Running(o, True, (0, 0), 0, ()) for o in orders), ())


def test_matches_go_to_the_least_loaded_node_that_has_room():
    post = Post()
    post.read(0, report("a"), report("b"), report("draining", room_for=0))
    assert [post.place(0).node for _ in range(4)] == ["a", "b", "a", "b"]
    orders = [order for _, order in post.orders]
    post.read(10, report("a", *orders[:3]), report("b", orders[3]))
    assert [post.place(10).node for _ in range(2)] == ["b", "b"]


def test_match_uses_the_newest_rules_that_all_its_seats_have():
    post = Post()
    post.read(0, report("a"))
    assert post.place(0, ({1, 2, 3}, {1, 2})).order.setup.version == 2


def test_order_not_taken_in_two_seconds_is_cancelled_with_nobody_to_blame_and_stays_so():
    post = Post()
    post.read(0, report("a"))
    order = post.place(0).order
    assert not post.read(2000, report("a"))
    assert post.read(2001, report("a"))
    assert post.called_off_by == [set()]
    post.read(2100, report("a", order))
    assert post.placements.seat("p00") is None


def test_match_is_lost_when_its_node_stays_missing_but_not_when_it_blinks():
    post = Post()
    post.read(0, report("a"))
    order = post.place(0).order
    post.read(100, report("a", order))
    assert not post.read(200) + post.read(3000) + post.read(3100, report("a", order)) + post.read(4000)
    (change,) = post.read(7000)
    assert (change.lost, change.players, post.placements.by_player) == (True, ["p00", "p01"], {})


def test_restarted_lobby_gives_players_their_seats_from_the_reports():
    before, after = Post(), Post()
    before.read(0, report("a"))
    order = before.place(0).order
    after.read(0, report("a", order))
    seat = after.placements.seat("p01")
    assert (seat.match, seat.token, seat.node) == (order.match, order.tokens[1], "ws://a")


def test_no_order_goes_to_a_node_that_has_not_been_heard_of_lately():
    post = Post()
    post.read(0, report("a"))
    assert post.place(2001) is None
