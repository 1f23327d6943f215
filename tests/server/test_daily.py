"""The daily challenge in the simulator: seeds, tries, midnight and boards."""

import pytest

from deadheat_client.bots.daily import DailyPilot
from deadheat_protocol import CATALOG
from deadheat_protocol.bots import make_bot
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.daily import LONGEST_TRY_MS, AskDaily, Daily, StartTry
from deadheat_protocol.match.replay import differences, read_replay, recompute
from deadheat_protocol.match.results import Player
from deadheat_protocol.wire import messages
from deadheat_server.features.daily.board import Eligibility, Scores
from deadheat_server.features.daily.feature import DailyFeature
from deadheat_server.records import Moderation
from tests.rigs.town import Town

GAME = "breakpoint"
PUBLIC = {"public_url": "wss://server.test"}


def challenges(town):
    return town.host.lobby.feature(DailyFeature)


def begin_try(town, person, game=GAME):
    person.tell(person.session.dismiss_match)
    person.ask(StartTry(game))
    town.begun(person)
    return person.match.begin.setup


def leave_try(town, person, game=GAME):
    """Begin a try and leave it, which is the quickest way to use one."""
    begin_try(town, person, game)
    person.leave()
    return town.ended(person)


def fly(town, person, game=GAME, skill="medium", **options):
    person.tell(person.session.dismiss_match)
    pilot = DailyPilot(person.session, game, lambda game: make_bot(game, skill, 1), **options)
    person.hand_over(pilot)
    return pilot


def play_try(town, person, game=GAME, skill="medium"):
    pilot = fly(town, person, game, skill)
    town.until(lambda: pilot.done and not person.status.seat, limit_ms=2 * LONGEST_TRY_MS, step_ms=100)
    return pilot.results[0]


def standing(town, person, game=GAME):
    person.session.news.forget(Daily)
    person.ask(AskDaily())
    town.until(lambda: person.session.news.latest(Daily))
    return next(each for each in person.session.news.latest(Daily).games if each.game == game)


def board(town, date="2000-01-01", game=GAME):
    daily = challenges(town)
    return [(line.name, line.score) for line in daily.days.by_date[date].scores[game].lines(daily.eligibility, 0, 50)]


def test_seed_is_the_same_for_all_on_one_day_and_after_a_restart_but_not_for_another_game_or_day():
    town = Town()
    seed = leave_try(town, town.arrive("ann")).seed
    assert leave_try(town, town.arrive("bob")).seed == seed
    town.host.restart()
    cy = town.arrive("cy")
    assert leave_try(town, cy).seed == seed != leave_try(town, cy, "groove").seed
    town.host.set_clock("2000-01-02T00:00:00Z")
    assert leave_try(town, cy).seed != seed


def test_seed_follows_from_neither_the_date_nor_the_seed_setting():
    towns = Town(1), Town(1)
    towns[1].world.random.random()
    assert len({leave_try(town, town.arrive()).seed for town in towns}) == 2


def test_nobody_plays_a_seed_that_the_store_has_not_taken():
    town = Town()
    ann = town.arrive()
    standing(town, ann)
    town.host.store.away = True
    ann.ask(StartTry(GAME))
    town.run(6000)
    assert (ann.match, ann.notices()) == (None, ["store_away"])
    town.host.store.away = False
    leave_try(town, ann)
    assert standing(town, ann).tries_left == 2


@pytest.mark.parametrize(("game", "limit_ms"), [("breakpoint", 60_000), ("pendulum", 300_000), ("groove", 300_000)])
def test_try_on_a_300_ms_link_scores_the_same_as_on_none_and_its_replay_verifies(game, limit_ms):
    town = Town(match_seconds=0)
    near, far = town.arrive("near", link="lan"), town.arrive("far", link="far")
    pilots = [fly(town, person, game) for person in (near, far)]
    town.until(lambda: all(pilot.done for pilot in pilots), limit_ms=LONGEST_TRY_MS, step_ms=100)
    near_part, far_part = (pilot.results[0].players[0] for pilot in pilots)
    assert near_part.rtt_ms < 20 < 290 < far_part.rtt_ms
    assert near_part.score == far_part.score > 0
    for record in town.host.records:
        replay = read_replay(record.replay)
        assert (replay.setup.seats, replay.setup.limit_ms, replay.result.end) == (1, limit_ms, "finished")
        assert differences(record.result, recompute(replay, CATALOG)) == []
        assert (record.listed, record.result.rated) == (False, False)


def test_fourth_try_is_refused_even_after_a_restart_and_the_best_of_three_stands():
    town = Town(match_seconds=5)
    ann = town.arrive("ann")
    leave_try(town, ann)
    scores = [play_try(town, ann, skill=skill).players[0].score for skill in ("hard", "easy")]
    town.run(100)
    town.host.restart()
    town.run(3000)
    with pytest.raises(DeadHeatError, match="today's 3 tries at Breakpoint"):
        play_try(town, ann)
    assert board(town) == [("ann", max(scores))]
    assert scores[0] > scores[1]


@pytest.mark.parametrize("gap_ms", [0, 30, 400])
def test_two_clients_with_one_key_get_one_last_try_between_them(gap_ms):
    town = Town(match_seconds=2)
    one = town.arrive("ann")
    for _ in range(2):
        leave_try(town, one)
    one.ask(StartTry(GAME))
    one.ask(StartTry(GAME))
    town.run(gap_ms)
    other = town.arrive(identity=one.identity)
    for _ in range(10):
        other.ask(StartTry(GAME))
        town.run(1000)
    assert len(town.host.records) == 3
    assert other.notices()[-1] == "no_tries_left"


def test_try_that_crosses_midnight_belongs_to_the_day_on_which_it_began():
    town = Town()
    ann = town.arrive("ann")
    town.host.set_clock("2000-01-01T23:59:55Z")
    result = play_try(town, ann)
    assert (result.daily, result.ended_at[:10]) == ("2000-01-01", "2000-01-02")
    assert (board(town), board(town, "2000-01-02")) == ([("ann", result.players[0].score)], [])
    assert standing(town, ann).tries_left == 3


def test_player_who_is_looking_is_told_of_the_new_day_unasked():
    town = Town()
    ann = town.arrive()
    town.host.set_clock("2000-01-01T23:59:58Z")
    standing(town, ann)
    assert ann.session.news.latest(Daily).left_ms <= 2000
    town.run(2500)
    assert ann.session.news.latest(Daily).date == "2000-01-02"


@pytest.mark.parametrize("how", ["leave", "kill", "silence"])
def test_try_that_is_left_in_any_way_counts_as_used(how):
    town = Town(match_seconds=0)
    ann = town.arrive("ann")
    begin_try(town, ann)
    {"leave": ann.leave, "kill": ann.kill, "silence": lambda: ann.lose_link(30_000)}[how]()
    town.run(25_000)
    assert standing(town, town.arrive(identity=ann.identity)).tries_left == 2


@pytest.mark.parametrize("how", ["crash", "abort", "stall"])
def test_try_that_the_server_loses_is_given_back(how):
    town = Town(match_seconds=0)
    ann, host = town.arrive("ann"), town.host
    begin_try(town, ann)
    town.run(5000)
    if how == "crash":
        host.restart()
    elif how == "abort":
        host.carry_out(host.node.abort_all(int(town.world.now_ms)))
    else:
        host.stall(20_000)
    town.run(30_000)
    assert (standing(town, ann).tries_left, board(town)) == (3, [])
    host.restart()
    town.run(3000)
    assert standing(town, ann).tries_left == 3


def test_result_that_was_stored_just_before_a_crash_reaches_its_board_days_later():
    town = Town(match_seconds=3)
    fly(town, town.arrive("ann"))
    town.until(lambda: town.host.records, step_ms=1)
    assert board(town) == []
    town.host.set_clock("2000-01-09T12:00:00Z")
    town.host.restart()
    town.run(10_000)
    assert board(town) == [("ann", town.host.records[0].result.players[0].score)]


def test_full_server_refuses_a_try_and_does_not_count_it():
    town = Town(max_matches=1)
    town.duel()
    cy = town.arrive("cy")
    cy.ask(StartTry(GAME))
    town.run(1000)
    assert (cy.notices(), standing(town, cy).tries_left) == (["full"], 3)


def test_try_cannot_be_watched_while_it_runs_or_just_after():
    town = Town()
    ann = town.arrive()
    begin_try(town, ann)
    during = town.spectator(ann.match.id)
    town.run(1000)
    assert town.host.lobby.placements.live().matches == ()
    ann.leave()
    after = town.spectator(town.ended(ann).match)
    town.run(1000)
    assert [(each.match.phase, each.match.begin, each.match.ended) for each in (during, after)] == [
        ("lost", None, None)
    ] * 2


def test_released_client_with_the_same_key_is_never_given_the_seat_of_a_try():
    town = Town()
    ann = town.arrive()
    begin_try(town, ann)
    town.host.lobby.guests[ann.identity.id].revision = 0
    ann.ask(messages.Cancel())
    town.run(500)
    assert ann.status.seat is None


def test_replay_opens_to_its_player_to_those_whose_tries_are_over_and_to_all_the_next_day():
    town = Town()
    ann, bob = town.arrive("ann"), town.arrive("bob")
    result = leave_try(town, ann)

    def is_open(person):
        standing(town, person)
        return not challenges(town).is_closed(result, person.session.news.latest(Daily).key)

    assert (is_open(ann), is_open(bob)) == (True, False)
    for game in (GAME, GAME, "groove", "groove", "groove"):
        leave_try(town, bob, game)
    begin_try(town, bob)
    assert not is_open(bob)
    bob.leave()
    town.ended(bob)
    assert is_open(bob)
    wrong_keys = "", ann.identity.id, f"{ann.identity.id}-{'0' * 24}", "é-é"
    assert all(challenges(town).is_closed(result, key) for key in wrong_keys)
    town.host.set_clock("2000-01-02T00:00:00Z")
    assert not challenges(town).is_closed(result, "")


@pytest.mark.parametrize(("settings", "names"), [({}, ["bot"]), (PUBLIC, [])], ids=["private", "public"])
def test_bots_play_anywhere_but_stay_off_a_public_board(settings, names):
    town = Town(**settings)
    leave_try(town, town.arrive("bot", bot=True))
    assert [name for name, _ in board(town)] == names


def test_held_player_is_off_the_board_until_cleared():
    town = Town()
    ann, bob = town.arrive("ann"), town.arrive("bob")
    play_try(town, ann)
    leave_try(town, bob)
    town.host.lobby.moderate(Moderation(held=frozenset([ann.identity.id])), 0)
    assert (standing(town, ann).rank, standing(town, bob).rank, len(board(town))) == (None, 1, 1)
    town.host.lobby.moderate(Moderation(), 0)
    assert (standing(town, ann).rank, standing(town, bob).rank) == (1, 2)


def test_board_shares_ranks_lists_the_earlier_first_and_names_the_next_place_up():
    scores, everyone = Scores(), Eligibility(Moderation(names={"d": frozenset(["d"])}), bots=True)
    assert scores.to_chase(everyone, "a") is None
    for number, (name, score) in enumerate([("a", 5), ("b", 9), ("c", 2), ("a", 9), ("b", 9), ("d", 1), ("c", 1)]):
        scores.add(Player(name, name, False), score, f"m{number}")
    lines = [(line.rank, line.name, line.match) for line in scores.lines(everyone, 0, 9)]
    assert lines == [(1, "b", "m1"), (1, "a", "m3"), (3, "c", "m2"), (4, "Player d", "m5")]
    assert scores.lines(everyone, 1, 1)[0].rank == 1
    assert [scores.to_chase(everyone, name).id for name in ("a", "b", "c", "d", "new")] == ["a", "b", "a", "c", "d"]
