"""Questions and waits that appear over another screen."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.window.screen import Screen
from deadheat_client.window.task import Outcome
from deadheat_client.window.toolkit.ui import OnPress, Ui

if TYPE_CHECKING:
    from deadheat_client.window.app import App


def foot(inside: Rect) -> Rect:
    """The row for buttons at the bottom of a box."""
    return Rect(inside.x, inside.bottom - theme.CONTROL_HEIGHT, inside.width, theme.CONTROL_HEIGHT)


class Confirm(Screen):
    """Asks before something is lost. The safe answer has the focus."""

    overlay = True

    def __init__(self, app: "App", title: str, detail: str, yes: str, on_yes: OnPress, no: str = "Stay") -> None:
        super().__init__(app)
        self._title, self._detail, self._yes, self._no, self._on_yes = title, detail, yes, no, on_yes

    def draw(self, ui: Ui, now_ms: float) -> None:
        inside = ui.dialog(680, 300, self._title, theme.GOLD)
        ui.paragraph(self._detail, inside.move_to(height=104), colour=theme.TEXT, centred=True)
        stay, go = columns(foot(inside), 2)
        ui.button(stay, self._no, self.close, primary=True)
        ui.button(go, self._yes, self._agree, colour=theme.RED)

    def _agree(self) -> None:
        self.close()
        self._on_yes()


class Notice(Screen):
    """Something that the player must not miss."""

    overlay = True

    def __init__(self, app: "App", title: str, detail: str) -> None:
        super().__init__(app)
        self._title, self._detail = title, sentence(detail)

    def draw(self, ui: Ui, now_ms: float) -> None:
        lines = min(len(ui.lines(self._detail, 796)), 12)
        inside = ui.dialog(860, 210 + 30 * lines, self._title, theme.ORANGE)
        ui.paragraph(self._detail, inside.move_to(height=30 * lines + 4), colour=theme.TEXT, centred=True)
        ui.button(foot(inside).inflate(-560, 0), "OK", self.close, primary=True)


class Wait(Screen):
    """Says what a blocking call is for while it runs, and lets the player give up on it."""

    overlay = True
    refresh_ms = theme.SPINNER_MS

    def __init__(
        self,
        app: "App",
        what: str,
        call: Callable[[], Outcome],
        done: Callable[[Outcome], object],
        failed: Callable[[str], object] | None = None,
        cancelled: OnPress | None = None,
    ) -> None:
        super().__init__(app)
        self._what, self._cancelled = what, cancelled

        def finish(outcome: Outcome) -> None:
            self.close()
            done(outcome)

        def fail(reason: str) -> None:
            self.close()
            (failed or app.warn)(reason)

        self.work(call, finish, fail)

    def draw(self, ui: Ui, now_ms: float) -> None:
        draw_wait(ui, self._what, self.back, now_ms)

    def back(self) -> None:
        self.close()
        if self._cancelled:
            self._cancelled()


def draw_wait(ui: Ui, what: str, on_cancel: OnPress, now_ms: float) -> None:
    inside = ui.dialog(760, 240, what)
    ui.spinner((inside.centerx, inside.y + 22), now_ms)
    ui.button(foot(inside).inflate(-460, 0), "Cancel", on_cancel)


def sentence(message: str) -> str:
    """An error, which is worded to follow a command's name, made to stand alone."""
    first_word = message.partition(" ")[0]
    return message[0].upper() + message[1:] if first_word.isalpha() else message
