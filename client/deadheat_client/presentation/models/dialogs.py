"""Questions and waits that appear over another screen."""

from collections.abc import Callable
from typing import TypeVar

from deadheat_client.presentation import theme
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.wording import sentence

T = TypeVar("T")


class Confirm(Model):
    """Asks before something is lost. The safe answer has the focus."""

    overlay = True

    def __init__(
        self, app: App, title: str, detail: str, yes: str, on_yes: Callable[[], object], no: str = "Stay"
    ) -> None:
        super().__init__(app)
        self.title, self.detail, self._on_yes = title, detail, on_yes
        self.yes, self.no = Action(yes, self._agree), Action(no, self.close)

    def _agree(self) -> None:
        self.close()
        self._on_yes()


class Notice(Model):
    """Something that the player must not miss."""

    overlay = True

    def __init__(self, app: App, title: str, detail: str) -> None:
        super().__init__(app)
        self.title, self.detail, self.ok = title, sentence(detail), Action("OK", self.close)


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
        cancelled: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(app)
        self.what, self._cancelled = what, cancelled
        if call:
            self.work(call, self.closing(done), self.closing(failed or app.warn))

    def closing(self, then: Callable[[T], object]) -> Callable[[T], None]:
        def close_first(outcome: T) -> None:
            self.close()
            then(outcome)

        return close_first

    def back(self) -> None:
        self.close()
        self._cancelled()
