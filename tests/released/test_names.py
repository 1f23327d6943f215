"""What the release's manual offered to programs is where it was, and works as it did."""

from importlib import import_module

import pygame
import pytest

from deadheat_client.presentation.models.match.solo import SoloModel
from deadheat_client.window.views import VIEWS
from deadheat_client.window.views.sketch import MIDDLE, Layout, Sketch
from deadheat_client.window.views.view import Guide, Key, Scene, View
from deadheat_protocol import CATALOG, Setup
from deadheat_protocol.games.pendulum import Tap
from tests.rigs.desk import desk_with

OFFERED = {
    "deadheat_protocol": "Rules Setup Move Step Verdict Standings SETTLE_MS draw between Catalog CATALOG",
    "deadheat_protocol.catalog": "CATALOG",
    "deadheat_protocol.maths": "sine cosine",
    "deadheat_protocol.rules": "Rules",
    "deadheat_server": "Server Settings",
    "deadheat_client.address": "Address parse_address",
    "deadheat_client.identity": "Identity",
    "deadheat_client.session": "Session Dial Transmit HangUp",
    "deadheat_client.session.session": "Session",
    "deadheat_client.bots": "BOTS Person",
    "deadheat_client.bots.bot": "Person Bot",
    "deadheat_client.window.views": "VIEWS",
    "deadheat_client.window.views.view": "View Scene Press Key Guide Beat",
    "deadheat_client.window.views.sketch": "Sketch Layout",
}
LAMP, BOX = (250, 0, 120), (MIDDLE - 100, 100, 200, 80)


class ReleasedView(View):
    accent = LAMP
    cursor = pygame.SYSTEM_CURSOR_CROSSHAIR
    keys = (Key("released.tap", "Tap", pygame.KSCAN_SPACE),)
    guide = Guide("A lamp.", "Press.", (), (), ())

    def draw(self, surface, rect, scene):
        sketch = Sketch(surface, rect)
        with sketch.clipped(rect):
            surface.fill((0, 0, 0), rect)
            pygame.draw.rect(sketch.surface, LAMP, sketch.box(BOX).inflate(4, 4))
            sketch.text(f"taps {scene.state.seats[0].taps}", (MIDDLE, 40), 30)
            sketch.orb((100, 100), 20, LAMP)

    def play_area(self, rect, seats):
        return Layout(rect).box(BOX).clip(rect)

    def action(self, press):
        return Tap() if press.key or all(0 <= share <= 1 for share in press.pointer) else None

    def cue(self, verdict, seat):
        return None

    def ends_ms(self, state):
        return None

    def summary(self, state):
        return ()


@pytest.mark.parametrize(("module", "name"), [(module, name) for module in OFFERED for name in OFFERED[module].split()])
def test_a_name_imports_from_its_released_path(module, name):
    assert hasattr(import_module(module), name)


def test_a_view_written_for_the_release_is_drawn_and_played_in_the_window(monkeypatch):
    monkeypatch.setitem(import_module("deadheat_client.presentation.views").VIEWS, "pendulum", None)
    VIEWS["pendulum"] = ReleasedView()
    with desk_with("dummy") as desk:
        desk.stop_clock()
        desk.open(SoloModel(desk.app, "pendulum"))
        desk.press("RETURN")
        desk.run(700)
        lit = pygame.mask.from_threshold(desk.app.display.surface, LAMP, (1, 1, 1))
        (lamp,) = lit.connected_component().get_bounding_rects()
        desk.click_at((lamp.right + 50, lamp.centery))
        desk.run(100)
        assert desk.says("taps 0")
        desk.click_at(lamp.center)
        desk.run(100)
        assert desk.says("taps 1")
        assert desk.app.screen_of(desk.top).cursor == pygame.SYSTEM_CURSOR_CROSSHAIR


@pytest.mark.parametrize("game", CATALOG)
def test_a_program_can_still_draw_a_built_in_view_on_a_surface(game):
    pygame.font.init()
    surface, rect = pygame.Surface((600, 400)), pygame.Rect(40, 40, 520, 320)
    VIEWS[game].draw(surface, rect, Scene(CATALOG[game].start(Setup(1, 1, 1)), (), 0, 0))
    painted = pygame.mask.from_threshold(surface, (0, 0, 0), (1, 1, 1))
    painted.invert()
    assert painted.get_bounding_rects() == [rect]
    assert rect.contains(VIEWS[game].play_area(rect, 1))
