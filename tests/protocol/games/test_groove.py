from collections import defaultdict

import pytest

from deadheat_protocol import SETTLE_MS
from deadheat_protocol.games.groove import LEVELS, Groove, Strike, window_ms
from tests.rigs.bouts import Table

TEMPOS = {1: 96, 2: 120, 3: 144, 4: 168, 5: 192}


def next_burst(table):
    """Wait for the next tiles to light, and return them."""
    state = table.state
    at_ms = max([0, *(move.stamp for move in table.moves[-1:]), *(tile.lit_ms for tile in state.tiles)])
    while not (fresh := [tile for tile in table.state.tiles if tile.lit_ms == at_ms and tile not in state.tiles]):
        at_ms = table.state.tempo.beat_ms(table.state.tempo.next_beat(at_ms + 1))
        table.wait(at_ms)
        assert not table.state.over
    return fresh


def clear_burst(table, after_ms=300, seat=0):
    tiles = next_burst(table)
    return table.press(tiles[0].lit_ms + after_ms, *((seat, Strike(tile.cell)) for tile in tiles))


def strike_unlit(table):
    cell = min({*range(16)} - {tile.cell for tile in table.state.tiles})
    return table.press(table.moves[-1].stamp + 1 if table.moves else 1, (0, Strike(cell)))[0]


def test_levels_have_the_original_thresholds_and_tempos():
    assert [(level.from_score, level.bpm) for level in LEVELS] == [
        *((0, 96), (300, 120), (1000, 144), (3000, 168), (8000, 192))
    ]


def test_tiles_light_on_the_beat_in_the_original_numbers_and_five_colours():
    bursts, at_once, colours, cells = defaultdict(set), defaultdict(set), set(), set()
    for seed in range(12):
        table = Table(Groove(), seats=2, seed=seed)
        for _ in range(58):
            tiles = next_burst(table)
            state, lit_ms = table.state, tiles[0].lit_ms
            start_ms = state.starts_ms[state.level - 1]
            assert lit_ms in {start_ms + beat * 60_000 // TEMPOS[state.level] for beat in range(100)}
            assert len({tile.cell for tile in state.tiles}) == len(state.tiles)
            assert all(tile.until_ms - lit_ms >= 500 for tile in tiles)
            at_once[state.level].add(len(state.tiles))
            bursts[state.level].add(len(tiles))
            colours |= {tile.colour for tile in tiles}
            cells |= {tile.cell for tile in tiles}
    assert at_once == {1: {1}, 2: {1, 2}, 3: {2, 3}, 4: {3, 4}, 5: {3, 4, 5}}
    assert bursts[5] == {3, 4, 5}
    assert (len(colours), len(cells)) == (5, 16)


def test_window_tightens_slowly_on_level_five_but_never_under_500_ms():
    assert [window_ms(level, 50) for level in range(1, 5)] == [1200, 1000, 1150, 1250]
    assert [window_ms(5, burst) for burst in (0, 1, 74, 75, 10_000)] == [1250, 1240, 510, 500, 500]


def test_hit_scores_100_times_a_combo_that_stops_at_eight():
    table = Table(Groove())
    points = [verdict.points for _ in range(10) for verdict in clear_burst(table)]
    assert points[:10] == [100, 200, 300, 400, 500, 600, 700, 800, 800, 800]


def test_unlit_tile_costs_30_and_the_combo_but_no_life_and_never_goes_below_zero():
    table = Table(Groove())
    assert strike_unlit(table).points == 0
    clear_burst(table)
    assert [strike_unlit(table).points for _ in range(5)] == [-30, -30, -30, -10, 0]
    assert clear_burst(table)[0].points == 100
    assert table.state.boards[0].lives == 3


def test_tile_can_be_hit_once_and_until_the_last_millisecond_of_its_window():
    table = Table(Groove())
    (tile,) = next_burst(table)
    verdicts = table.press(tile.until_ms - 1, (0, Strike(tile.cell)), (0, Strike(tile.cell)))
    assert [verdict.kind for verdict in verdicts] == ["hit", "wrong"]
    assert table.wait(tile.until_ms) == ()


def test_expired_tile_costs_a_life_and_the_combo_and_the_third_ends_solo():
    table = Table(Groove())
    clear_burst(table)
    for lives in (2, 1, 0):
        (tile,) = next_burst(table)
        assert table.wait(tile.until_ms)[0].kind == "expired"
        assert (table.state.boards[0].lives, table.state.boards[0].combo) == (lives, 0)
    assert (table.standings.scores, table.standings.ended_ms) == ((100,), tile.until_ms)


def test_solo_level_rises_on_the_first_free_bar_line_a_second_after_its_score():
    table = Table(Groove())
    while table.state.level < 5:
        clear_burst(table)
    starts_ms, score, reached_ms = table.state.starts_ms, 0, {}
    for verdict in table.verdicts:
        score += verdict.points
        for level, threshold in enumerate((300, 1000, 3000, 8000), 2):
            if score >= threshold:
                reached_ms.setdefault(level, verdict.at_ms)
    for level in range(2, 6):
        bars_ms = [starts_ms[level - 2] + bar * 240_000 // TEMPOS[level - 1] for bar in range(1, 50)]
        assert starts_ms[level - 1] == next(ms for ms in bars_ms if ms >= reached_ms[level] + SETTLE_MS)
    assert [(v.at_ms, *v.detail) for v in table.verdicts if v.kind == "level"] == list(
        zip(starts_ms[1:], range(2, 6), strict=True)
    )


def test_solo_level_never_falls():
    table = Table(Groove())
    clear_burst(table)
    clear_burst(table)
    for _ in range(10):
        strike_unlit(table)
    table.wait(5000)
    assert (table.standings.scores, table.state.level) == ((0,), 2)


def test_versus_lasts_75_s_and_rises_on_the_first_bar_line_after_every_12():
    table = Table(Groove(), seats=2)
    rises = [verdict.at_ms for verdict in table.wait(100_000) if verdict.kind == "level"]
    assert (rises, table.standings.ended_ms) == ([12_500, 24_500, 36_166, 49_023], 75_000)


@pytest.mark.parametrize(("left_ms", "points"), [(1200, 340), (504, 200), (4, 100)])
def test_versus_hit_earns_a_point_for_every_5_ms_left(left_ms, points):
    assert clear_burst(Table(Groove(), seats=2), after_ms=1200 - left_ms)[0].points == points


def test_each_seat_has_its_own_board_and_the_same_tile_is_a_close_call():
    table = Table(Groove(), seats=2)
    (first,) = clear_burst(table, seat=1)
    (second,) = table.press(first.at_ms + 7, (0, Strike(first.detail[0])))
    assert (second.hit, second.margin_ms, second.moves) == (True, 7, ((1, 1), (0, 1)))


def test_seat_sits_out_two_bars_and_returns_with_three_lives():
    table = Table(Groove(), seats=2)
    out_ms = next(verdict.at_ms for verdict in table.wait(5000) if verdict.kind == "out")
    assert clear_burst(table) == ()
    assert table.wait(out_ms + 4999) == ()
    assert [verdict.kind for verdict in table.wait(out_ms + 5000)] == ["back", "back"]
    assert clear_burst(table)[0].detail[2] == 1
    assert table.state.boards[0].lives == 3
