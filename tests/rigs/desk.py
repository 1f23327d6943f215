"""The window's own loop and screens in the test's process, with no display and, if wanted, a clock that stands."""

from contextlib import closing, contextmanager, nullcontext
from math import inf

import pygame
import pytest

from deadheat_client import clock
from deadheat_client.presentation import lines
from deadheat_client.profile import Profile
from deadheat_client.window import painter, text
from deadheat_client.window.app import App
from deadheat_client.window.audio import Sound
from deadheat_client.window.canvas import Canvas
from deadheat_client.window.display import Display
from deadheat_client.window.repaint import Repaint
from deadheat_protocol.language import speaking
from tests.rigs.processes import wait_until
from tests.rigs.trees import PSEUDO, names_of_control, words_in

FRAME_MS = 50
CHECKED_SIZES = (800, 450), (1920, 1080)


class Ears(Sound):
    """The real thing, which also notes what it was asked for."""

    def __init__(self, profile):
        super().__init__(profile)
        self.heard, self.rhythm = [], None

    def play(self, name):
        self.heard.append(name)
        super().play(name)

    def drum(self, rhythm):
        self.rhythm = rhythm
        super().drum(rhythm)


class Desk:
    def __init__(self, app, patch):
        self.app, self.profile, self.sound = app, app.profile, app.sound
        self.now_ms = None
        self._patch, self._texts, self._clips = patch, [], []
        draw = text.draw

        def noted(canvas, string, *arguments, **options):
            place = draw(canvas, string, *arguments, **options)
            self._texts.append((canvas, string, place))
            self._clips.append((string, place, pygame.Rect(canvas.clip())))
            return place

        patch.setattr(text, "draw", noted)

    @property
    def top(self):
        return self.app.top

    def stop_clock(self):
        """From now on time passes only by `run`."""
        self.now_ms = round(clock.local_ms()) + 100
        self._patch.setattr(clock, "perf_counter_ns", lambda: round(self.now_ms * 1_000_000))

    def open(self, screen):
        self.app.push(screen)
        self.app.step()
        return screen

    def run(self, ms, frame_ms=FRAME_MS):
        until_ms = self.now_ms + ms
        while self.now_ms < until_ms:
            self.now_ms = min(until_ms, self.now_ms + frame_ms)
            self.app.step()

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))
        self.app.step()

    def press(self, name, scancode=None):
        """A key by its name in pygame's constants, such as RETURN or q."""
        key, scancode = getattr(pygame, f"K_{name}"), scancode or getattr(pygame, f"KSCAN_{name.upper()}")
        if name in ("RETURN", "LEFT", "RIGHT") and not self.app.playing:
            self.settle()
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            self.post(kind, key=key, scancode=scancode, mod=0)

    def click_at(self, position, button=pygame.BUTTON_LEFT, touch=False):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.post(kind, pos=position, button=button, touch=touch)

    def settle(self):
        """Let the moment pass in which new controls ignore presses."""
        self.app.redraw()
        self.app.step()
        while self.app.models and self.app.guard.next_change_ms(clock.local_ms()) < inf:
            self.run(100) if self.now_ms else self.app.step()

    def spot(self, name):
        """Where the control with this key, label or subject is on screen, once it has been scrolled into view."""
        self.look()
        hands = self.app.view_of(self.top).hands
        spot = next((each for each in hands.spots.values() if name in names_of_control(each.control)), None)
        if spot and spot.visible and not spot.visible.contains(spot.area.center):
            hands.scrolled += spot.area.centery - spot.visible.centery
            return self.spot(name)
        return spot and self.app._stage.rect(spot.area)

    def click(self, name, across=0.5):
        self.wait(lambda: self.spot(name), f"the control {name!r}")
        self.settle()
        rect = self.spot(name)
        self.click_at((rect.x + rect.width * across, rect.bottom - min(rect.height / 2, 12)))

    def look(self, size=None):
        """Draw all of the window afresh, and return each string in it with its place."""
        self._texts.clear()
        self._clips.clear()
        frame = nullcontext(Canvas(pygame.Surface(size))) if size else self.app.display.frame()
        with pytest.MonkeyPatch.context() as patch, frame as canvas:
            patch.setattr(painter.SurfacePainter, "layer", self._layer_afresh)
            patch.setattr(Repaint, "part", Canvas.part)
            self.app.redraw()
            self.app.draw(canvas, clock.local_ms())
        return [(string, place) for drawn_on, string, place in self._texts if drawn_on._surface is canvas._surface]

    def misfits(self):
        """What is cut short or overprinted on the top screen, at the smallest and a large size, in longer words."""
        found, fit, app = [], lines.fit, self.app

        def noted_fit(width, string, *room):
            if (fitted := fit(width, string, *room)) != string and "«" in string:
                found.append(("cut", string))
            return fitted

        with pytest.MonkeyPatch.context() as patch, speaking(PSEUDO):
            patch.setattr(lines, "fit", noted_fit)
            patch.setattr(app, "toasts", [])
            patch.setattr(type(app), "visible", [app.top])
            for size in CHECKED_SIZES:
                texts = self.look(size)
                screen, window = app.screens[app.top], pygame.Rect((0, 0), size)
                if getattr(screen, "card", None):
                    on_card = " ".join(words_in(screen.card)).lower()
                    texts = [(string, place) for string, place in texts if "«" in string and string.lower() in on_card]
                clips = {(string, tuple(place)): clip for string, place, clip in self._clips}
                boxes = []
                for string, place in texts:
                    clip = clips.get((string, tuple(place)), window)
                    if string.strip() and (place.left < -1 or place.right > window.right + 1):
                        found.append(("outside", string))
                    box = place.inflate(-4, -0.45 * place.height).clip(clip)
                    found += [("overprinted", string, other) for other, its in boxes if box.colliderect(its)]
                    boxes += [(string, box)] * bool(string.strip())
        app.redraw()
        return found

    @property
    def _layer_afresh(self):
        """The text of a small layer, such as a seat of the scoreboard, counts as the window's own."""
        kept = painter.SurfacePainter.layer

        def layer(on, box, draw, *facts, **options):
            first = len(self._texts)
            if box[3] < on.area.height / 8:
                draw(painter.SurfacePainter(pygame.Surface(box[2:])), *facts)
            fresh = [(on.canvas, string, place.move(box[:2])) for _, string, place in self._texts[first:]]
            kept(on, box, draw, *facts, **options)
            self._texts[first:] = fresh

        return layer

    def says(self, part):
        return part.lower() in " ".join(string for string, _ in self.look()).lower()

    def wait(self, condition, what):
        def met():
            self.app.step()
            return condition()

        return wait_until(met, what)

    def wait_text(self, part):
        self.wait(lambda: self.says(part), f"the text {part!r}")


@contextmanager
def desk_with(audio_driver):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SDL_VIDEODRIVER", "dummy")
        patch.setenv("SDL_AUDIODRIVER", audio_driver)
        profile = Profile()
        with closing(Display()) as display, closing(Ears(profile)) as sound:
            app = App(display, profile, sound)
            try:
                yield Desk(app, patch)
            finally:
                app.quit()
