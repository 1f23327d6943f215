"""How to play each game, on one screen."""

from collections.abc import Sequence

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import columns
from deadheat_client.presentation.lines import LINE_HEIGHT
from deadheat_client.presentation.models.guide import GuideModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.ui import BODY, Ui

_SIZES = (20, 19, 18, 17, 16, 15, 14)
_INDENT = 20
_POINT_GAP = 8


class GuideScreen(Screen[GuideModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        guide = self.model
        accent, sections = VIEWS[guide.game].accent, guide.sections
        ui.page(guide.title, guide.back, colour=accent)
        games.draw_tabs(ui, guide.game, guide.set_game)
        ui.text(guide.tagline, (BODY.x, BODY.y + 6), 23, bold=True, max_width=BODY.width)
        ui.paragraph(guide.controls, (BODY.x, BODY.y + 26, BODY.width, 56), 19, accent)
        boxes = columns((BODY.x, BODY.y + 84, BODY.width, 432), len(sections))
        room = boxes[0].inflate(-32, -60)
        fitting = (s for s in _SIZES if all(_height(ui, p, room.width, s) <= room.height for p in sections.values()))
        size = next(fitting, _SIZES[-1])
        for (heading, points), box in zip(sections.items(), boxes, strict=True):
            ui.panel(box)
            ui.caption(heading, (box.x + 16, box.y + 26), theme.GOLD if box is boxes[-1] else accent)
            top = box.y + 50
            for point in points:
                ui.disc((box.x + 20, top + size * 0.7), 3, theme.MUTED)
                place = box.x + 16 + _INDENT, top, room.width - _INDENT, box.bottom - top
                top = ui.paragraph(point, place, size, theme.TEXT) + _POINT_GAP
        if guide.offers_play:
            bot, solo = columns((BODY.centerx - 300, BODY.bottom - 36, 600, theme.CONTROL_HEIGHT), 2)
            ui.button(bot, *guide.play_bot, colour=theme.GREEN, icon=icons.BOT, primary=True)
            ui.button(solo, *guide.play_solo, icon=icons.TARGET)


def _height(ui: Ui, points: Sequence[str], width: float, size: float) -> float:
    return sum(len(ui.lines(point, width - _INDENT, size)) * size * LINE_HEIGHT + _POINT_GAP for point in points)
