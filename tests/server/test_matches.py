"""A running match: late moves, spectators, the server's own stalls and faults."""

from random import Random

import pytest
from msgspec.structs import replace

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.match.pointers import position_at
from deadheat_protocol.match.replay import read_replay, rerun
from deadheat_protocol.timing import REWIND_MS, SETTLE_MS
from deadheat_protocol.wire import messages
from deadheat_server.core.node.recorder import VOIDS_KEPT
from tests.rigs.town import Town


def bot_duel(town, game="groove", **hardware):
    people = town.duel(town.arrive("ann", **hardware), town.arrive("bob"), game=game)
    return [person.play_as_bot("hard", seed) for seed, person in enumerate(people)]


def finish(town, person):
    seat = person.match.begin.seat
    town.until(lambda: person.pilot.results)
    return person.pilot.results[0], person.pilot.results[0].players[seat]


def test_client_that_claims_lag_on_every_move_runs_out_of_budget():
    town = Town(match_seconds=30)
    ann, _ = bot_duel(town)
    ann.tamper = lambda m: replace(m, stamp=m.stamp - 200) if isinstance(m, messages.Play) else m
    _, placing = finish(town, ann)
    assert 0 < placing.moves < placing.voided / 4
    assert len(read_replay(town.host.records[0].replay).voids) == placing.voided


def test_dialling_again_does_not_refill_the_budget():
    town = Town(match_seconds=30)
    ann, _ = bot_duel(town)
    ann.tamper = lambda m: replace(m, stamp=m.stamp - 200) if isinstance(m, messages.Play) else m
    for at_ms in range(8000, 28_000, 4000):
        town.at(ann, at_ms)
        ann.reset_connections()
    assert finish(town, ann)[1].moves <= 10


@pytest.mark.parametrize("game", CATALOG)
@pytest.mark.parametrize("link", ["lan", "broadband"])
def test_honest_computer_at_20_frames_a_second_has_no_void_move(game, link):
    town = Town(match_seconds=0)
    ann, _ = bot_duel(town, game, link=link, frame_rate=20)
    _, placing = finish(town, ann)
    assert placing.moves >= 10
    assert placing.voided == 0


@pytest.mark.parametrize("clock_stops", [True, False])
@pytest.mark.parametrize("asleep_ms", [300, 1000, 4000])
def test_clock_syncs_again_after_a_sleep(asleep_ms, clock_stops):
    town = Town(match_seconds=30)
    ann, _ = bot_duel(town)
    match = ann.match
    town.at(ann, 5000)
    ann.sleep(asleep_ms, clock_stops=clock_stops)
    town.at(ann, 13_000)
    assert abs(match.time(ann.local_ms) - 13_000) <= 10
    voids = match.voids
    finish(town, ann)
    assert (match.voids, match.desyncs) == (voids, 0)


def test_moves_beyond_the_rate_are_void_and_a_flood_is_closed():
    town = Town()
    ann, bob = town.duel(game="pendulum")
    action = CATALOG["pendulum"].action_type()
    town.at(ann, 1000)
    ann.tell(lambda: [ann.match.press(action, ann.local_ms) for _ in range(150)])
    town.run(200)
    assert 25 <= ann.match.voids <= 31
    assert ann.match.last_void[1] == "rate"
    ann.tell(lambda: [ann.match.press(action, ann.local_ms) for _ in range(500)])
    town.run(400)
    assert ann.match.failure == "Too many messages."
    assert bob.match.phase == "live"


def test_moves_stamped_after_the_end_are_dropped_uncounted():
    town = Town()
    ann, bob = town.duel(game="pendulum")
    for at_ms in (9900, 10_100):
        town.at(ann, at_ms)
        ann.tell(lambda: ann.match.press(CATALOG["pendulum"].action_type(), ann.local_ms))
    town.ended(ann, bob)
    assert (ann.placing.moves, ann.placing.voided) == (1, 0)


@pytest.mark.parametrize("seed", range(4))
def test_short_stall_of_the_server_costs_the_players_nothing(seed):
    scores = []
    for stall_ms in (0, 450):
        town = Town(seed, match_seconds=20)
        ann, _ = bot_duel(town, link="far")
        for at_ms in range(2000, 19_000, 1500) if stall_ms else ():
            town.at(ann, at_ms)
            town.host.stall(stall_ms)
        result, _ = finish(town, ann)
        assert result.rated
        scores.append([(player.score, player.voided) for player in result.players])
    assert scores[0] == scores[1]


@pytest.mark.parametrize(("stall_ms", "end"), [(600, "finished"), (4800, "finished"), (5200, "aborted")])
def test_long_stall_makes_a_match_unrated_and_a_longer_one_aborts_it(stall_ms, end):
    town = Town()
    ann, _ = bot_duel(town)
    town.at(ann, 2000)
    town.host.stall(stall_ms)
    result, _ = finish(town, ann)
    assert (result.end, result.rated) == (end, False)


def test_far_player_loses_nothing_on_a_server_whose_every_tick_is_a_little_late():
    town = Town(match_seconds=30)
    ann, _ = bot_duel(town, link="far")
    placings = []
    while not placings:
        town.host.stall(28)
        town.run(28.5)
        placings = [player for result in ann.pilot.results for player in result.players]
    assert [player.voided for player in placings] == [0, 0]


def test_every_void_move_is_counted_though_only_some_are_kept():
    town = Town(match_seconds=30)
    ann, bob = town.duel(game="pendulum")
    town.at(ann, 1000)
    for _ in range(VOIDS_KEPT + 100):
        ann.tell(lambda: ann.match.play(CATALOG["pendulum"].action_type(), 50_000))
        town.run(20)
    town.ended(ann, bob)
    assert (ann.placing.voided, len(read_replay(ann.match.ended.replay).voids)) == (VOIDS_KEPT + 100, VOIDS_KEPT)


def test_while_ticks_stay_late_no_match_starts():
    town = Town()
    ann, bob = town.arrive(), town.arrive()
    for step in range(120):
        town.host.stall(60)
        town.run(61)
        if step == 60:
            ann.ask(messages.Queue(("groove",)))
            bob.ask(messages.Queue(("groove",)))
    assert (ann.status.queued, ann.status.offer) == (("groove",), None)
    town.until(lambda: ann.status.offer, 3000)


def test_fault_in_one_matchs_rules_ends_only_that_match():
    class Broken(type(CATALOG["pendulum"])):
        def advance(self, state, to_ms):
            raise ZeroDivisionError

    town = Town()
    town.host.node._catalog = {**CATALOG, "pendulum": Broken()}
    faults = []
    town.host.fault = faults.append
    ann, _ = bot_duel(town)
    unlucky, _ = town.duel(game="pendulum")
    assert finish(town, ann)[0].end == "finished"
    assert [type(fault) for fault in faults] == [ZeroDivisionError]
    assert "called the match off" in unlucky.match.failure
    assert unlucky.status.seat is None


@pytest.mark.parametrize("game", CATALOG)
@pytest.mark.parametrize("seed", range(3))
def test_spectator_who_joins_at_any_moment_has_the_servers_state_and_result(game, seed):
    town = Town(seed, match_seconds=15)
    ann, _ = bot_duel(town, game)
    town.at(ann, Random(f"{game}{seed}").randrange(-2000, 12_000))
    watcher = town.spectator(ann.match.id, "far")
    town.begun(watcher)
    seen = {}
    while not watcher.match.over:
        ms = max(0, watcher.match.time(watcher.local_ms) - SETTLE_MS)
        seen[ms] = watcher.match.timeline.at(ms).state
        town.run(50)
    truth = rerun(read_replay(town.host.records[0].replay), CATALOG).timeline
    assert len(seen) > 20
    assert seen == {ms: truth.at(ms).state for ms in seen}
    assert watcher.match.ended.result == town.host.records[0].result


def test_spectators_see_pointers_are_counted_and_displace_nobody():
    town = Town()
    ann, bob = town.duel()
    ann.tell(lambda: ann.match.point((0.25, 0.75), ann.local_ms))
    watchers = [town.spectator(ann.match.id) for _ in range(3)]
    town.at(ann, 8000)
    assert bob.match.presence.spectators == 3
    assert [person.match.phase for person in (ann, bob, *watchers)] == ["live"] * 5
    town.ended(ann, bob)
    seat = ann.match.begin.seat
    for tracks in (watchers[0].match.tracks, read_replay(ann.match.ended.replay).pointers):
        assert position_at(tracks[seat], 7000) == pytest.approx((0.25, 0.75), abs=0.005)
        assert position_at(tracks[1 - seat], 7000) is None


@pytest.mark.parametrize("message", [messages.Play(1, 2000, [400, 225, 0]), messages.Leave()])
def test_spectator_cannot_affect_a_match(message):
    town = Town()
    ann, bob = town.duel()
    watcher = town.spectator(ann.match.id)
    town.at(ann, 2000)
    watcher.tell(lambda: watcher.match.dialler.send(message))
    result = town.ended(ann, bob)
    assert (result.end, [player.moves for player in result.players]) == ("finished", [0, 0])
    assert watcher.match.phase == "lost"


def test_spectator_who_stops_answering_is_dropped():
    town = Town()
    ann, _ = town.duel()
    watcher = town.spectator(ann.match.id)
    town.at(ann, 0)
    watcher.lose_link(10**7)
    town.run(6000)
    assert ann.match.presence.spectators == 0


def test_live_list_puts_people_before_bots_and_then_the_most_watched():
    town = Town(match_seconds=30)
    bots = town.duel(town.arrive(bot=True), town.arrive(bot=True))
    strong = town.duel(town.arrive(rating=2000), town.arrive(rating=2000))
    plain, watched = town.duel(), town.duel()
    town.spectator(watched[0].match.id)
    town.run(2000)
    listed = [match.match for match in town.host.lobby.placements.live().matches]
    assert listed == [pair[0].match.id for pair in (watched, strong, plain, bots)]


@pytest.mark.parametrize("game", CATALOG)
def test_two_player_minute_with_restless_pointers_is_a_replay_of_at_most_20_kb(game):
    town = Town(match_seconds=60)
    people, random = bot_duel(town, game), Random(0)
    for person in people:
        person.match.point = lambda _, now_ms, point=person.match.point: point(
            (random.random(), random.random()), now_ms
        )
    finish(town, people[0])
    assert 2000 < len(town.host.records[0].replay) <= 20_000


@pytest.mark.parametrize("game", CATALOG)
@pytest.mark.parametrize("leaves_ms", [None, 5100, 5350])
def test_a_result_is_saved_as_soon_as_no_late_move_can_change_it(game, leaves_ms):
    town = Town(match_seconds=7)
    ann, bob = bot_duel(town, game)
    match = ann.match
    if leaves_ms:
        town.at(bob, leaves_ms)
        bob.leave()
    town.until(lambda: town.host.records)
    end_ms = rerun(read_replay(town.host.records[0].replay), CATALOG).outcome.end_ms
    assert REWIND_MS - 30 < match.time(ann.local_ms) - end_ms < REWIND_MS + 100


@pytest.mark.parametrize(
    ("is_bot", "link", "is_watched", "snapshots", "pings"),
    [
        (False, "lan", False, 12, 12),
        (False, "mobile", False, 20, 20),
        (False, "lan", True, 20, 20),
        (True, "mobile", False, 40, 20),
    ],
)
def test_snapshots_and_pings_are_as_few_as_the_match_allows(is_bot, link, is_watched, snapshots, pings, monkeypatch):
    town = Town(match_seconds=30)
    ann, _ = town.duel(town.arrive("ann", bot=is_bot, link="lan"), town.arrive("bob", bot=is_bot, link=link))
    if is_watched:
        town.spectator(ann.match.id)
    town.at(ann, 1000)
    heard, receive = [], ann.match.receive
    monkeypatch.setattr(ann.match, "receive", lambda message, at_ms: (heard.append(message), receive(message, at_ms)))
    town.at(ann, 11_000)
    asked = [message.ping for message in heard if isinstance(message, messages.Snapshot)]
    assert (len(asked), sum(asked)) == (pytest.approx(snapshots, abs=1), pytest.approx(pings, abs=1))


@pytest.mark.parametrize("from_ms", range(5000, 5800, 200))
def test_a_steady_link_that_stalls_keeps_its_connection_and_every_move(from_ms):
    town = Town(match_seconds=20)
    ann, bob = town.duel(town.arrive("ann", link="lan"), town.arrive("bob", link="lan"), game="groove")
    ann.play_as_bot("hard")
    match, line = ann.match, ann.match.dialler.line
    town.at(ann, from_ms)
    ann.lose_link(450)
    town.at(bob, 15_000)
    assert (match.dialler.line, match.voids) == (line, 0)
