"""A replay, with its seek bar and speeds."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.models.match.viewer import ViewerModel
from deadheat_client.window.screens.match import MatchScreen, draw_footer
from deadheat_client.window.toolkit.controls import Control
from deadheat_client.window.toolkit.ui import Ui

_TRACK_INSET = 18


class ViewerScreen(MatchScreen[ViewerModel]):
    footer_height = 90

    def draw_controls(self, ui: Ui, footer: Rect, frame: Frame, now_ms: float) -> None:
        model = self.model
        bar = Rect(footer.x + hud.EDGE, footer.y + 7, footer.width - 2 * hud.EDGE, 34)
        self._draw_seek_bar(ui, bar.move_to(width=bar.width - 198) if model.link else bar)
        if model.link:
            ui.button(bar.move_to(width=190, right=bar.right), *model.link.copy, size=17)
        draw_footer(ui, footer, model.footer, icons.PAUSE if model.replay.playing else icons.PLAY)
        photo = Rect(footer.right - hud.EDGE - 190, footer.bottom - 40, 190, 34)
        speeds = Rect(photo.x - 468, photo.y - 3, 460, 40)
        ui.choice(speeds, "speed", model.speeds, model.replay.speed, model.set_speed)
        if model.photo_finish.run:
            ui.button(photo, *model.photo_finish, colour=theme.GOLD, icon=icons.TARGET, size=17)
        ui.text(model.elapsed, (speeds.x - 24, photo.centery), anchor="midright")

    def _draw_seek_bar(self, ui: Ui, box: Rect) -> None:
        model, track = self.model, box.inflate(-2 * _TRACK_INSET, 6 - box.height)

        def drag(share: float) -> None:
            model.seek((share * box.width - _TRACK_INSET) / track.width)

        ui.plate(box, Control("seek", ui.rect(box), model.toggle_play, model.step, drag, priority=1), theme.CYAN)
        ui.bar(track, model.progress, theme.CYAN)
        for share in model.calls:
            ui.fill((track.x + track.width * share - 1.5, box.y + 7, 3, box.height - 14), theme.GOLD)
        ui.disc((track.x + track.width * model.progress, track.centery), 9, theme.TEXT)
