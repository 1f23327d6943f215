"""Finding a server."""

from functools import partial

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.models.join import JoinModel
from deadheat_client.presentation.wording import counted
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui


class JoinScreen(Screen[JoinModel]):
    def __init__(self, model: JoinModel) -> None:
        super().__init__(model)
        self._field = TextField("address", model.typed, hint=model.hint)
        self._lan_pages, self._recent_pages = Pager(5, key="servers"), Pager(6, key="recent")

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, model.note, theme.MAGENTA)
        self._draw_lan(ui, Rect(BODY.x, BODY.y + 32, 740, 364))
        self._draw_recent(ui, Rect(BODY.right - 404, BODY.y + 32, 404, 364))
        row = Rect(BODY.x, BODY.y + 448, BODY.width, 58)
        ui.caption("Address", (row.x, row.y - 22))
        self._field.draw(ui, row.move_to(width=row.width - 352), self._join_typed, priority=1)
        ui.button(row.move_to(width=140, right=row.right - 196), "Paste", partial(self._field.paste, replace=True))
        ui.button(row.move_to(width=180, right=row.right), "Join", self._join_typed, colour=theme.GREEN, primary=True)
        ui.paragraph(model.problem, (row.x, row.bottom + 12, row.width, 84), 19, theme.RED)

    def _draw_lan(self, ui: Ui, area: Rect) -> None:
        model = self.model
        ui.caption("On this network", (area.x, area.y - 22))
        for found, row in self._lan_pages.show(ui, area, model.found, model.none_found):
            ui.card(row, f"lan {found.address}", partial(model.join, found.address.ws_url), theme.MAGENTA, priority=1)
            ui.text(found.name, (row.x + 18, row.centery - 10), bold=True, max_width=row.width - 290)
            ui.text(str(found.address), (row.x + 18, row.centery + 14), theme.SMALL, theme.MUTED)
            ui.text(counted(found.players, "player"), (row.right - 130, row.centery), anchor="midright")
            ui.text(f"{found.ping_ms} ms", (row.right - 18, row.centery), colour=theme.GREEN, anchor="midright")

    def _draw_recent(self, ui: Ui, area: Rect) -> None:
        model = self.model
        ui.caption("Recent", (area.x, area.y - 22))
        for address, row in self._recent_pages.show(ui, area, model.profile.recent_servers, model.none_recent):
            ui.card(row, f"recent {address}", partial(model.join, address))
            ui.text(address, (row.x + 18, row.centery), max_width=row.width - 36)

    def _join_typed(self) -> None:
        self.model.join(self._field.value)
