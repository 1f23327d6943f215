"""The photo finish."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.match.contest import Contest
from deadheat_client.presentation.models.match.photo_finish import PhotoFinishModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_protocol.match.story import CLOSEST_CALLS

_STILL = Rect(BODY.x, 104, 720, 420)
_CHART = Rect(BODY.x, 538, 720, 162)
_SIDE = Rect(BODY.x + 740, 104, BODY.width - 740, 596)
_SLOW_MOTION_KEY = "slow motion"


class PhotoFinishScreen(Screen[PhotoFinishModel]):
    _chosen = 0

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        if model.chosen != self._chosen:
            self._chosen = model.chosen
            self.controls.choose(_SLOW_MOTION_KEY)
        ui.page(model.title, model.back, model.note, theme.GOLD)
        model.paint_stills(ui, _STILL)
        model.paint_chart(ui, _CHART)
        if model.contest:
            self._draw_tabs(ui)
            self._draw_contest(ui, model.contest)
        else:
            ui.panel(_SIDE, None)
            ui.paragraph(model.no_calls, _SIDE.inflate(-48, 0), centred=True)

    def _draw_tabs(self, ui: Ui) -> None:
        boxes = columns(_SIDE.move_to(height=46), CLOSEST_CALLS, 6)
        for index, ((action, margin), tab) in enumerate(zip(self.model.tabs, boxes, strict=False)):
            ui.card(tab, *action, theme.GOLD)
            if chosen := index == self.model.chosen:
                ui.panel(tab.inflate(-6, -6), theme.GOLD, None)
            ink = theme.BLACK if chosen else theme.TEXT
            ui.text(action.label, (tab.centerx, tab.y + 14), 13, ink if chosen else theme.MUTED, "center")
            ui.text(margin, (tab.centerx, tab.y + 31), 16, ink, "center", bold=True, max_width=tab.width - 6)

    def _draw_contest(self, ui: Ui, contest: Contest) -> None:
        model, at, size = self.model, (_SIDE.centerx, _SIDE.y + 96), 76 if contest.call.margin_ms else 64
        ui.text(model.headline, at, size, theme.GOLD, "center", bold=True, glow=True, max_width=_SIDE.width)
        ui.paragraph(contest.sentence, (_SIDE.x, _SIDE.y + 140, _SIDE.width, 58), 19, theme.TEXT, centred=True)
        model.paint_lanes(ui, Rect(_SIDE.x, _SIDE.y + 206, _SIDE.width, 290))
        ui.text(model.legend, (_SIDE.centerx, _SIDE.y + 518), 14, theme.MUTED, "center")
        icon, box = (
            icons.PLAY if model.playhead_ms is None else icons.PAUSE,
            _SIDE.move_to(height=56, bottom=_SIDE.bottom),
        )
        ui.button(box, *model.slow_motion, colour=theme.GOLD, icon=icon, primary=True, key=_SLOW_MOTION_KEY)
