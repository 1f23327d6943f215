"""A blocking call made on its own thread, whose outcome is handed back on the window's."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from deadheat_protocol.errors import DeadHeatError

Outcome = TypeVar("Outcome")


class Task(Generic[Outcome]):
    def __init__(
        self, call: Callable[[], Outcome], done: Callable[[Outcome], object], failed: Callable[[str], object]
    ) -> None:
        self._done, self._failed = done, failed
        self._future: Future[Outcome] = Future()
        self.pending = True
        # A daemon, unlike an executor's thread, lets the window close while a call is still timing out.
        threading.Thread(target=self._run, args=(call,), name="task", daemon=True).start()

    def cancel(self) -> None:
        """The call runs on, but nobody hears of it."""
        self.pending = False

    def deliver(self) -> bool:
        """Report the outcome if it has come. True if it did."""
        if not self.pending or not self._future.done():
            return False
        self.pending = False
        try:
            outcome = self._future.result()
        except DeadHeatError as error:
            self._failed(str(error))
        else:
            self._done(outcome)
        return True

    def _run(self, call: Callable[[], Outcome]) -> None:
        try:
            self._future.set_result(call())
        except Exception as error:
            self._future.set_exception(error)
