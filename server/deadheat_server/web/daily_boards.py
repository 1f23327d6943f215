"""The boards of any day: from the lobby while it holds that day, and otherwise from the store."""

import asyncio

from deadheat_protocol.daily import Board, DayWinners, PastWinners
from deadheat_server.core.daily.board import Eligibility
from deadheat_server.core.daily.challenges import DailyChallenges
from deadheat_server.core.daily.day import STREAM_PREFIX, Day
from deadheat_server.store import Store

KEPT_DAYS = 8
MOST_WINNERS = 10
"""How many of those who share a first place are named."""


class DailyBoards:
    def __init__(self, store: Store, challenges: DailyChallenges) -> None:
        self._store, self._challenges = store, challenges
        self._past: dict[str, Day] = {}
        self._winners: dict[str, dict[str, DayWinners]] = {}
        """By date and game. A day takes far longer to read than its winners take to keep."""
        self._winners_under: Eligibility | None = None

    async def board(self, game: str, date: str, offset: int, limit: int) -> Board:
        scores, eligibility = (await self._day(date)).scores[game], self._challenges.eligibility
        return Board(game, date, scores.total(eligibility), scores.lines(eligibility, offset, limit))

    async def winners(self, game: str, offset: int, limit: int) -> PastWinners:
        dates = [stream.removeprefix(STREAM_PREFIX) for stream in await self._store.streams(STREAM_PREFIX)]
        past = [date for date in reversed(dates) if date < self._challenges.days.date]
        days = [(await self._winners_on(date)).get(game) for date in past[offset : offset + limit]]
        return PastWinners(game, len(past), tuple(day for day in days if day and day.players))

    async def _winners_on(self, date: str) -> dict[str, DayWinners]:
        if self._winners_under is not self._challenges.eligibility:
            self._winners, self._winners_under = {}, self._challenges.eligibility
        kept, eligibility = self._winners, self._challenges.eligibility
        if date in kept:
            return kept[date]
        day = await self._day(date)
        winners = {
            game: DayWinners(date, scores.total(eligibility), scores.leaders(eligibility, MOST_WINNERS))
            for game, scores in day.scores.items()
        }
        if self._is_final(day):
            kept[date] = winners
        return winners

    async def _day(self, date: str) -> Day:
        if day := self._challenges.days.by_date.get(date) or self._past.get(date):
            return day
        events = await self._store.events(STREAM_PREFIX + date)
        day = await asyncio.to_thread(Day, date, [event.data for event in events])
        if self._is_final(day):
            self._past = dict([*self._past.items(), (date, day)][-KEPT_DAYS:])
        return day

    def _is_final(self, day: Day) -> bool:
        return day.is_open and not day.running and day.date < self._challenges.days.date
