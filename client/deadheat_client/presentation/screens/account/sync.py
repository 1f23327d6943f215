"""Keeping this device's progress in step with the account's."""

from functools import reduce

from msgspec.structs import astuple, replace

from deadheat_client.presentation.platform import Platform
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.progress.played import Played
from deadheat_client.progress.streak import Streak
from deadheat_protocol.features.progress import (
    GAMES_AT_ONCE,
    MOST_BESTS,
    RECENT_GAMES,
    AddProgress,
    DayRun,
    Progress,
    ShowProgress,
)


class ProgressSync:
    """Takes all that the account has. A page gives it all its own play, and a window only this visit's matches."""

    def __init__(self, platform: Platform, visit: Visit) -> None:
        self.has_shared = False
        self._profile, self._history, self._visit = platform.profile, platform.history, visit
        self._is_page = platform.web is not None
        self._account: Progress | None = None
        self._seats: set[str] = set()
        self._games_seen = self._history.added_count
        self._news_count = -1
        visit.keep_requesting(ShowProgress())

    def update(self) -> None:
        now, history = self._visit.now, self._history
        if now.status.seat:
            self._seats.add(now.status.seat.match)
        if now.phase != "online" or now.in_match:
            return
        if now.news_count != self._news_count:
            self._news_count = now.news_count
            for account in self._visit.take(Progress):
                self._account = account
                if self._is_page:
                    self._share(history.everything()[-RECENT_GAMES:], account)
                self._take(account)
        if self._account is not None and history.added_count != self._games_seen:
            added, self._games_seen = history.added_since(self._games_seen), history.added_count
            self._share([game for game in added if self._is_page or game.match in self._seats], self._account)

    def _take(self, account: Progress) -> None:
        self._history.merge([Played(*astuple(game)) for game in account.games], account.streak)
        if better := {name: best for name, best in account.bests.items() if best > (self._profile.best(name) or 0)}:
            self._profile.change(lambda saved: replace(saved, bests=saved.bests | better))

    def _share(self, games: list[Played], account: Progress) -> None:
        # What this device played as another player stays with that player.
        since_s, known = self._profile.membership(self._visit.address).since_s, {game.match for game in account.games}
        if len(account.games) == RECENT_GAMES:
            known |= {game.match for game in games if game.at_s < account.games[0].at_s}
        own = [game for game in games if game.at_s >= since_s]
        is_all_own = self._is_page and not since_s
        streak = self._history.streak() if is_all_own else reduce(Streak.after_game, own, Streak())
        scores = {game.score for game in own if game.mode in ("solo", "timed")}
        bests = {
            name: best
            for name, best in [*self._profile.saved.bests.items()][:MOST_BESTS]
            if (is_all_own or best in scores) and best > account.bests.get(name, 0)
        }
        run, new = DayRun(*astuple(streak)), [game for game in own if game.match not in known]
        if new or bests or account.streak.joined(run) != account.streak:
            self.has_shared = True
            for start in range(0, len(new) or 1, GAMES_AT_ONCE):
                self._visit.request(AddProgress(bests, run, tuple(new[start : start + GAMES_AT_ONCE])))
