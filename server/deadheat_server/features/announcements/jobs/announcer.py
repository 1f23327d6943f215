"""Looks for news, and sends each piece that no lobby has sent before."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from datetime import date, timedelta

from deadheat_protocol.language import speaking
from deadheat_protocol.languages import load
from deadheat_protocol.names import Named
from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.announcements import news
from deadheat_server.features.announcements.news import News
from deadheat_server.features.announcements.stored import claim, was_sent
from deadheat_server.features.daily.feature import DailyFeature
from deadheat_server.features.daily.stored import read_summary, summaries_of
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.features.seasons.stored import champions
from deadheat_server.features.tournaments.feature import TournamentFeature
from deadheat_server.store import Store

POLL_S = 1
WAITED_MS = 20_000
"""How long a player waits in the queue before that is news."""
MOST_FROM_ANYONE = 12
"""How many pieces of news an hour may be about tournaments that no moderator made."""

_HOUR_S = 3600
_CALENDAR_POLL_S = 60
_SEASON_NEWS_DAYS = 7


class Announcer:
    def __init__(
        self, store: Store, lobby: Lobby, services: Services, channels: Sequence[Callable[[str, str], None]]
    ) -> None:
        self._store, self._lobby, self._services, self._channels = store, lobby, services, channels
        self._token = services.random_bytes(8).hex()
        self._quiet_until_s: dict[str, int] = {}
        self._states: dict[str, str] = {}
        """By code, the state of a tournament whose news has been dealt with."""
        self._from_anyone_s: deque[int] = deque(maxlen=MOST_FROM_ANYONE)
        self._calendar_s = 0

    async def step(self) -> float:
        now_s = self._services.wall_ms() // 1000
        with speaking(load(self._services.settings.language)):
            await self._announce_tournaments(now_s)
            if waiting := self._waiting():
                await self._announce(waiting, now_s)
            if abs(now_s - self._calendar_s) >= _CALENDAR_POLL_S:
                self._quiet_until_s = {key: at_s for key, at_s in self._quiet_until_s.items() if at_s > now_s}
                async for piece in self._of_the_calendar():
                    await self._announce(piece, now_s)
                self._calendar_s = now_s
        return POLL_S

    async def _announce_tournaments(self, now_s: int) -> None:
        runners = self._lobby.feature(TournamentFeature).runners
        self._states = {code: state for code, state in self._states.items() if code in runners}
        for code, runner in list(runners.items()):
            record, state = runner.record, runner.record.state
            # News waits until it is stored, or a crash could undo what the chat has been told.
            if self._states.get(code) == state or not (
                record.plan.listed and runner.log.begun and runner.log.is_stored
            ):
                continue
            if self._lobby.moderation.is_barred(record.organiser.id):
                continue
            piece = news.of_tournament(runner.view(now_ms()))
            if await self._announce(piece, now_s) if piece else record.over:
                self._states[code] = state

    def _waiting(self) -> News | None:
        for ticket in self._lobby.feature(QueueFeature).duels.queue.tickets.values():
            player = ticket.guest.player
            if now_ms() - ticket.since_ms >= WAITED_MS and not (
                player.bot or self._lobby.moderation.is_barred(player.id)
            ):
                return news.of_waiting(ticket.games)
        return None

    async def _of_the_calendar(self) -> AsyncIterator[News]:
        daily = self._lobby.feature(DailyFeature)
        today = date.fromisoformat(daily.days.date)
        day = daily.days.by_date.get((today - timedelta(1)).isoformat())
        if day and day.summarised and not day.running and f"daily/{day.date}" not in self._quiet_until_s:
            winners: dict[str, Sequence[Named]] = {}
            for game in self._services.catalog:
                summary = read_summary(await self._store.document(summaries_of(game), day.date))
                if lines := summary.winners(daily.eligibility)[1]:
                    winners[game] = lines
            if winners:
                yield news.of_daily(day.date, winners)
        month = f"{today - timedelta(today.day):%Y-%m}"
        is_fresh = today.day <= _SEASON_NEWS_DAYS and f"season/{month}" not in self._quiet_until_s
        if is_fresh and (players := await champions(self._store, month, bots=daily.eligibility.bots)):
            yield news.of_season(month, players)

    async def _announce(self, piece: News, now_s: int) -> bool:
        """Send a piece of news unless it has been sent. False if it must wait for the hour's allowance."""
        if self._quiet_until_s.get(piece.key, 0) > now_s:
            return True
        if piece.follows:
            if not await was_sent(self._store, piece.follows):
                return True
        elif piece.from_anyone and sum(at_s > now_s - _HOUR_S for at_s in self._from_anyone_s) >= MOST_FROM_ANYONE:
            return False
        mark = await claim(self._store, piece, self._token, now_s)
        self._quiet_until_s[piece.key] = mark.until_s
        if mark.token == self._token:
            # The token changes only now, so that a claim whose reply was lost is still ours at the next try.
            self._token = self._services.random_bytes(8).hex()
            if piece.from_anyone:
                self._from_anyone_s.append(now_s)
            settings = self._services.settings
            link = f"\nhttp{settings.public_url.removeprefix('ws')}{piece.path}" if settings.public_url else ""
            for post in self._channels:
                post(news.as_text(settings.name), piece.text + link)
        return True
