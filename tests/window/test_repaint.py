"""The window paints and hands over only what has changed, and still shows what a whole repaint would."""

import random
import struct
import zlib

import pygame
import pytest

from deadheat_client.presentation.match.frame import Conditions, frame_at
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.sources import Source
from deadheat_client.presentation.screens.dialogs import Notice
from deadheat_client.presentation.screens.match.match import MatchModel
from deadheat_client.window.canvas import Canvas
from deadheat_client.window.painter import SurfacePainter
from deadheat_client.window.repaint import Repaint
from deadheat_protocol import CATALOG
from tests.rigs.processes import wait_until
from tests.rigs.replays import TRIPS_MS, replay_of
from tests.rigs.window import SMALL, Window

SIZE = 1003, 571
"""Neither the stage's shape nor a whole number of tiles."""


class Screen:
    """Is painted a frame at a time, and is handed only the rectangles that were painted."""

    def __init__(self, size):
        self.painted, self.handed, self.whole = (pygame.Surface(size) for _ in range(3))
        self.shown, self.shares = None, []

    def differs_from_a_whole_repaint(self, draw):
        self.shown = Repaint(self.painted, self.shown)
        draw(self.shown)
        rects = self.shown.finish()
        self.handed.blits([(self.painted, rect, rect) for rect in rects])
        self.shares.append(sum(rect.w * rect.h for rect in rects) / (self.whole.width * self.whole.height))
        draw(Canvas(self.whole))
        return len({zlib.crc32(each.get_buffer()) for each in (self.painted, self.handed, self.whole)}) > 1


class Played(Source):
    def __init__(self, recording, seat):
        self.recording, self.seat = recording, seat

    def frame(self, now):
        replay, timeline = self.recording.replay, self.recording.run.timeline
        away_ms = (20_000 - now,) if 5000 < now < 7000 else ()
        connection = Conditions([trip + now // 3000 for trip in TRIPS_MS], away_ms, spectators=now // 4000 + 1)
        tracks = replay.pointers if self.seat is None else ()
        return frame_at(timeline, now, replay.result.players, self.seat, tracks=tracks, connection=connection)


@pytest.mark.parametrize("game", CATALOG)
@pytest.mark.parametrize(("seats", "seat"), [(1, 0), (8, 3), (8, None)])
def test_a_match_painted_change_by_change_equals_a_whole_repaint(desk, game, seats, seat):
    app, screen, recording = desk.app, Screen(SIZE), Recording.of(replay_of(game, seats, limit_ms=20_000))
    (model := MatchModel(app)).show(Played(recording, seat))
    app.push(model)
    verdicts = recording.verdicts()
    starts = sorted({-1500, 6000, *(verdict.at_ms - 10 for verdict in verdicts[:: len(verdicts) // 6 + 1])})
    times = [start + later for start in starts for later in (0, 8, 16, 25, 33, 120, 128, 400, 408, 1100, 1108)]
    for index, now_ms in enumerate(times):
        if index == len(times) - 14:
            app.toast("A toast")
        elif index == len(times) - 10:
            app.push(Notice(app, "A dialog", "It shades the match."))
        elif index == len(times) - 4:
            app.top.close()
        model.update(now_ms)
        assert not screen.differs_from_a_whole_repaint(lambda canvas, now_ms=now_ms: app.draw(canvas, now_ms)), now_ms
    assert sorted(screen.shares)[len(times) // 4] < 0.5


def random_mark(chance):
    def point():
        return chance.uniform(-60, 460), chance.uniform(-60, 360)

    colour, box = tuple(chance.choices(range(256), k=3)), (*point(), chance.uniform(0, 200), chance.uniform(0, 200))
    name, *arguments = chance.choice(
        [
            ("fill", box, colour),
            ("wash", box, colour, chance.random()),
            ("flash", box, colour, 0.3),
            ("panel", box, None, colour, 9, 2),
            ("glow", point(), 40, colour),
            ("disc", point(), chance.uniform(1, 300), colour, chance.choice([0, 1, 3, 9])),
            ("stroke", (point(), point()), colour, chance.choice([1, 2, 9])),
            ("seat", 2, point(), 20, colour, chance.random()),
            ("text", "Dead Heat", point(), 30, colour, "center"),
        ]
    )
    clip, options = chance.choice([(0, 0, 400, 300), (*point(), 250, 200)]), {}
    if name == "disc":
        options = {"smooth": chance.random() < 0.5}

    def draw(painter):
        with painter.clipped(clip):
            getattr(painter, name)(*arguments, **options)

    return chance.choice([draw, lambda painter: painter.part(draw, lambda: draw(painter))])


def test_marks_that_come_go_repeat_and_change_places_leave_nothing_behind():
    pygame.font.init()
    chance, screen = random.Random(1), Screen((400, 300))
    marks = [random_mark(chance) for _ in range(8)]

    def draw(canvas):
        painter = SurfacePainter(canvas)
        painter.gradient(painter.area, (0, 0, 0), (20, 40, 90))
        for mark in marks:
            mark(painter)

    for frame in range(600):
        taken = marks.pop(chance.randrange(len(marks)))
        marks.insert(chance.randrange(len(marks) + 1), chance.choice([taken, marks[0], *[random_mark(chance)] * 2]))
        assert not screen.differs_from_a_whole_repaint(draw), frame


def test_a_frame_that_is_like_the_last_paints_nothing(desk):
    (model := MatchModel(desk.app)).show(Played(Recording.of(replay_of("breakpoint", 8, limit_ms=20_000)), 0))
    desk.app.push(model)
    model.update(3000)
    screen = Screen(SIZE)
    for _ in range(4):
        assert not screen.differs_from_a_whole_repaint(lambda canvas: desk.app.draw(canvas, 3000))
    assert (screen.shares[0], screen.shares[-1]) == (1, 0)


def x_picture(folder):
    """What the X server shows, from its file of 32-bit pixels in the XWD format."""
    data = (folder / "Xvfb_screen0").read_bytes()
    width, height = struct.unpack_from(">2I", data, 16)
    return pygame.image.frombytes(data[-4 * width * height :], (width, height), "BGRA")


@pytest.mark.linux
def test_the_x_server_shows_the_surface_through_play_a_dialog_a_resize_an_expose_and_full_screen(tmp_path):
    # Without a backing store, the server forgets what leaves the screen.
    with Window("solo", "groove", size=SMALL, x_flags=("-fbdir", tmp_path, "-bs", "-nocursor")) as window:

        def shows_its_surface():
            with window.held("__import__('zlib').crc32(pygame.image.tobytes(app.display.surface, 'RGB'))") as own:
                box = (0, 0), window_size
                return zlib.crc32(pygame.image.tobytes(x_picture(tmp_path).subsurface(box), "RGB")) == own

        window_size = SMALL
        window.click("start")
        for now_ms in (100, 400, 700):
            wait_until(lambda now_ms=now_ms: window.ask(f"app.top.in_play and app.top.frame.now_ms > {now_ms}"), "play")
            assert shows_its_surface()
        window.press("p")
        window.wait_text("PAUSED")
        assert shows_its_surface()

        window.resize(window_size := (700, 410))
        wait_until(shows_its_surface, "the new size")
        window.xdotool("windowmove", "--sync", window.id, 400, 200, "windowmove", "--sync", window.id, 0, 0)
        wait_until(shows_its_surface, "the part that had left the screen")
        window.xdotool("windowunmap", "--sync", window.id, "windowmap", "--sync", window.id)
        wait_until(shows_its_surface, "the window that had been hidden")

        window.focus()
        window.press("F11")
        window.wait(lambda look: tuple(look["size"]) == SMALL, "full screen")
        # There is no window manager to grant it.
        window.resize(window_size := SMALL)
        wait_until(shows_its_surface, "the full screen")
