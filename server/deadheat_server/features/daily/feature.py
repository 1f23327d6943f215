"""The daily challenges in the lobby: starting tries, hearing how they end, and telling players where they stand."""

from collections.abc import Callable

from deadheat_protocol.catalog import traits_of
from deadheat_protocol.features.daily import LONGEST_TRY_MS, TRIES, AskDaily, Daily, DailyGame, StartTry
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Result
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.journal import KeepReplay
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.daily.board import Eligibility
from deadheat_server.features.daily.day import Began, Day, GivenBack, Scored
from deadheat_server.features.daily.days import Days

STORE_WAIT_MS = 5000
"""How long a daily try waits for the store to read, or to save, the day's secret."""


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(DailyFeature(lobby, services))


class _Try:
    """Hears how one daily try's match ends. If it ends without a score, the player gets the try back."""

    def __init__(self, end_try: Callable[[str, int | None], None]) -> None:
        self.match = ""
        self._end_try = end_try

    def finished(self, result: Result, now_ms: int) -> None:
        self._end_try(self.match, None if result.end == "aborted" else result.players[0].score)

    def called_off(self, absent: set[str], now_ms: int) -> None:
        # Give the daily try back even if the player never came, since they have not seen the seed.
        self._end_try(self.match, None)

    def lost(self, now_ms: int) -> None:
        self._end_try(self.match, None)


class DailyFeature(Feature):
    requests = (AskDaily, StartTry)

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self.days = Days(services, lobby.gate, self, self._resume)
        self._lobby, self._services = lobby, services
        self._eligibility = Eligibility(lobby.moderation, bots=services.settings.public_url is None)
        self._followers: dict[Guest, None] = {}
        self._told_date: str | None = None
        self._waiting: dict[Guest, tuple[str, int]] = {}
        """The game of each daily try that waits for the store, and since when."""

    @property
    def eligibility(self) -> Eligibility:
        """Who may be on the boards. The same object is returned until that changes, so a board can tell when to sort
        again.
        """
        if self._eligibility.moderation is not self._lobby.moderation:
            self._eligibility = Eligibility(self._lobby.moderation, self._eligibility.bots)
        return self._eligibility

    def is_closed(self, result: Result, key: str) -> bool:
        """Whether a try's result and replay, which reveal the day's seed, are still hidden from whoever
        shows this key.
        """
        if result.daily is None or result.daily < self.days.date:
            return False
        day = self.days.by_date.get(result.daily)
        if day is None or (asker := day.owner_of(key)) is None:
            return True
        return asker != result.players[0].id and not day.has_finished(result.game, asker)

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        if guest.is_simple:
            raise RefusedError(
                "version", sentence("The daily challenge needs a client that logs in with revision 1 or later.")
            )
        self._followers[guest] = None
        day = self.days.today()
        if isinstance(message, StartTry):
            guest.check_games((message.game,))
            if day and day.is_open:
                self._start(guest, day, message.game, now_ms)
            else:
                self._waiting[guest] = message.game, now_ms
        elif day:
            self._tell(guest, day)

    def arrived(self, guest: Guest, now_ms: int) -> None:
        self.disconnected(guest, now_ms)

    def disconnected(self, guest: Guest, now_ms: int) -> None:
        self._followers.pop(guest, None)
        self._waiting.pop(guest, None)

    def tick(self, now_ms: int) -> None:
        day = self.days.today()
        if day and day.date != self._told_date:
            self._told_date = day.date
            for guest in self._followers:
                self._tell(guest, day)
        if day and self._waiting:
            self.days.open(day)
        for guest, (game, since_ms) in [*self._waiting.items()]:
            try:
                if day and day.is_open:
                    del self._waiting[guest]
                    self._start(guest, day, game, now_ms)
                elif now_ms - since_ms >= STORE_WAIT_MS:
                    del self._waiting[guest]
                    raise RefusedError(
                        "store_away", sentence("The server cannot reach its store, so no try began. Try again.")
                    )
            except RefusedError as error:
                self._lobby.updates.send([guest], error.message)

    def _start(self, guest: Guest, day: Day, game: str, now_ms: int) -> None:
        lobby = self._lobby
        self._waiting.pop(guest, None)
        lobby.check_free(guest, self)
        title = self._services.catalog[game].title
        if day.version(game) not in guest.versions.get(game, ()):
            text = sentence("Today's {title} has newer rules than your client; update Dead Heat.", title=title)
            raise RefusedError("version", text)
        if not day.tries_left(game, guest.player.id):
            text = sentence(
                "You have had today's {tries} tries at {title}. The next challenge opens at midnight UTC.",
                tries=TRIES,
                title=title,
            )
            raise RefusedError("no_tries_left", text)
        attempt = self._new_try(day)
        placement = lobby.placements.place(
            [guest],
            game,
            attempt,
            now_ms,
            rated=False,
            listed=False,
            daily=day.date,
            seed=day.seed(game),
            only_version=day.version(game),
            limit_ms=traits_of(game, self._services.catalog).timed_ms or LONGEST_TRY_MS,
        )
        if placement is None:
            raise RefusedError("full", sentence("The server cannot start a match just now. You keep your try."))
        attempt.match = placement.order.match
        self.days.record(day, Began(attempt.match, game, guest.player))
        lobby.call_away(guest, now_ms)
        self._tell(guest, day)

    def _new_try(self, day: Day) -> _Try:
        return _Try(lambda match, score: self._end_try(day, match, score))

    def _resume(self, day: Day, now_ms: int) -> None:
        """Find out what became of the daily tries that were running when the last lobby stopped."""
        for match in [*day.running]:
            attempt = self._new_try(day)
            attempt.match = match
            self._lobby.placements.resume(match, attempt, now_ms)

    def _end_try(self, day: Day, match: str, score: int | None) -> None:
        began = day.running[match]
        self.days.record(day, GivenBack(match) if score is None else Scored(match, score))
        # Any daily try that takes the lead may turn out to be the winner, whose replay is kept for good.
        if any(line.match == match for line in day.scores[began.game].leaders(self.eligibility)):
            self._services.journal.ask(KeepReplay(match))
        if (guest := self._lobby.guests.get(began.player.id)) is None:
            return
        if score is None:
            self._lobby.updates.tell(
                [guest], "try_given_back", sentence("That try did not count, so you have it back.")
            )
        if guest in self._followers and (today := self.days.today()):
            self._tell(guest, today)

    def _tell(self, guest: Guest, day: Day) -> None:
        player_id, eligibility = guest.player.id, self.eligibility
        games = []
        for game in guest.versions:
            scores = day.scores[game]
            games.append(
                DailyGame(
                    game=game,
                    tries_left=day.tries_left(game, player_id),
                    total=scores.total(eligibility),
                    best=scores.best(player_id),
                    rank=scores.rank(eligibility, player_id),
                    chase=scores.to_chase(eligibility, player_id),
                )
            )
        self._lobby.updates.send([guest], Daily(day.date, self.days.left_ms, tuple(games), day.key(player_id)))
