"""Questions, notices and waits, which appear over another screen."""

from collections.abc import Callable
from typing import TypeVar

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.ui.controls import Action, Run
from deadheat_client.presentation.ui.screens import Dialog, Page, Screen
from deadheat_client.presentation.ui.widgets import Dots, waiting
from deadheat_protocol.language import capitalised, tr

T = TypeVar("T")


class Interruption(Model):
    """A dialog that the player did not ask for. It keeps its buttons away from where they have been tapping."""

    overlay, asked_for = True, False

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.at_top = app.guard.taps_are_below_the_top(self.platform.now_ms())


class Confirm(Model):
    """Asks before something is lost. The safe answer has the focus."""

    overlay = True

    def __init__(self, app: App, title: str, detail: str, yes: str, on_yes: Run, no: str = "") -> None:
        super().__init__(app)
        self.title, self.detail, self._on_yes = title, detail, on_yes
        self.yes = Action("yes", yes, self._agree, "dangerous")
        self.no = Action("no", no or tr("Stay"), self.close, "primary")

    def layout(self, now_ms: float) -> Screen:
        return Dialog(self.title, self.detail, actions=(self.no, self.yes), colour=theme.GOLD)

    def _agree(self) -> None:
        self.close()
        self._on_yes()


class Notice(Interruption):
    """Something that the player must not miss."""

    def __init__(self, app: App, title: str, detail: str) -> None:
        super().__init__(app)
        self.title, self.detail = title, capitalised(detail)
        self.ok = Action("ok", tr("OK"), self.close, "primary")
        self.at_top = self.at_top and app.guard.played_ms > app.guard.pressed_ms

    def layout(self, now_ms: float) -> Screen:
        return Dialog(self.title, self.detail, actions=self.ok, colour=theme.ORANGE, at_top=self.at_top)


class Wait(Model):
    """Says what is being waited for, and lets the player give up on it."""

    overlay = True
    refresh_ms = theme.SPINNER_MS

    def __init__(
        self,
        app: App,
        what: str,
        call: Callable[[], T] | None = None,
        done: Callable[[T], object] = lambda _: None,
        failed: Callable[[str], object] | None = None,
        cancelled: Run = lambda: None,
    ) -> None:
        super().__init__(app)
        self.what, self._cancelled = what, cancelled
        if call:
            self.work(call, self.closing(done), self.closing(failed or app.warn))

    def layout(self, now_ms: float) -> Screen:
        if not self.overlay:
            return waiting_page(self.what, self.back)
        return Dialog(self.what, Dots(), actions=cancel(self.back))

    def closing(self, then: Callable[[T], object]) -> Callable[[T], None]:
        def close_first(outcome: T) -> None:
            self.close()
            then(outcome)

        return close_first

    def back(self) -> None:
        self.close()
        self._cancelled()


def cancel(run: Run) -> Action:
    return Action("cancel", tr("Cancel"), run, "back")


def waiting_page(words: str, give_up: Run) -> Page:
    return Page("", None, waiting(words), actions=cancel(give_up))
