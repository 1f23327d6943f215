"""The views, drawn on plain surfaces."""

from functools import cache

import pygame
import pytest
from msgspec.structs import replace

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.frame import frame_at
from deadheat_client.presentation.match.stills import draw_film
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.views.view import EFFECT_MS, Press, Scene
from deadheat_client.window import text
from deadheat_client.window.painter import SurfacePainter
from deadheat_protocol import CATALOG, SETTLE_MS, Move, Setup
from deadheat_protocol.games.breakpoint import Click, dot_at
from deadheat_protocol.games.groove import Strike
from deadheat_protocol.games.pendulum import Tap
from deadheat_protocol.match.results import Player
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.timing import NEVER
from tests.rigs.bouts import mixed_bots, play

RECT = Rect(0, 0, 1040, 640)
UNPAINTED = (1, 2, 3)

every_game = pytest.mark.parametrize("game", CATALOG)


@pytest.fixture(autouse=True)
def fonts():
    pygame.font.init()


@pytest.fixture
def written(monkeypatch):
    """Draw a scene, and return where each string in it went."""
    places, draw = {}, text.draw

    def note(surface, string, *args, **options):
        places[string] = draw(surface, string, *args, **options)
        return places[string]

    def read(game, scene):
        places.clear()
        picture(game, scene)
        return dict(places)

    monkeypatch.setattr(text, "draw", note)
    return read


def timeline_of(game, seats, *moves):
    timeline = Timeline(CATALOG[game], Setup(1, 5, seats, 80_000), keep_ms=NEVER)
    for move in moves:
        timeline.add(move)
    return timeline


@cache
def played(game, seats):
    setup = timeline_of(game, seats).setup
    bout = play(CATALOG[game], setup, mixed_bots(game, setup))
    timeline = timeline_of(game, seats, *bout.moves)
    for ms in range(1000, 80_000, 1000):
        timeline.seal(ms)
    return timeline, bout


def scene_at(timeline, ms, seat=0, **options):
    step = timeline.at(ms, since_ms=ms - EFFECT_MS)
    settled = timeline.at(ms - SETTLE_MS, since_ms=ms - EFFECT_MS)
    return Scene(step.state, step.verdicts, ms, seat, settled=settled, **options)


def picture(game, scene):
    surface = pygame.Surface(RECT[2:])
    VIEWS[game].paint(SurfacePainter(surface), RECT, scene)
    return surface


def pixels(game, scene):
    return pygame.image.tobytes(picture(game, scene), "RGB")


def dot_share(timeline, ms):
    x, y = dot_at(timeline.at(ms).state.path, ms)
    return x / 800_000, y / 450_000


def click_on_dot(timeline, ms, seat=0):
    return Move(ms, seat, ms, VIEWS["breakpoint"].action(Press(None, dot_share(timeline, ms), 0)))


def test_every_game_has_a_view_and_no_two_keys_share_a_name():
    names = [key.name for view in VIEWS.values() for key in view.keys]
    assert (set(VIEWS), len(set(names))) == (set(CATALOG), len(names))


@every_game
@pytest.mark.parametrize(
    ("seats", "seat"), [(1, 0), (1, None), (2, 1), (2, None), (3, 0), (5, None), (8, 7), (8, None)]
)
@pytest.mark.parametrize("size", [(801, 399), (300, 500), (9, 5)])
def test_view_paints_all_of_its_rectangle_and_nothing_else(game, seats, seat, size):
    timeline, bout = played(game, seats)
    rect = pygame.Rect((30, 20), size)
    surface = pygame.Surface(rect.inflate(60, 40).size)
    kinds = {verdict.kind: verdict.at_ms + 60 for verdict in bout.verdicts}
    for ms in (-3000, 0, *kinds.values(), bout.standings.ended_ms + 900):
        surface.fill(UNPAINTED)
        scene = scene_at(timeline, ms, seat, names=["東京 " * 6] * seats, pointers=[(0.99, 0.01)] * seats)
        VIEWS[game].paint(SurfacePainter(surface), Rect(*rect), scene)
        painted = pygame.mask.from_threshold(surface, UNPAINTED, (1, 1, 1))
        painted.invert()
        assert painted.get_bounding_rects() == [rect]
        assert painted.count() > 0.999 * rect.w * rect.h
        assert surface.get_clip() == surface.get_rect()


@every_game
def test_picture_does_not_depend_on_what_was_drawn_before(game):
    timeline, bout = played(game, 8)
    times = [verdict.at_ms + 40 for verdict in bout.verdicts[:: len(bout.verdicts) // 6]]
    forwards = [pixels(game, scene_at(timeline, ms)) for ms in times]
    assert [pixels(game, scene_at(timeline, ms)) for ms in reversed(times)] == forwards[::-1]
    assert len(set(forwards)) == len(times)


@every_game
def test_player_hears_their_own_verdicts_and_a_spectator_everyones(game):
    view, (_, bout) = VIEWS[game], played(game, 2)
    theirs = [verdict for verdict in bout.verdicts if verdict.seat == 1 and verdict.hit is not None]
    assert {view.cue(verdict, 0) for verdict in theirs} == {None}
    for verdict in theirs:
        assert view.cue(verdict, 1) == view.cue(verdict, None)
        assert view.cue(verdict, 1) in (("perfect", "hit") if verdict.hit else ("miss", "life"))
    assert "level" in {view.cue(verdict, 1) for verdict in bout.verdicts}
    assert view.ends_ms(bout.state) == bout.standings.ended_ms


@pytest.mark.parametrize(
    "rect", [pygame.Rect(0, 50, 800, 400), pygame.Rect(0, 240, 3840, 1920), pygame.Rect(0, 60, 390, 740)]
)
def test_click_on_the_drawn_dot_hits_at_any_size(rect):
    view, timeline, surface = VIEWS["breakpoint"], timeline_of("breakpoint", 1), pygame.Surface(rect.bottomright)
    view.paint(SurfacePainter(surface), Rect(*rect), scene_at(timeline, 500))
    area = view.pointing_area(Rect(*rect), 1)
    x, y = pygame.mask.from_threshold(surface.subsurface(area), theme.WHITE, (30, 30, 30)).centroid()
    timeline.add(Move(516, 0, 1, view.action(Press(None, view.share_at(Rect(*rect), 1, (area.x + x, area.y + y)), 16))))
    assert timeline.at(516).verdicts[0].hit


def test_breakpoint_ignores_clicks_outside_the_arena_and_bounds_the_frame_age():
    action = VIEWS["breakpoint"].action
    assert [action(Press("breakpoint.click", pointer, 0)) for pointer in (None, (-0.01, 0.5), (0.5, 1.01))] == [
        None
    ] * 3
    assert [action(Press(None, (1, 0), age_ms)) for age_ms in (-400, 900)] == [Click(800, 0, -80), Click(800, 0, 120)]
    assert [action(Press(None, (x, 0), 0, by_touch=True)) for x in (-0.01, -0.1)] == [Click(0, 0, 0), None]


def test_dot_is_hidden_before_solo_starts_and_grows_under_the_pointer():
    def white_pixels(scene):
        arena = picture("breakpoint", scene).subsurface(VIEWS["breakpoint"].pointing_area(RECT, 1))
        return pygame.mask.from_threshold(arena, theme.WHITE, (30, 30, 30)).count()

    timeline = timeline_of("breakpoint", 1)
    scenes = scene_at(timeline, -1), scene_at(timeline, 0), scene_at(timeline, 0, hover=(0.5, 0.5))
    idle, plain, hovered = map(white_pixels, scenes)
    assert 0 == idle < plain < hovered


def test_overturned_first_place_says_so_and_nothing_else_moves(written):
    timeline = timeline_of("breakpoint", 2)
    at_ms = timeline.at(0).state.round.lit_ms + 250
    timeline.add(click_on_dot(timeline, at_ms))
    predicted = written("breakpoint", scene_at(timeline, at_ms + 100))
    timeline.add(click_on_dot(timeline, at_ms - 4, seat=1))
    corrected = written("breakpoint", scene_at(timeline, at_ms + 100))
    assert predicted["FIRST +50"].center == corrected["beaten by 4 ms"].center
    assert all(predicted[line] == corrected[line] for line in ("GREAT HIT!", "250 ms  +100  +10 streak"))


def test_breakpoint_message_lasts_a_second_and_a_half(written):
    timeline = timeline_of("breakpoint", 1, Move(100, 0, 1, Click(0, 0, 0)))
    assert ["MISS!" in written("breakpoint", scene_at(timeline, ms)) for ms in (100, 1599, 1600)] == [True, True, False]


@pytest.mark.parametrize("rect", [RECT, Rect(0, 0, 390, 740)], ids=["wide", "upright"])
@pytest.mark.parametrize(("seats", "seat"), [(1, 0), (2, 1), (8, 3), (8, None)])
def test_no_word_lies_in_breakpoints_arena_or_has_the_dots_colour(monkeypatch, rect, seats, seat):
    view, (timeline, bout), words = VIEWS["breakpoint"], played("breakpoint", seats), []
    painter, write = SurfacePainter(pygame.Surface(rect[2:])), SurfacePainter.text

    def note(self, string, at, size, colour, *rest, **options):
        words.append((pygame.Rect(write(self, string, at, size, colour, *rest, **options)), colour))

    monkeypatch.setattr(SurfacePainter, "text", note)
    for ms in {(verdict.kind, verdict.seat): verdict.at_ms + 60 for verdict in bout.verdicts}.values():
        view.paint(painter, rect, scene_at(timeline, ms, seat, names=["W" * 20] * seats))
    arena = pygame.Rect(view.pointing_area(rect, seats))
    assert words
    assert [box for box, colour in words if box.colliderect(arena) or colour == theme.CYAN] == []


def test_opponents_clicks_leave_no_mark_in_a_players_arena():
    calm, clicked = timeline_of("breakpoint", 8), timeline_of("breakpoint", 8)
    at_ms = calm.at(0).state.round.lit_ms + 250
    clicked.add(click_on_dot(calm, at_ms, seat=0))
    arena = VIEWS["breakpoint"].pointing_area(RECT, 8)
    pictures = [picture("breakpoint", scene_at(each, at_ms + 100, 1)).subsurface(arena) for each in (calm, clicked)]
    assert len({pygame.image.tobytes(each, "RGB") for each in pictures}) == 1


@pytest.mark.parametrize("gap_ms", [4, 200])
def test_photo_finish_magnifies_the_clicks_and_the_dot_wherever_the_pointers_were(gap_ms):
    timeline, players = timeline_of("breakpoint", 2), (Player("a", "a", False), Player("b", "b", False))
    at_ms = timeline.at(0).state.round.lit_ms + 200
    for seat in (0, 1):
        timeline.add(click_on_dot(timeline, at_ms + seat * gap_ms, seat))
    painter, loupe = SurfacePainter(pygame.Surface((1280, 720))), []

    def scaled(box, width, height, draw, **_):
        loupe.append(pygame.Surface((width, height)))
        draw(SurfacePainter(loupe[0]))

    painter.scaled = scaled
    frame = frame_at(timeline, at_ms + gap_ms, players, tracks=[bytes([9, 9]) * 100] * 2)
    draw_film(Stage(painter), Rect(40, 40, 720, 460), [frame], [0, 1])
    for colour in (theme.WHITE, *theme.SEAT_COLOURS[:2]):
        assert pygame.mask.from_threshold(loupe[0], colour, (6, 6, 6)).count() > 10


def test_versus_pips_tell_a_hit_from_a_miss_from_no_tap_and_claim_nothing_unseen():
    timeline, ms = timeline_of("pendulum", 2), 0
    for number, error_ms in enumerate([5, 400, None, -5]):
        state = timeline.at(ms).state
        if error_ms is not None:
            timeline.add(Move(state.stage.crossing_ms(1) + error_ms, 0, number, Tap()))
        timeline.add(Move(state.stage.crossing_ms(1), 1, number, Tap()))
        ms = state.stage_ends_ms
    timeline.seal(ms)

    def pips(remembered):
        drawn = picture("pendulum", scene_at(timeline, ms + 100, remembered=remembered))
        return [pytest.approx(drawn.get_at((358 + 36 * index, 25))[:3], abs=8) for index in range(6)]

    green, red, grey = theme.GREEN, theme.RED, theme.MUTED
    assert pips(timeline.at(ms, since_ms=0).verdicts) == [green, red, red, green, theme.GOLD, theme.LINE]
    assert pips(()) == [grey, grey, grey, green, theme.GOLD, theme.LINE]


def test_reduced_flashing_removes_the_arena_flash_and_the_beat_rings():
    missed, calm = timeline_of("breakpoint", 1, Move(100, 0, 1, Click(0, 0, 0))), timeline_of("breakpoint", 1)
    scenes = scene_at(missed, 110), scene_at(missed, 110, reduced_flashing=True), scene_at(calm, 110)
    flashed, reduced, plain = (picture("breakpoint", scene).get_at((1000, 600)) for scene in scenes)
    assert flashed.r > reduced.r == plain.r

    def margins(**options):
        scenes = [scene_at(timeline_of("groove", 1), ms, **options) for ms in (200, 300)]
        return {pygame.image.tobytes(picture("groove", s).subsurface(0, 0, 250, 640), "RGB") for s in scenes}

    assert (len(margins()), len(margins(reduced_flashing=True))) == (2, 1)


@pytest.mark.parametrize(("error_ms", "call"), [(-260, "EARLY"), (260, "LATE")])
def test_pendulum_miss_says_which_way_and_by_how_much(written, error_ms, call):
    timeline = timeline_of("pendulum", 1)
    at_ms = timeline.at(0).state.stage.crossing_ms(1) + error_ms
    timeline.add(Move(at_ms, 0, 1, Tap()))
    assert {call, "by 260 ms"} <= set(written("pendulum", scene_at(timeline, at_ms + 100)))


def test_opponents_tap_is_hidden_until_the_stage_ends(written):
    untapped = timeline_of("pendulum", 2)
    state = untapped.at(0).state
    tapped, end_ms = timeline_of("pendulum", 2, Move(state.stage.crossing_ms(0) + 12, 1, 1, Tap())), state.stage_ends_ms
    for ms in (800, end_ms - 1):
        assert pixels("pendulum", scene_at(tapped, ms)) == pixels("pendulum", scene_at(untapped, ms))
    assert "12 ms late" in written("pendulum", scene_at(tapped, 800, seat=None))
    assert {"12 ms late", "+1,087"} <= set(written("pendulum", scene_at(tapped, end_ms)))


def test_pendulum_summary_has_the_taps_and_every_stage():
    _, bout = played("pendulum", 1)
    labels, values = zip(*VIEWS["pendulum"].summary(bout.state), strict=True)
    assert labels == ("Taps used", *(f"Stage {number}" for number in range(1, 11)))
    assert values[0] == str(len(bout.moves))


def test_groove_keys_and_pointer_reach_the_same_sixteen_tiles():
    view = VIEWS["groove"]
    assert [key.scancode for key in view.keys[::5]] == [pygame.KSCAN_1, pygame.KSCAN_W, pygame.KSCAN_D, pygame.KSCAN_V]
    for cell, key in enumerate(view.keys):
        pointer = (cell % 4 + 0.5) / 4, (cell // 4 + 0.5) / 4
        assert view.action(Press(key.name, None, 0)) == view.action(Press(None, pointer, 0)) == Strike(cell)
    assert view.action(Press(None, (1.0, 0.5), 0)) is None


def test_groove_hints_show_the_players_own_layout(written):
    hints = written("groove", scene_at(timeline_of("groove", 1), 0, key_labels={"groove.4": "Й"}))
    assert ("Й" in hints, "Q" in hints, "W" in hints) == (True, False, True)


def test_opponents_board_is_drawn_from_settled_time():
    idle = timeline_of("groove", 2)
    (tile,) = idle.at(1500).state.tiles
    struck = timeline_of("groove", 2, Move(1500, 1, 1, Strike(tile.cell)))
    same = [pixels("groove", scene_at(struck, ms)) == pixels("groove", scene_at(idle, ms)) for ms in (2499, 2500)]
    assert same == [True, False]


@pytest.mark.parametrize("seats", [1, 2])
def test_beats_known_a_second_ahead_join_up_across_every_change_of_tempo(seats):
    view, (timeline, bout) = VIEWS["groove"], played("groove", seats)
    final = replace(bout.state, ends_ms=NEVER)
    times = range(0, bout.standings.ended_ms - SETTLE_MS, 100)
    ahead = [beat for ms in times for beat in view.beats(timeline.at(ms).state, ms + 900, ms + SETTLE_MS)]
    assert ahead == view.beats(final, 900, times[-1] + SETTLE_MS)
    assert [beat.at_ms + beat.length_ms for beat in ahead[:-1]] == [beat.at_ms for beat in ahead[1:]]
    assert [beat.in_bar for beat in ahead] == [(2 + index) % 4 for index in range(len(ahead))]
    assert {beat.length_ms for beat in ahead} >= {60_000 // bpm for bpm in (96, 120, 144, 168, 192)}
