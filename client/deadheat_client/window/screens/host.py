"""Hosting a LAN server."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.host import HostModel
from deadheat_client.presentation.wording import counted
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens.people import draw_people
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui, foot


class HostScreen(Screen[HostModel]):
    def __init__(self, model: HostModel) -> None:
        super().__init__(model)
        self._pages = Pager(9)

    def draw(self, ui: Ui, now_ms: float) -> None:
        model, info = self.model, self.model.info.value
        ui.page(model.title, model.back, info.name if info else "", theme.GOLD)
        area = BODY.move_to(height=BODY.height - 76)
        if info is None:
            ui.absence(area, model.info)
        else:
            self._draw_address(ui, area.move_to(width=780))
            people = Rect(area.right - 364, area.y + 32, 364, area.height - 32)
            ui.caption(f"{counted(len(info.players), 'player')} here", (people.x, area.y + 10))
            draw_people(ui, people, self._pages, model.people, model.nobody, model.open_player)
        play, tv, stop = columns(foot(BODY), 3)
        ui.button(play, *model.play, colour=theme.GREEN, icon=icons.PLAY, primary=True)
        ui.button(tv, *model.tv, icon=icons.EYE)
        ui.button(stop, *model.stop, colour=theme.RED)

    def _draw_address(self, ui: Ui, box: Rect) -> None:
        ui.panel(box)
        words = box.inflate(-80, 0)
        if address := self.model.join_address:
            size = min(76, 76 * words.width / ui.width(address, 76))
            ui.caption("Friends join at", (box.centerx, box.y + 110), anchor="center")
            ui.text(address, (box.centerx, box.y + 186), size, theme.GOLD, "center", bold=True, glow=True)
            words = words.move_to(y=box.y + 260, height=200)
        ui.paragraph(self.model.advice, words, centred=True)
