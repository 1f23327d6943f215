"""Questions and waits that appear over another screen."""

from collections.abc import Callable
from typing import TypeVar

from deadheat_client.presentation import theme
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.wording import sentence

T = TypeVar("T")

_STRAY_AFTER_PLAY_MS = 800
"""Longer than the gap between two presses in any game."""


class Interruption(Model):
    """A dialog that the player did not ask for, so a press that was meant for something else must not answer it."""

    overlay = True
    stray_ms = 0
    """How long it ignores presses for when it has not interrupted play."""

    def __init__(self, app: App, *, after_play: bool) -> None:
        super().__init__(app)
        self.after_play = after_play
        self._deaf_until_ms = self.platform.now_ms() + (_STRAY_AFTER_PLAY_MS if after_play else self.stray_ms)

    def is_stray(self, press_ms: float) -> bool:
        """Whether to ignore a press. After play, all are ignored until the player has stopped pressing for a moment."""
        stray = press_ms < self._deaf_until_ms
        if stray and self.after_play:
            self._deaf_until_ms = press_ms + _STRAY_AFTER_PLAY_MS
        return stray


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


class Notice(Interruption):
    """Something that the player must not miss."""

    def __init__(self, app: App, title: str, detail: str, *, after_play: bool = False) -> None:
        super().__init__(app, after_play=after_play)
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
