"""A tournament's table and fixtures follow from its events alone."""

import pytest

from deadheat_protocol import CATALOG
from deadheat_protocol.errors import MalformedError
from deadheat_protocol.features.tournament_shape import estimate_ms
from deadheat_protocol.features.tournaments import MAX_ENTRANTS, MAX_FIRST_TO, MAX_ROUNDS, Plan, TournamentNews
from deadheat_protocol.formats import codec
from deadheat_protocol.match.results import Player
from deadheat_protocol.wire.messages import MAX_SERVER_BYTES
from deadheat_server.features.tournaments import events
from deadheat_server.features.tournaments.heats import points_for, split
from deadheat_server.features.tournaments.log import restore
from deadheat_server.features.tournaments.record import TournamentRecord
from deadheat_server.features.tournaments.view import view_of

GAMES = tuple(CATALOG)


def started(entrants, *plan, name="player", width=0, **options):
    """Players are called by their seeds, from 1, and enter worst first."""
    record = TournamentRecord("KRMX", events.Created(Plan(*plan, GAMES, **options), Player("o", "o", False), ""))
    for seed in range(entrants, 0, -1):
        record.apply(events.Entered(Player(str(seed).zfill(width), name, False), 3000 - seed))
    record.apply(events.Started())
    return record


def play(record, index, merit):
    """One match, in which those with the least `merit` come first."""
    players, match = tuple(record.format.fixtures[index].players), f"m{len(record.counted):09}"
    places = tuple(1 + sum(merit(other) < merit(player) for other in players) for player in players)
    record.apply(events.Ordered(match, index))
    record.apply(events.Played(match, players, places, (0,) * len(players)))
    return match


def play_round(record, merit=int, absent=()):
    record.apply(events.RoundBegan(absent))
    while undecided := record.undecided():
        for index in undecided:
            play(record, index, merit)


def test_heats_seat_everyone_in_order_and_differ_by_one_at_most():
    for count in range(2, MAX_ENTRANTS + 1):
        heats = split(range(count))
        assert [player for heat in heats for player in heat] == list(range(count))
        assert len(heats) == (count + 7) // 8
        assert max(map(len, heats)) - min(map(len, heats)) <= 1


@pytest.mark.parametrize(
    ("places", "points"),
    [((1, 2), [100, 0]), ((1, 1), [50, 50]), ((1, 2, 3, 4), [100, 67, 33, 0]), ((1, 1, 3), [75, 75, 0])],
)
def test_a_place_earns_the_share_of_the_heat_that_it_beat(places, points):
    assert [points_for(place, places) for place in places] == points


def test_seeds_are_dealt_out_then_neighbours_in_the_table_meet_and_the_games_take_turns():
    record = started(12, "heats", rounds=3)
    play_round(record)
    play_round(record)
    assert [heat.players for heat in record.format.fixtures] == [
        ["1", "3", "5", "7", "9", "11"],
        ["2", "4", "6", "8", "10", "12"],
        ["1", "2", "3", "4", "5", "6"],
        ["7", "8", "9", "10", "11", "12"],
    ]
    assert [record.format.game(heat) for heat in record.format.fixtures] == [GAMES[0]] * 2 + [GAMES[1]] * 2


@pytest.mark.parametrize(("entrants", "finalists"), [(2, 2), (3, 2), (7, 3), (12, 6), (40, 8)])
def test_the_top_half_play_the_final(entrants, finalists):
    record = started(entrants, "heats", rounds=1)
    play_round(record)
    record.apply(events.RoundBegan(()))
    assert len(record.alive()) == finalists


def test_the_final_gives_the_top_places_and_points_break_its_ties():
    record = started(6, "heats", rounds=1)
    play_round(record)
    play_round(record, merit={"3": 1, "2": 1, "1": 2}.get)
    assert record.table() == [(1, "2", 80), (2, "3", 60), (3, "1", 100), (4, "4", 40), (5, "5", 20), (6, "6", 0)]


def test_places_run_1_1_3_and_the_absent_score_nothing():
    record = started(4, "heats")
    play_round(record, merit={"1": 1, "2": 1, "4": 2}.get, absent=("3",))
    assert record.table() == [(1, "1", 75), (1, "2", 75), (3, "3", 0), (3, "4", 0)]


def test_top_seeds_have_the_byes_and_meet_last():
    record = started(13, "knockout", first_to=1)
    assert [tie.players[0] for tie in record.format.fixtures if tie.bye] == ["1", "2", "3"]
    for _ in range(4):
        play_round(record)
    assert [(tie.kind, tie.players) for tie in record.format.fixtures[-2:]] == [
        ("final", ["1", "2"]),
        ("third", ["4", "3"]),
    ]
    assert [place for place, _, _ in record.table()] == [1, 2, 3, 4, 5, 5, 5, 5, 9, 9, 9, 9, 9]


def test_a_dead_heat_is_played_again_in_the_same_game_and_an_annulled_win_is_taken_back():
    record = started(4, "knockout", first_to=2)
    record.apply(events.RoundBegan(()))
    tie, final = record.format.fixtures[0], record.format.fixtures[2]
    games = []
    for merit in (int, len, int):
        games.append(record.format.game(tie))
        last = play(record, 0, merit)
    assert (games, final.players) == ([GAMES[0], GAMES[1], GAMES[1]], ["1", None])
    record.apply(events.Annulled(last))
    assert (record.format.scores(tie), final.players, last in record.counted) == ([1, 0], [None, None], False)


def test_a_result_that_is_heard_twice_counts_once():
    record = started(2, "heats")
    play_round(record)
    record.apply(record.format.fixtures[0].results[0])
    assert (len(record.counted), record.table()[0]) == (1, (1, "1", 100))


@pytest.mark.parametrize("format", ["heats", "knockout"])
def test_the_largest_tournament_fits_in_one_message(format):  # noqa: A002
    record = started(MAX_ENTRANTS, format, name="𝕎" * 20, width=16, rounds=MAX_ROUNDS, first_to=MAX_FIRST_TO)
    for _ in range(record.rounds):
        record.apply(events.RoundBegan(()))
        for index in record.undecided():
            sign = 1
            while not record.format.is_decided(record.format.fixtures[index]):
                play(record, index, lambda player, sign=(sign := -sign): sign * int(player))
    assert len(codec.pack(TournamentNews(view_of(record)))) < 0.9 * MAX_SERVER_BYTES


@pytest.mark.parametrize("stored", [[], [b"\xc1"], [codec.pack(events.Started())]])
def test_damaged_events_are_refused(stored):
    with pytest.raises(MalformedError):
        restore("KRMX", stored)


def test_the_estimate_adds_up_the_matches_and_the_pauses():
    match_ms = 3000 + 60_000 + 1000
    assert estimate_ms(Plan("heats", ("breakpoint",), rounds=2), 12, CATALOG) == 3 * match_ms + 8000 + 2 * 20_000
    assert estimate_ms(Plan("knockout", ("breakpoint",), first_to=2), 2, CATALOG) == 2.5 * (match_ms + 8000)
