"""Made-up histories, and a storage that counts what passes through it."""

from contextlib import nullcontext
from itertools import count

from msgspec import json

from deadheat_client.progress.history import PAGE_SIZE, History
from deadheat_client.progress.played import Played
from tests.rigs.records import NOON_S

_numbers = count(1)


class MemoryStorage:
    locked = nullcontext

    def __init__(self):
        self.documents, self.bytes_moved = {}, 0

    def read(self, name):
        self.bytes_moved += len(self.documents.get(name, b""))
        return self.documents.get(name)

    def write(self, name, data):
        self.bytes_moved += len(data)
        self.documents[name] = data


def played(**fields):
    usual = {"at_s": NOON_S, "game": "breakpoint", "mode": "solo", "score": 4000, "hits": 20, "attempts": 25}
    return Played(**usual | {"match": f"run{next(_numbers):07}", "mean_ms": 600} | fields)


def with_history(storage, games):
    """The storage as if these games had been added one by one, which would take far longer."""
    *earlier, last = games
    with storage.locked():
        for first in range(0, len(earlier), PAGE_SIZE):
            storage.write(f"page-{first // PAGE_SIZE}", json.encode(earlier[first : first + PAGE_SIZE]))
    History(storage, []).add(last, (), ())
    storage.bytes_moved = 0
    return storage
