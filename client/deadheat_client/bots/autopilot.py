"""Plays a session with a bot: it finds matches, and makes the bot's moves at the times that it asks for."""

from collections.abc import Callable

from deadheat_client.session import MatchSession, Session
from deadheat_client.session.tournament import REFUSALS, TournamentSession
from deadheat_protocol.bots import Bot
from deadheat_protocol.bots.schedule import BotSchedule
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.social import AnswerChallenge
from deadheat_protocol.match.results import Result
from deadheat_protocol.names import printable
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.api import RoomView

NEW_ROOM = "new"
IDLE_MS = 100.0
_FATAL_ERRORS = REFUSALS | {
    *("no_such_room", "room_full", "room_closed", "room_lost", "removed", "rate"),
    *("tournament_over", "tournament_full", "entries_closed"),
}


class Autopilot:
    def __init__(
        self,
        session: Session,
        game: str | None,
        bot_for: Callable[[str], Bot],
        *,
        matches: int = 1,
        room: str | None = None,
        tournament: str | None = None,
    ) -> None:
        """`bot_for` makes a bot for one match of a game. With `matches` at 0 it plays for ever.

        In a tournament it needs no `game`, and plays until its part is over.
        """
        self.session = session
        self.results: list[Result] = []
        """The results that the caller has not yet taken."""
        self.room_code: str | None = None
        """The code of the room that the bot was told to play in, once it has joined."""
        self._game, self._bot_for, self._room = game, bot_for, room
        self._left = -1 if tournament else matches or -1
        self._match: MatchSession | None = None
        self._schedule: BotSchedule | None = None
        self._answered: messages.Status | None = None
        self._sought = False
        self._logged_in = False
        self._stray_room: str | None = None
        """A room in which the server had kept the place of an earlier run with this key."""
        self.tournament = TournamentSession(session)
        if tournament:
            self.tournament.enter(tournament)

    @property
    def done(self) -> bool:
        return self._left == 0

    def step(self, now_ms: float) -> float:
        """Do whatever is due, and return the milliseconds until the next step. Also call this after each message."""
        session = self.session
        if session.failure:
            raise DeadHeatError(session.failure)
        while session.notices:
            notice = session.notices.popleft()
            # A hold shuts a player out of tournaments only.
            if notice.code in _FATAL_ERRORS or (notice.code == "held" and self.tournament.code):
                raise DeadHeatError(printable(notice.text))
        if session.phase == "online":
            self._note_room(session.status.room)
        if session.match and not session.match.over and not self._is_stray(session.match):
            try:
                return self._play(session.match, now_ms)
            except (LookupError, ArithmeticError, ValueError) as error:
                raise DeadHeatError(f"the server sent a state that the bot cannot play ({error!r})") from error
        if session.match:
            self._end(session.match)
        if self.tournament.code:
            self._follow_tournament()
        elif session.phase == "online" and not self.done and session.status is not self._answered:
            self._answered = session.status
            self._seek(session.status)
        return IDLE_MS

    def move(self, match: MatchSession, action: object, at_ms: int, now_ms: float) -> None:
        """Make a move at the match time that the bot planned.

        The simulator overrides this, to press as a person does.
        """
        match.play(action, at_ms)

    def _note_room(self, room: RoomView | None) -> None:
        code = room.code if room else None
        if not self._logged_in and code != self._room:
            self._stray_room = code
        self._logged_in = True
        if code != self._stray_room:
            self._stray_room, self.room_code = None, code or self.room_code

    def _is_stray(self, match: MatchSession) -> bool:
        """Whether this is the match of an earlier run, which was told to play something else."""
        if self._stray_room:
            return True
        return bool(match.begin and not (self._room or self.tournament.code) and match.begin.game != self._game)

    def _end(self, match: MatchSession) -> None:
        if not match.over:
            match.leave()
        elif match.ended and match.ended.result.tournament == self.tournament.code:
            self.results.append(match.ended.result)
            self._left -= 1
        self.session.dismiss_match()
        self._answered, self._sought = None, False

    def _follow_tournament(self) -> None:
        self.tournament.update()
        tournament, standing = self.tournament.tournament, self.tournament.standing
        if tournament and tournament.over and not standing:
            raise DeadHeatError("That tournament is over.")
        if tournament and standing and not standing.alive:
            # Until the last round is over, the organiser may still order a match to be played again.
            this_round = (fixture for fixture in tournament.fixtures if fixture.round == tournament.round)
            if tournament.over or not any(standing.id in fixture.players for fixture in this_round):
                self._left = 0

    def _seek(self, status: messages.Status) -> None:
        session, game = self.session, self._game or ""
        if status.seat:
            return
        if status.room and session.you and not self._stray_room:
            if any(m.id == session.you.id and m.seated and not m.ready for m in status.room.members):
                session.request(messages.Ready(ready=True))
        elif self._room:
            if not self._sought:
                session.request(messages.CreateRoom(game) if self._room == NEW_ROOM else messages.JoinRoom(self._room))
                self._sought = True
        elif challenge := next((challenge for challenge in status.challenges if not challenge.yours), None):
            session.request(AnswerChallenge(challenge.opponent.id, accept=challenge.game == game))
        elif status.offer:
            if not status.offer.accepted:
                session.request(messages.Accept())
        elif status.series and status.series.they_ask and not status.series.you_ask and status.series.game == game:
            session.request(messages.Rematch())
        elif not status.queued:
            session.request(messages.Queue((game,)))

    def _play(self, match: MatchSession, now_ms: float) -> float:
        timeline = match.timeline
        if timeline is None or match.begin is None:
            return IDLE_MS
        if match is not self._match or self._schedule is None:
            self._match, self._schedule = match, BotSchedule(self._bot_for(match.begin.game))
        schedule, ms = self._schedule, match.time(now_ms)
        for action, stamp in schedule.due_moves(timeline, ms):
            self.move(match, action, stamp, now_ms)
        match.point(schedule.bot.pointer(max(0, ms)), now_ms)
        return min(IDLE_MS, schedule.next_ms - ms)
