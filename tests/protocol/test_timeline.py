from msgspec.structs import replace

from deadheat_protocol import Move, Setup
from deadheat_protocol.match.timeline import KEEP_MS, Outcome, Stop, Timeline
from tests.rigs.snap import Press, Snap

END_MS = 10_000


def timeline_of(*moves, seats=2):
    timeline = Timeline(Snap(), Setup(1, 3, seats, END_MS))
    for move in moves:
        timeline.add(move)
    return timeline


def press(second, seat, after_ms=600):
    """A hit, since the lamp lights in the first half of every second."""
    return Move(1000 * second + after_ms, seat, second + 1, Press())


def scores(timeline, ms):
    return timeline.at(ms).state.scores


def outcome(timeline):
    timeline.seal(END_MS)
    return timeline.outcome()


def test_move_counts_from_its_own_millisecond():
    timeline = timeline_of(press(0, 0))
    assert scores(timeline, 599) == (0, 0)
    assert scores(timeline, 600)[0] > 0


def test_move_is_known_by_seat_and_number_whatever_its_stamp():
    timeline = timeline_of(press(0, 0), replace(press(0, 0), stamp=1600))
    assert timeline.moves_after(0) == [press(0, 0)]


def test_removed_move_is_as_if_never_made():
    timeline = timeline_of(press(0, 0), press(0, 1))
    timeline.remove((1, 1))
    timeline.remove((1, 99))
    assert timeline.at(2000) == timeline_of(press(0, 0)).at(2000)


def test_sealed_time_takes_no_more_moves():
    timeline = timeline_of()
    timeline.seal(600)
    timeline.add(press(0, 0))
    timeline.add(press(0, 1, after_ms=601))
    assert [score > 0 for score in scores(timeline, 2000)] == [False, True]


def test_each_verdict_becomes_final_once():
    timeline = timeline_of(press(0, 0), press(1, 1))
    assert [[verdict.id for verdict in timeline.seal(ms)] for ms in (600, 600, 300, 5000)] == [["0.1"], [], [], ["1.2"]]


def test_recent_past_can_be_visited_across_seals():
    moves = [press(second, 0) for second in range(6)]
    sealed, fresh = timeline_of(*moves), timeline_of(*moves)
    for ms in range(250, 5001, 250):
        sealed.seal(ms)
    assert sealed.at(5000 - KEEP_MS).state == fresh.at(5000 - KEEP_MS).state
    assert [verdict.at_ms for verdict in sealed.at(5700, since_ms=3500).verdicts] == [3600, 4600, 5600]
    assert [verdict.at_ms for verdict in sealed.at(5700).verdicts] == [5600]


def test_old_moves_are_forgotten():
    timeline = timeline_of(*(press(second, 0) for second in range(9)))
    for ms in range(250, 9001, 250):
        timeline.seal(ms)
    assert [move.stamp for move in timeline.moves_after(0)] == [7600, 8600]


def test_timeline_can_begin_from_a_snapshot():
    whole = timeline_of(press(0, 0), press(2, 1))
    whole.seal(1500)
    joined = Timeline(whole.rules, whole.setup, start=whole.sealed)
    joined.add(press(2, 1))
    assert joined.at(4000) == whole.at(4000)


def test_authority_overrules_the_sealed_state():
    timeline = timeline_of(press(0, 0))
    timeline.seal(1000)
    timeline.overrule(replace(timeline.sealed.state, scores=(1, 2)))
    assert scores(timeline, 3000) == (1, 2)


def test_only_sealed_state_ends_a_match():
    timeline = timeline_of(press(0, 1))
    timeline.seal(END_MS - 1)
    assert timeline.at(END_MS).state.over
    assert timeline.outcome() is None
    assert outcome(timeline) == Outcome("finished", END_MS, scores(timeline, END_MS), (2, 1))


def test_places_run_one_one_three():
    assert outcome(timeline_of(press(0, 0), press(0, 2), seats=3)).places == (1, 3, 1)


def test_leader_who_forfeits_a_duel_loses_it_there_and_then():
    timeline = timeline_of(press(0, 0), press(3, 1))
    timeline.stop(Stop(2000, 0))
    ended = outcome(timeline)
    assert (ended.end, ended.end_ms, ended.places, ended.scores[1]) == ("forfeit", 2000, (2, 1), 0)


def test_others_play_on_after_a_forfeit_and_whoever_left_first_is_last():
    timeline = timeline_of(press(0, 0), press(4, 0), press(5, 3), seats=4)
    for stop in (Stop(3000, 1), Stop(2000, 0), Stop(9000, 0)):
        timeline.stop(stop)
    ended = outcome(timeline)
    assert (ended.end, ended.places) == ("finished", (4, 3, 2, 1))
    assert ended.scores[0] == scores(timeline_of(press(0, 0)), END_MS)[0]


def test_winner_who_leaves_after_the_end_keeps_the_win():
    timeline = timeline_of(press(0, 0))
    timeline.stop(Stop(END_MS, 0))
    assert (outcome(timeline).end, timeline.outcome().places) == ("finished", (1, 2))


def test_aborted_match_has_no_places():
    timeline = timeline_of(press(0, 0))
    timeline.stop(Stop(1500, None))
    assert outcome(timeline) == Outcome("aborted", 1500, scores(timeline, 1500), (None, None))
