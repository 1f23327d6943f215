"""Delivery to one chat service, on a thread of its own, since Apprise blocks."""

import logging
import threading
import time
from collections import deque

from deadheat_server.config.announcing import service_at
from deadheat_server.features.announcements.jobs.refusals import noting_answers

log = logging.getLogger(__name__)

MOST_WAITING = 20
RETRY_WAITS_S = 5, 30, 120


class Channel:
    def __init__(self, url: str, number: int) -> None:
        """The URL is a secret, so the log names a channel by its scheme and its `number` among the URLs."""
        self._url, self._name = url, f"--announce URL {number} ({url.partition(':')[0]})"
        self._waiting: deque[tuple[str, str]] = deque()
        self._lock = threading.Lock()
        self._is_sending = False

    def post(self, title: str, body: str) -> None:
        """Send a message after those before it. This returns at once."""
        with self._lock:
            if len(self._waiting) >= MOST_WAITING:
                log.warning("%s is too slow, so an announcement was dropped", self._name)
                return
            self._waiting.append((title, body))
            if not self._is_sending:
                self._is_sending = True
                # A daemon, unlike an executor's thread, lets the server exit while a service hangs.
                threading.Thread(target=self._send_waiting, name="announce", daemon=True).start()

    def _send_waiting(self) -> None:
        while message := self._next():
            if not self._deliver(*message):
                log.warning("%s did not take an announcement; check the URL and the service", self._name)

    def _next(self) -> tuple[str, str] | None:
        with self._lock:
            self._is_sending = bool(self._waiting)
            return self._waiting.popleft() if self._waiting else None

    def _deliver(self, title: str, body: str) -> bool:
        for wait_s in (0, *RETRY_WAITS_S):
            time.sleep(wait_s)
            with noting_answers() as answers:
                if self._send(title, body):
                    return True
            # A service that timed out may yet have posted the message, so only a refusal is tried again.
            if not answers.refused_for_now:
                break
        return False

    def _send(self, title: str, body: str) -> bool:
        try:
            return bool(service_at(self._url).notify(body, title, body_format="text"))
        except Exception:
            # A plugin's error may quote the URL, so it is not logged.
            return False
