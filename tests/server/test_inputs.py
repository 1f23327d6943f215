"""Each seat's input: the dot that follows from it, the queue's preference, and clients that have only old rules."""

import msgspec
import pytest

from deadheat_protocol import CATALOG
from deadheat_protocol.features.daily import StartTry
from deadheat_protocol.features.inputs import PlaysWith
from deadheat_protocol.games.breakpoint import Breakpoint, Click
from deadheat_protocol.match.replay import differences, read_replay, recompute
from deadheat_protocol.wire.messages import Queue
from deadheat_server.features.daily.day import Opened
from deadheat_server.features.daily.feature import DailyFeature
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.features.queue.queue import Ticket
from sim.computer import Hardware, make_identity
from tests.rigs.town import Person, Town


class FirstBreakpoint(Breakpoint):
    version = 1


def arrive(town, name, plays_with, **options):
    person = town.arrive(name, **options)
    person.ask(PlaysWith(plays_with))
    town.run(200)
    return person


def arrive_with_old_rules(town):
    identity, catalog = make_identity(town.world, "old"), {"breakpoint": FirstBreakpoint()}
    person = Person(town.world, town.host, identity, Hardware(address="192.0.2.9"), catalog=catalog)
    town.until(lambda: person.session.phase == "online")
    return person


def queue(town, *people):
    for person in people:
        person.ask(Queue(("breakpoint",)))
    town.run(1000)


@pytest.mark.parametrize(("other", "options"), [("touch", {"large_dot": True}), ("keys", None)])
def test_result_names_each_input_and_any_touch_gives_all_the_large_dot(other, options):
    town = Town()
    people = town.duel(arrive(town, "ann", "mouse"), arrive(town, "bob", other))
    assert {player.input for player in people[0].match.begin.players} == {"mouse", other}
    result = msgspec.to_builtins(town.played(*people))
    assert {player["name"]: player["input"] for player in result["players"]} == {"ann": "mouse", "bob": other}
    assert result.get("options") == options
    replay = read_replay(people[0].match.ended.replay)
    assert differences(replay.result, recompute(replay, CATALOG)) == []


def test_program_has_no_input_even_if_it_claims_one():
    town = Town()
    result = town.played(*town.duel(arrive(town, "ann", "touch", bot=True), town.arrive("bob", bot=True)))
    assert not any("input" in player for player in msgspec.to_builtins(result)["players"])
    assert not result.options.large_dot


def test_queue_prefers_a_like_input_to_a_slightly_nearer_rating():
    town = Town()
    ann, bob, cat = (
        arrive(town, name, plays_with, rating=rating)
        for name, plays_with, rating in (("ann", "touch", 1500), ("bob", "mouse", 1600), ("cat", "touch", 1650))
    )
    duels = town.host.lobby.feature(QueueFeature).duels
    for person in (ann, bob, cat):
        duels.queue.add(Ticket(town.host.lobby.guests[person.identity.id], ("breakpoint",), -5000))
    ((one, other, _),) = duels.queue.pair({"breakpoint"}, {}, None, 0)
    assert {one.guest.player.name, other.guest.player.name} == {"ann", "cat"}


def test_nobody_waits_for_a_like_input():
    town = Town()
    people = arrive(town, "ann", "touch"), arrive(town, "bob", "mouse")
    queue(town, *people)
    assert all(person.status.offer for person in people)


def test_old_client_is_never_paired_with_touch_and_is_unrated_in_public():
    town = Town(public_url="wss://server.test")
    old, phone = arrive_with_old_rules(town), arrive(town, "ann", "touch")
    queue(town, old, phone)
    town.run(40_000)
    assert (old.status.offer, phone.status.offer) == (None, None)
    phone.ask(PlaysWith("mouse"))
    town.until(lambda: old.status.offer)
    assert "older Dead Heat" in old.status.offer.unrated


def test_negative_frame_age_is_never_relayed_to_an_old_client():
    town = Town()
    old, new = town.duel(arrive_with_old_rules(town), arrive(town, "ann", "mouse"))
    town.at(new, 400)
    new.tell(lambda: new.match.play(Click(1, 1, -30), 390))
    town.run(300)
    assert (old.match.begin.setup.version, old.match.timeline.move_count) == (1, 0)


def test_daily_try_has_the_large_dot_and_an_old_client_is_told_to_update():
    town = Town()
    new, old = arrive(town, "ann", "mouse"), arrive_with_old_rules(town)
    for person in (new, old):
        person.ask(StartTry("breakpoint"))
    town.begun(new)
    town.until(old.notices)
    assert (new.match.begin.setup.version, new.match.begin.setup.options.large_dot) == (2, True)
    assert (old.notices(), old.match) == (["version"], None)


def test_day_that_was_opened_before_an_update_keeps_its_rules():
    town = Town()
    person = arrive(town, "ann", "touch")
    town.host.lobby.feature(DailyFeature).days.today().apply(Opened(bytes(32)))
    person.ask(StartTry("breakpoint"))
    town.begun(person)
    assert (person.match.begin.setup.version, person.match.begin.setup.options.large_dot) == (1, False)
