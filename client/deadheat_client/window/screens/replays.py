"""The replays that the profile keeps."""

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.models.watching.replays import ReplayRow, ReplaysModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui


class ReplaysScreen(Screen[ReplaysModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, model.note)
        for replay, row in Pager(model.pages).show_page(
            ui, BODY.move_to(height=BODY.height - 16), model.rows, model.empty
        ):
            _draw_row(ui, row, replay)
        ui.text(model.where_kept, (BODY.centerx, BODY.bottom + 10), 15, theme.MUTED, "center", max_width=BODY.width)


def _draw_row(ui: Ui, row: Rect, replay: ReplayRow) -> None:
    card, photo = row.move_to(width=row.width - 206), row.move_to(width=200, right=row.right)
    ui.card(card, replay.file, replay.open)
    if replay.game is None:
        ui.text(replay.summary, (card.x + 18, card.centery), colour=theme.MUTED, max_width=card.width - 36)
        return
    accent = VIEWS[replay.game].accent if replay.game in VIEWS else theme.MUTED
    ui.text(wording.title(replay.game), (card.x + 18, card.centery - 10), 19, accent, bold=True, max_width=190)
    ui.text(replay.when, (card.x + 18, card.centery + 13), 15, theme.MUTED, max_width=190)
    drawn = ui.text(replay.scores, (card.right - 18, card.centery), colour=theme.GOLD, anchor="midright", max_width=260)
    ui.text(replay.summary, (card.x + 224, card.centery), max_width=drawn.x - card.x - 244)
    if replay.photo_finish:
        ui.button(
            photo, *replay.photo_finish, colour=theme.GOLD, icon=icons.TARGET, size=17, key=f"photo {replay.file}"
        )
