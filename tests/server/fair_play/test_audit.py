"""Whom the audit holds, and above all whom it does not."""

from functools import partial
from itertools import chain, cycle, islice, repeat

import pytest

from bench.shortcuts import Guesser, Hedger, Masher, Spammer
from deadheat_protocol.bots import make_bot
from deadheat_protocol.catalog import CATALOG, traits_of
from deadheat_protocol.match.replay import attempts_in
from deadheat_protocol.signs import strongest
from deadheat_server.features.fair_play.audit import Evidence, Finding, audit, examine
from tests.rigs.pressers import RIVAL, SUSPECT, GroovePresser, normal, replay_by, replays_by
from tests.rigs.records import player
from tests.rigs.snap import Snap, SnapBot

REACTING = ["breakpoint", "groove"]
SOLO = {"players": (SUSPECT,), "limit_ms": 60_000}


def verdict(replays):
    (line,) = audit(replays, CATALOG)
    return line.verdict


def verdict_on_timings(game, timings, matches, attempts_a_match):
    """As `verdict`, for careers too long to play out."""
    evidence = Evidence()
    for match in range(matches):
        attempts = list(islice(timings, attempts_a_match))
        if seen := strongest(sign.observe(attempts) for sign in traits_of(game).signs(2).conclusive):
            evidence.add(Finding(SUSPECT.id, game, f"m{match}", True, seen.weight, seen.presses, seen.reason))
    return evidence.verdict


@pytest.mark.parametrize("game", REACTING)
@pytest.mark.parametrize(("mean_ms", "spread_ms"), [(1, 0), (30, 10), (80, 20), (220, 0), (250, 4)])
def test_script_too_quick_or_too_steady_is_held_within_three_matches(game, mean_ms, spread_ms):
    assert verdict(replays_by(game, normal(mean_ms, spread_ms), 3)) == "held"


@pytest.mark.parametrize(("mean_ms", "spread_ms"), [(0, 0), (0, 1), (-20, 1.5), (30, 0)])
def test_script_that_taps_too_steadily_is_held_within_three_matches(mean_ms, spread_ms):
    assert verdict(replays_by("pendulum", normal(mean_ms, spread_ms), 3)) == "held"


@pytest.mark.parametrize("game", CATALOG)
def test_script_that_spoils_every_fourth_press_is_still_held(game):
    assert verdict(replays_by(game, cycle([1, 1, 1, 400]), 3)) == "held"


def test_evidence_builds_up_and_bad_matches_in_between_take_none_of_it_away():
    scripted = replays_by("pendulum", cycle([-2, -1, 0, 1, 2, -2, -1, 0, 1, 3]), 2)
    badly = replays_by("pendulum", normal(40, 90), 40, first_seed=10)
    assert verdict(badly) == "clear"
    assert verdict(scripted[:1]) == verdict([*badly[:20], scripted[0], *badly[20:]]) == "review"
    assert verdict([*badly[:10], scripted[0], *badly[10:30], scripted[1], *badly[30:]]) == "held"


def test_verdict_does_not_fall_after_any_amount_of_excellent_play():
    timings = chain(repeat(0, 20), normal(0, 5))
    assert verdict_on_timings("pendulum", timings, 500, 10) == "held"


def test_a_few_perfect_presses_hold_nobody():
    assert verdict(replays_by("breakpoint", repeat(1), 1, limit_ms=15_000)) == "review"


@pytest.mark.parametrize(
    ("game", "mean_ms", "spread_ms", "attempts"),
    [("breakpoint", 150, 9, 32), ("groove", 160, 20, 60), ("pendulum", 0, 5, 10)],
)
def test_player_who_keeps_up_the_best_run_ever_measured_for_a_thousand_matches_is_clear_of_a_hold(
    game, mean_ms, spread_ms, attempts
):
    assert verdict_on_timings(game, normal(mean_ms, spread_ms), 1000, attempts) != "held"


@pytest.mark.parametrize("game", REACTING)
def test_player_whose_clock_ticks_once_a_frame_is_not_held(game):
    frames = (round(round(ms * 0.06) / 0.06) for ms in normal(200, 12))
    assert verdict_on_timings(game, frames, 100, 32) == "clear"


@pytest.mark.parametrize("game", REACTING)
def test_player_whose_guesses_come_off_half_the_time_is_not_held(game):
    guesses = cycle([12, 240, 55, 310, 90, 150, 70, 620, 35, 190, 98, 130])
    assert verdict(replays_by(game, guesses, 6)) != "held"


@pytest.mark.parametrize("game", CATALOG)
@pytest.mark.parametrize("kind", [partial(make_bot, skill="hard"), Guesser, Masher, Spammer])
def test_hard_bots_blind_pressers_mashers_and_spammers_leave_no_weight_against_them(game, kind):
    replays = [replay_by(game, kind(game, seed=seed), seed) for seed in range(2)]
    assert all(replay.moves for replay in replays)
    findings = [
        finding for replay in replays for finding in examine(replay.result, attempts_in(replay, CATALOG), CATALOG)
    ]
    assert not any(finding.weight for finding in findings)


def test_best_guesser_at_breakpoint_is_clear():
    assert verdict(replay_by("breakpoint", Hedger("breakpoint", seed), seed) for seed in range(10)) == "clear"


def test_chords_in_groove_grid_are_one_reaction_each():
    timings = normal(300, 12)
    assert verdict(replay_by("groove", GroovePresser(timings, gap_ms=0), seed) for seed in range(3)) == "clear"


def test_play_that_is_merely_remarkable_is_sent_to_review():
    assert verdict(replays_by("breakpoint", normal(135, 15), 5)) == "review"


@pytest.mark.parametrize(
    ("game", "mean_ms", "spread_ms"),
    [("breakpoint", 150, 40), ("breakpoint", 400, 1), ("pendulum", 0, 0), ("groove", 1, 0)],
)
def test_script_is_held_for_its_solo_tries(game, mean_ms, spread_ms):
    assert verdict(replays_by(game, normal(mean_ms, spread_ms), 2, **SOLO)) == "held"


def test_solo_game_learnt_by_heart_or_a_short_burst_of_clicks_is_not_held():
    assert verdict(replays_by("groove", (abs(ms) for ms in normal(40, 15)), 3, **SOLO)) == "review"
    assert verdict(replays_by("breakpoint", repeat(100), 5, players=(SUSPECT,), limit_ms=6000)) == "clear"


def test_program_that_logs_in_as_a_bot_is_not_audited():
    replays = replays_by("breakpoint", repeat(1), 2, players=(RIVAL, SUSPECT))
    assert [(line.id, line.verdict, line.reasons) for line in audit(replays, CATALOG)] == [(SUSPECT.id, "clear", ())]


def test_each_player_and_game_is_judged_apart_and_the_reasons_name_the_match_and_the_figures():
    other = player("Other")
    replays = [
        *replays_by("pendulum", normal(0, 40), 2),
        *replays_by("breakpoint", repeat(1), 1, players=(SUSPECT, other)),
    ]
    held, *rest = audit(replays, CATALOG)
    presses = len(replays[-1].moves)
    assert (held.id, held.name, held.game, held.matches, held.verdict) == (
        SUSPECT.id,
        "Suspect",
        "breakpoint",
        1,
        "held",
    )
    assert held.reasons == (
        f"match breakpoint0: {presses} of {presses} attempts hit at 1 ms with a spread of 0.0 ms;"
        " a person's is over 6 ms",
    )
    assert {(line.id, line.game, line.matches, line.verdict) for line in rest} == {
        (SUSPECT.id, "pendulum", 2, "clear"),
        (other.id, "breakpoint", 1, "clear"),
    }


def test_game_that_the_audit_has_never_heard_of_is_covered():
    catalog = {"snap": Snap()}
    replays = [replay_by("snap", SnapBot(200), seed, catalog=catalog) for seed in range(3)]
    assert [line.verdict for line in audit(replays, catalog)] == ["held"]
