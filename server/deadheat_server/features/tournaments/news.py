"""Telling a tournament's followers of it: the whole at first, and after that only what has changed."""

from collections.abc import Callable, Collection

from deadheat_protocol.features.tournament_changes import Columns, change_between, columns_of
from deadheat_protocol.features.tournaments import Tournament, TournamentNews
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.updates import Updates

NEWS_MS_AN_ENTRANT = 10
"""The least time between two news of a tournament, for each entrant. News goes to all, so a large one sends it seldom.
"""
_CHANGES_REVISION = 2
"""The protocol revision from which a client takes a tournament's changes. An older client is sent the whole each time.
"""


class News:
    def __init__(self, updates: Updates, view: Callable[[int], Tournament], entrants: Collection[str]) -> None:
        """`entrants` is the tournament record's own table of entrants, which is in order of entry."""
        self.changed = False
        self._updates, self._view, self._entrants = updates, view, entrants
        self._due_ms = 0
        self._newcomers: dict[Guest, None] = {}
        self._columns: Columns | None = None
        """The tournament's columns as they were last sent to all its followers."""
        self._in_step: set[Guest] = set()
        """The followers who have been sent `_columns`, and so need only the changes."""

    def add_follower(self, guest: Guest) -> None:
        self._newcomers[guest] = None
        self._in_step.discard(guest)

    def remove_follower(self, guest: Guest) -> None:
        self._newcomers.pop(guest, None)
        self._in_step.discard(guest)

    def send_due(self, followers: Collection[Guest], now_ms: int) -> None:
        to_all = self.changed and now_ms >= self._due_ms
        audience = [*(followers if to_all else self._newcomers)]
        self._newcomers.clear()
        if to_all:
            self.changed, self._due_ms = False, now_ms + NEWS_MS_AN_ENTRANT * len(self._entrants)
        if not audience:
            return
        view = self._view(now_ms)
        self._updates.send([guest for guest in audience if guest.revision < _CHANGES_REVISION], TournamentNews(view))
        columns = columns_of(view, self._entrants)
        audience = [guest for guest in audience if guest.revision >= _CHANGES_REVISION]
        if in_step := [guest for guest in audience if guest in self._in_step]:
            self._updates.send(in_step, change_between(self._columns, columns))
        if others := [guest for guest in audience if guest not in self._in_step]:
            self._updates.send(others, change_between(None, columns))
        if to_all:
            self._columns, self._in_step = columns, {*audience}
