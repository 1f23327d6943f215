"""The history, and what is worked out from it."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta

import pytest

from deadheat_client.profile.progress import ProgressFolder
from deadheat_client.progress.figures import (
    MOST_POINTS,
    Tally,
    accuracy_trend,
    bot_tallies,
    score_trend,
    tally_against,
    timing_trend,
)
from deadheat_client.progress.history import PAGE_SIZE, USUAL_TIMINGS, History
from deadheat_client.progress.pace import Pace
from deadheat_client.progress.played import played_of
from deadheat_client.progress.share import share_text
from deadheat_client.progress.streak import Streak
from deadheat_client.progress.timing import histogram_of, lesson
from deadheat_protocol import Verdict
from deadheat_protocol.match.story import Form
from tests.rigs.progress import MemoryStorage, played, with_history
from tests.rigs.records import player, record

MONDAY = date(2026, 12, 21)


def noon_s(days_on):
    return int(datetime.fromisoformat(f"{MONDAY + timedelta(days_on)}T12:00").timestamp())


def folder_history(folder, notices=None):
    return History(ProgressFolder(folder), [] if notices is None else notices)


def test_games_are_kept_in_order_and_each_only_once(tmp_path):
    first, second = played(score=10), played(score=20)
    for game in (first, second, first):
        folder_history(tmp_path).add(game, (), ())
    assert folder_history(tmp_path).everything() == [first, second]


def test_menu_and_a_new_game_touch_no_more_of_ten_thousand_runs_than_of_one_page():
    storage = with_history(MemoryStorage(), [played(at_s=noon_s(n // 100)) for n in range(10_000)])
    history = History(storage, [])
    assert history.streak().days == 100
    assert storage.bytes_moved < 200
    history.add(played(at_s=noon_s(100)), (), ())
    assert storage.bytes_moved < 2 * PAGE_SIZE * 120
    assert (len(history.everything()), history.streak().days) == (10_001, 101)


def test_two_programs_on_one_folder_lose_no_game(tmp_path):
    games = [played() for _ in range(12)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda game: folder_history(tmp_path).add(game, (), ()), games))
    assert {*folder_history(tmp_path).everything()} == {*games}


def test_notes_hold_the_best_run_and_the_latest_timings_of_each_kind_of_game():
    history = History(MemoryStorage(), [])
    history.add(played(score=300), ((900, 300),), [1] * USUAL_TIMINGS)
    history.add(played(score=200), ((500, 200),), [2, 3])
    history.add(played(score=900, mode="timed"), ((100, 900),), [4])
    notes = history.notes("breakpoint", "solo")
    assert (notes.best_series, len(notes.timings), notes.timings[-3:]) == (((900, 300),), USUAL_TIMINGS, (1, 2, 3))


@pytest.mark.parametrize("damage", [b"", b"\xff\xfe", b"[[1]]", b"[" * 100_000], ids=["empty", "bytes", "type", "deep"])
def test_damaged_page_is_left_alone_and_the_history_goes_on(tmp_path, damage):
    notices, later = [], played()
    history = folder_history(tmp_path, notices)
    history.add(played(), (), ())
    (tmp_path / "page-0.json").write_bytes(damage)
    history.add(later, (), ())
    assert (history.everything(), (tmp_path / "page-0.json").read_bytes()) == ([later], damage)
    assert len(notices) == 1
    assert "damaged" in notices[0]


def test_lost_summary_is_worked_out_again():
    storage = with_history(MemoryStorage(), [played(at_s=noon_s(n // PAGE_SIZE)) for n in range(2 * PAGE_SIZE + 1)])
    storage.documents["summary"] = b"{"
    history = History(storage, [])
    history.add(played(at_s=noon_s(3)), (), ())
    assert (history.streak().days, len(history.everything())) == (4, 2 * PAGE_SIZE + 2)


def test_progress_from_a_newer_version_is_not_written_to():
    storage, notices = MemoryStorage(), []
    storage.documents["summary"] = b'{"version": 2}'
    History(storage, notices).add(played(), (), ())
    assert [*storage.documents] == ["summary"]
    assert "newer Dead Heat" in notices[0]


def test_folder_that_cannot_be_used_costs_a_notice_and_no_crash(tmp_path):
    notices = []
    (tmp_path / "progress").write_text("a file")
    history = folder_history(tmp_path / "progress", notices)
    history.add(played(), (), ())
    assert (history.everything(), history.streak()) == ([], Streak())
    assert "a file is where a folder should be" in notices[0]


@pytest.mark.parametrize(
    ("days", "today", "streak", "longest"),
    [
        ([], 0, 0, 0),
        ([0, 0], 0, 1, 1),
        ([0, 1, 2], 3, 3, 3),
        ([0, 1, 2], 4, 0, 3),
        ([0, 1, 3], 3, 1, 2),
        ([0, 1, 0, 2], 2, 3, 3),
        ([365, 0, 1], 1, 2, 2),
    ],
)
def test_streak_counts_days_in_a_row_and_stands_until_a_day_is_missed(days, today, streak, longest):
    history = History(MemoryStorage(), [])
    for day in days:
        history.add(played(at_s=noon_s(day)), (), ())
    assert (history.streak().days_on(MONDAY + timedelta(today)), history.streak().longest) == (streak, longest)


def test_record_against_a_bot_follows_its_name_whatever_its_key():
    me, form = player("me"), Form(1, 2, 250, 0)
    duels = [
        record(me, player("Easy Bot", key="one", bot=True)),
        record(me, player("Easy Bot", key="two", bot=True), places=(1, 1)),
        record(me, player("Hard Bot", bot=True), places=(2, 1)),
        record(me, player("Easy Bot", bot=True), game="groove"),
        record(me, player("Easy Bot", key="a person")),
        record(me, player("Easy Bot", bot=True), player("third")),
    ]
    history = [played_of(duel.result, 0, form, "versus", noon_s(0)) for duel in duels]
    assert bot_tallies(history, "breakpoint") == {"Easy Bot": Tally(1, 1, 0), "Hard Bot": Tally(0, 0, 1)}
    assert tally_against(history, "breakpoint", player("", key="a person").id) == Tally(1, 0, 0)


def test_clock_at_its_epoch_and_a_long_name_spoil_no_page():
    history = History(MemoryStorage(), notices := [])
    duel = record(player("me"), player("W" * 200, bot=True)).result
    history.add(played_of(duel, 0, Form(1, 2, 250, 0), "versus", at_s=5), (), ())
    assert (len(history.everything()), notices) == (1, [])


def test_trends_skip_games_without_the_figure_and_average_a_long_history():
    games = [played(score=5, hits=1, attempts=4, mean_ms=300), played(score=0, hits=0, attempts=0, mean_ms=None)]
    assert [trend(games).points for trend in (score_trend, accuracy_trend, timing_trend)] == [(5, 0), (25,), (300,)]
    assert score_trend([]) is None
    long = score_trend([played(score=n) for n in range(10 * MOST_POINTS)]).points
    assert (len(long), long[0], long[-1]) == (MOST_POINTS, 4.5, 10 * MOST_POINTS - 5.5)


def test_pace_compares_at_the_same_time_or_after_as_many_stages():
    pace = Pace("your best", ((1000, 100), (2000, 300)))
    assert [pace.lead_at(ms, 150) for ms in (0, 999, 1000, 9000)] == [150, 150, 50, -150]
    assert [pace.lead_after(stages, 150) for stages in (0, 1, 2, 3)] == [150, 50, -150, -150]


@pytest.mark.parametrize(
    ("kind", "own", "usual", "sentence"),
    [
        ("error", [-20, -8], [], "You tap 14 ms early on average."),
        ("error", [30], [], "You tap 30 ms late on average."),
        ("error", [-9, 10], [], "You tap neither early nor late on average."),
        ("error", [], [], "You did not tap."),
        ("reaction", [300], [900], "You react in 300 ms on average."),
        ("reaction", [300], [320] * 10, "You react in 300 ms on average. That is 20 ms quicker than usual."),
        ("reaction", [300], [301] * 10, "You react in 300 ms on average. That is your usual pace."),
        ("interval", [1200], [700] * 10, "You hit every 1,200 ms on average. That is 500 ms slower than usual."),
    ],
)
def test_lesson_is_plain(kind, own, usual, sentence):
    assert lesson(kind, own, usual) == sentence


def test_histogram_of_errors_has_on_time_in_its_middle_and_keeps_a_wild_tap_at_its_edge():
    chart = histogram_of("error", [-14] * 9 + [700], [20, 25], [0] * 3)
    assert (chart.from_ms, chart.to_ms) == (-40, 40)
    assert (chart.own[5], chart.own[-1], sum(chart.rival[12:14]), chart.usual) == (0.9, 0.1, 1, ())


def test_histogram_of_reactions_spans_everyone_and_never_goes_below_zero():
    chart = histogram_of("reaction", [5, 200], [600], [])
    assert (chart.from_ms, chart.to_ms) == (0, 800)
    assert histogram_of("reaction", [], [600], []) is None


def test_share_text_is_a_few_lines_that_end_with_the_link():
    hits = [True] * 16 + [True, False, False, False]
    verdicts = [Verdict(str(n), 0, n, "any", hit=hit) for n, hit in enumerate([*hits, None])]
    assert share_text("Groove Grid", "900 points", verdicts, "http://a.test/daily").splitlines() == [
        "Dead Heat · Groove Grid",
        "900 points",
        "🟩🟩🟩🟩🟩🟩🟩🟩🟨🟥 85%",
        "http://a.test/daily",
    ]
    assert share_text("Groove Grid", "0 points", [], None) == "Dead Heat · Groove Grid\n0 points"
