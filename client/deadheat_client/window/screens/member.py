"""What a room's owner can do with one member."""

from functools import partial

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import columns, rows
from deadheat_client.presentation.wording import shares_name
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import foot
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens.people import draw_name
from deadheat_client.window.toolkit.ui import Ui
from deadheat_client.window.visit import Visit
from deadheat_protocol.api import Member, RoomView
from deadheat_protocol.messages import FromClient, Remove, Swap
from deadheat_protocol.rules import MAX_SEATS


class MemberDialog(Screen):
    overlay = True

    def __init__(self, app: App, visit: Visit, room: RoomView, member: Member) -> None:
        super().__init__(app)
        self._visit, self._room, self._member = visit, room, member

    def draw(self, ui: Ui, now_ms: float) -> None:
        member = self._member
        seated = [other for other in self._room.members if other.seated]
        swapping = not member.seated and len(seated) >= MAX_SEATS
        inside = ui.dialog(780, 480 if swapping else 200, member.name)
        seat, remove, cancel = columns(foot(inside), 3)
        if swapping:
            ui.text("All seats are taken. Whose do they get?", (inside.centerx, inside.y + 8), anchor="center")
            boxes = [
                box for row in rows((inside.x, inside.y + 40, inside.width, 244), 4, 10) for box in columns(row, 2)
            ]
            for other, box in zip(seated, boxes, strict=False):
                ui.card(box, other.id, partial(self._ask, Swap(member.id, other.id)))
                draw_name(ui, other, (box.x + 16, box.centery), box.width - 28, tagged=shares_name(other, seated))
        elif member.seated:
            ui.button(seat, "Make a watcher", partial(self._ask, Swap(None, member.id)))
        else:
            ui.button(seat, "Give a seat", partial(self._ask, Swap(member.id, None)))
        removal = None if member.id == self._visit.your_id else partial(self._ask, Remove(member.id))
        ui.button(remove, "Remove", removal, colour=theme.RED)
        ui.button(cancel, "Cancel", self.close, colour=theme.MUTED)

    def _ask(self, request: FromClient) -> None:
        self._visit.request(request)
        self.close()
