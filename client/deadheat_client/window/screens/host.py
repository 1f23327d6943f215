"""Hosting a LAN server."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.names import fitting_size
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.host import HostModel
from deadheat_client.presentation.qr import draw_qr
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
        play, tv, moderate, stop = columns(foot(BODY), 4)
        ui.button(play, *model.play, colour=theme.GREEN, icon=icons.PLAY, primary=True)
        ui.button(tv, *model.tv, icon=icons.EYE)
        ui.button(moderate, *model.moderate)
        ui.button(stop, *model.stop, colour=theme.RED)

    def _draw_address(self, ui: Ui, box: Rect) -> None:
        ui.panel(box)
        model = self.model
        if not (model.join_address and model.link):
            ui.paragraph(model.advice, box.inflate(-80, 0), centred=True)
            return
        code = Rect(box.x + 28, box.y + 24, 300, 300)
        draw_qr(ui, code, model.link)
        side = Rect(code.right + 28, code.y, box.right - code.right - 56, code.height)
        ui.text(model.invitation, (side.x, side.y + 26), 40, theme.GREEN, bold=True, glow=True)
        ui.paragraph(
            model.needs,
            (side.x, side.y + 62, side.width, 110),
        )
        ui.text(model.link, (side.x, side.bottom - 84), fitting_size(ui, model.link, 22, side.width))
        ui.button(side.move_to(height=52, bottom=side.bottom), *model.copy_link)
        words, address = box.inflate(-56, 0), model.join_address
        ui.caption("Friends join at", (box.centerx, code.bottom + 28), anchor="center")
        at, size = (box.centerx, code.bottom + 66), fitting_size(ui, address, 48, words.width)
        ui.text(address, at, size, theme.GOLD, "center", bold=True, glow=True)
        ui.paragraph(model.advice, words.move_to(y=code.bottom + 98, height=56), theme.SMALL, centred=True)
