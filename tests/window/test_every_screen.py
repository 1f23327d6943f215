"""Every screen that a random walk comes to fits the window, in a language that is 40% longer."""

from math import inf

import pytest

from deadheat_client.presentation.ui.screens import Playfield
from tests.rigs.visitor import Visitor
from tests.rigs.walker import Walker, walking_town


@pytest.mark.parametrize("seed", range(2))
def test_no_text_is_cut_or_overprinted(desk, monkeypatch, seed):
    town, found, checked = walking_town(seed), set(), set()
    visitor = Visitor(desk, monkeypatch, town)
    desk.app.quit()
    monkeypatch.setattr(type(desk.app.platform), "web", visitor.platform.web, raising=False)
    monkeypatch.setattr(desk.app.platform, "work", visitor.platform.work)
    visitor.platform.profile.player_id = desk.profile.player_id

    def run(ms):
        for _ in range(ms // 100):
            town.run(100)
            desk.now_ms = town.world.now_ms
            desk.app.update(desk.now_ms)
            desk.app.lay_out(desk.now_ms)

    def inspect():
        screen = desk.app.screens[desk.top]
        kind = type(desk.top).__name__, *sorted({control.id for control in desk.app.controls.values()})
        # A game's own numbers fly over each other.
        is_settled = desk.app.guard.next_change_ms(desk.now_ms) == inf
        if is_settled and kind not in checked and not (isinstance(screen, Playfield) and desk.top.playing):
            checked.add(kind)
            visitor.picture(f"walk-{kind[0]}-{len(kind)}")
            found.update((kind[0], *misfit) for misfit in desk.misfits())

    seen = Walker(desk.app, town, visitor.platform, seed, run, inspect).walk(500)
    assert len(seen) >= 15
    assert found == set()
