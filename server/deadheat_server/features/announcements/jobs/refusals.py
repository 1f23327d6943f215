"""Whether a chat service turned a message away for now, so that sending it again cannot post it twice.

Apprise reports only that a message failed. The statuses are read from what urllib3 logs of each request.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_GATEWAY_TIMEOUT = 504
"""The one server error after which the service behind the gateway may still post the message."""
_FOR_NOW = {429, *range(500, 600)} - {_GATEWAY_TIMEOUT}

_of_thread = threading.local()


class Answers:
    def __init__(self) -> None:
        self.connections = 0
        self.statuses: list[int] = []

    @property
    def refused_for_now(self) -> bool:
        """A URL with several recipients makes several requests, and each must have been refused."""
        return len(self.statuses) >= max(1, self.connections) and _FOR_NOW.issuperset(self.statuses)


@contextmanager
def noting_answers() -> Iterator[Answers]:
    """The answers to this thread's HTTP requests."""
    requests = logging.getLogger("urllib3.connectionpool")
    requests.addFilter(_note)
    requests.setLevel(logging.DEBUG)
    _of_thread.answers = answers = Answers()
    try:
        yield answers
    finally:
        del _of_thread.answers


def _note(record: logging.LogRecord) -> bool:
    """No record is passed on, since it quotes the URL."""
    if answers := getattr(_of_thread, "answers", None):
        match record.args:
            case (_scheme, _host, _port, _method, _path, _version, int(status), _length):
                answers.statuses.append(status)
            case _ if str(record.msg).startswith("Starting new"):
                answers.connections += 1
    return False
