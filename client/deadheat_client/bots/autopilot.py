"""Plays a session with a bot: it finds matches, and makes the bot's moves at the times that it asks for."""

from collections.abc import Callable

from deadheat_client.bots import Bot
from deadheat_client.session import MatchSession, Session
from deadheat_protocol import messages
from deadheat_protocol.bots.schedule import BotSchedule
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.names import printable
from deadheat_protocol.results import Result

NEW_ROOM = "new"
IDLE_MS = 100.0
_FATAL_ERRORS = frozenset(["unknown_game", "no_such_room", "room_full", "removed", "room_lost", "rate"])


class Autopilot:
    def __init__(
        self, session: Session, game: str, bot_for: Callable[[str], Bot], *, matches: int = 1, room: str | None = None
    ) -> None:
        """`bot_for` makes a bot for one match of a game. With `matches` at 0 it plays for ever."""
        self.session = session
        self.results: list[Result] = []
        """Results not yet taken by the caller."""
        self._game, self._bot_for, self._room = game, bot_for, room
        self._left = matches or -1
        self._match: MatchSession | None = None
        self._schedule: BotSchedule | None = None
        self._answered: messages.Status | None = None
        self._sought = False

    @property
    def done(self) -> bool:
        return self._left == 0

    def step(self, now_ms: float) -> float:
        """Do what is due, and return the wait until more is. Call it after each message too."""
        session = self.session
        if session.failure:
            raise DeadHeatError(session.failure)
        while session.notices:
            notice = session.notices.popleft()
            if notice.code in _FATAL_ERRORS:
                raise DeadHeatError(printable(notice.text))
        if session.match and not session.match.over:
            try:
                return self._play(session.match, now_ms)
            except (LookupError, ArithmeticError, ValueError) as error:
                raise DeadHeatError(f"the server sent a state that the bot cannot play ({error!r})") from error
        if session.match:
            if session.match.ended:
                self.results.append(session.match.ended.result)
                self._left -= 1
            session.dismiss_match()
            self._answered, self._sought = None, False
        if session.phase == "online" and not self.done and session.status is not self._answered:
            self._answered = session.status
            self._seek(session.status)
        return IDLE_MS

    def _seek(self, status: messages.Status) -> None:
        session = self.session
        if status.seat:
            return
        if status.room and session.you:
            if any(m.id == session.you.id and m.seated and not m.ready for m in status.room.members):
                session.request(messages.Ready(ready=True))
        elif self._room:
            if not self._sought:
                new = self._room == NEW_ROOM
                session.request(messages.CreateRoom(self._game) if new else messages.JoinRoom(self._room))
                self._sought = True
        elif status.offer:
            if not status.offer.accepted:
                session.request(messages.Accept())
        elif status.series and status.series.they_ask and not status.series.you_ask:
            session.request(messages.Rematch())
        elif not status.queued:
            session.request(messages.Queue((self._game,)))

    def _play(self, match: MatchSession, now_ms: float) -> float:
        timeline = match.timeline
        if timeline is None or match.begin is None:
            return IDLE_MS
        if match is not self._match or self._schedule is None:
            self._match, self._schedule = match, BotSchedule(self._bot_for(match.begin.game))
        schedule, ms = self._schedule, match.time(now_ms)
        for action, stamp in schedule.due_moves(timeline, ms):
            match.play(action, stamp)
        match.point(schedule.bot.pointer(max(0, ms)), now_ms)
        return min(IDLE_MS, schedule.next_ms - ms)
