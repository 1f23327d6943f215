"""Runs one tournament: it begins each round, orders the matches, and stores what comes of them as events."""

from functools import partial

from msgspec import Struct

from deadheat_protocol.features.tournament_shape import estimate_ms, pause_ms, short_pause_ms
from deadheat_protocol.features.tournaments import CALL_MS, WALKOVER_MS, Tournament, TournamentReminder
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Result
from deadheat_protocol.timing import AWAY_MS
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.tournaments import events
from deadheat_server.features.tournaments.attendance import Attendance
from deadheat_server.features.tournaments.format import FixtureRecord
from deadheat_server.features.tournaments.log import EventLog
from deadheat_server.features.tournaments.news import News
from deadheat_server.features.tournaments.record import TournamentRecord
from deadheat_server.features.tournaments.schedule import unix_ms
from deadheat_server.features.tournaments.view import Moment, as_moderated, view_of

STEP_MS = 250
RESUME_WITHOUT_ORGANISER_MS = 60_000
START_WITHOUT_ORGANISER_MS = 300_000
CANCEL_WITHOUT_ORGANISER_MS = 24 * 3_600_000
LATE_START_MS = 600_000
"""How long after its time a scheduled tournament may still start, before it is called off."""
RETURN_MS = 60_000
"""How long a scheduled tournament that is due waits for its entrants to reconnect to a server that has just started."""
DESERTED_MS = 300_000
"""How long a tournament waits when all its followers have gone at once, which is probably the server's network failing.
"""

MOST_DEAD_HEATS = 3
"""The most dead heats in a row in one tie. Two players who never move would otherwise keep it going for ever."""
MOST_LOSSES = 10


class _Wait(Struct):
    """The timers of a fixture that waits for its next match."""

    start_ms: int
    walkover_ms: int
    missing: bool = False
    unclaimed: frozenset[str] = frozenset()
    """The players who were in the lobby, but did not take their seats, at the fixture's last attempt to start."""


class Runner:
    def __init__(self, record: TournamentRecord, log: EventLog, lobby: Lobby, services: Services, now_ms: int) -> None:
        self.record, self.log = record, log
        self.changed_ms = now_ms
        self.attendance = Attendance(record, services.catalog, now_ms)
        self._lobby, self._services = lobby, services
        self._waits: dict[FixtureRecord, _Wait] = {}
        self._next_ms: int | None = None
        """When the next round begins, or when the tournament starts or resumes if its organiser is away."""
        self._starts_wall_ms = unix_ms(record.plan.starts_at) if record.plan.starts_at else None
        self._called = False
        self._loaded_ms = self._round_began_ms = now_ms
        self._live: list[str] = []
        self._stepped_ms = now_ms - STEP_MS
        self._news = News(lobby.updates, self.view, record.entrants)
        self._view: Tournament | None = None
        self._viewed_ms = now_ms
        for fixture in record.format.fixtures:
            if fixture.ordered:
                lobby.placements.resume(fixture.ordered, _Outcome(self, fixture, fixture.ordered), now_ms)

    def add(self, event: events.Event, now_ms: int) -> None:
        self.record.apply(event)
        self.log.append(event, now_ms)
        self.changed_ms = now_ms
        self._touch()
        if isinstance(event, events.Started | events.Paused | events.Annulled):
            self._next_ms = None
        if isinstance(event, events.RoundBegan):
            self._round_began_ms = now_ms
        if isinstance(event, events.Paused):
            self._waits.clear()
            for fixture in () if event.paused else self.record.undecided().values():
                self.wait_again(fixture, now_ms)

    @property
    def starts_in_ms(self) -> int | None:
        """The time until a scheduled start, which is below 0 once that is overdue. None if no start is awaited."""
        if self._starts_wall_ms is None or self.record.state != "open":
            return None
        return self._starts_wall_ms - self._services.wall_ms()

    def start(self, now_ms: int) -> bool:
        """Start the tournament if it has two players. A scheduled one drops the entrants who have not come."""
        absent = self.attendance.absent() if self.record.plan.starts_at else []
        if len(self.record.entrants) - len(absent) < 2:
            return False
        for player_id in absent:
            self.add(events.Left(player_id), now_ms)
        self.add(events.Started(), now_ms)
        guests = filter(None, map(self._lobby.guests.get, absent))
        self._lobby.updates.tell(guests, "missed", sentence("A tournament that you entered has started without you."))
        return True

    def remove(self, player_id: str, now_ms: int) -> None:
        """Put a player out for good. A duel that they are playing stops, and goes to their opponent."""
        forfeited = self.record.forfeited_by(player_id)
        self.add(events.Removed(player_id), now_ms)
        for match in forfeited:
            self._lobby.placements.abort(match)

    def reminder(self, now_ms: int) -> TournamentReminder:
        starts_in_ms = self.starts_in_ms
        return TournamentReminder(self.record.code, self.view(now_ms).title, starts_in_ms and max(0, starts_in_ms))

    def follow(self, guest: Guest) -> None:
        self.attendance.follow(guest)
        self._news.add_follower(guest)
        if guest.player.id in self.record.entrants:
            self._touch()

    def unfollow(self, guest: Guest, now_ms: int) -> None:
        self.attendance.unfollow(guest.player.id, now_ms)
        self._news.remove_follower(guest)
        if guest.player.id in self.record.entrants:
            self._touch()

    def wait_again(self, fixture: FixtureRecord, now_ms: int, unclaimed: frozenset[str] = frozenset()) -> None:
        """Pause before a fixture's next match. The walkover timer starts afresh, except for players who missed the last
        one.
        """
        start_ms, before = now_ms + short_pause_ms(self.record.plan), self._waits.get(fixture)
        walkover_ms = before.walkover_ms if before and unclaimed else start_ms + WALKOVER_MS
        self._waits[fixture] = _Wait(start_ms, walkover_ms, unclaimed=unclaimed)

    def tick(self, now_ms: int) -> None:
        if now_ms - self._stepped_ms >= STEP_MS and not self.record.over:
            self._stepped_ms = now_ms
            self._step(now_ms)
        if self.log.begun:
            self._news.send_due(self.attendance.followers.values(), now_ms)

    def view(self, now_ms: int) -> Tournament:
        """The tournament as it is shown. The view is cached for as long as it cannot have changed."""
        moderation, over = self._lobby.moderation, self.record.over
        if self._view is None or (not over and now_ms - self._viewed_ms >= STEP_MS):
            self._view = as_moderated(view_of(self.record, Moment() if over else self._moment(now_ms)), moderation)
            self._viewed_ms = now_ms
        return self._view

    def moderated(self) -> None:
        self._view = None

    def _touch(self) -> None:
        self._news.changed, self._view = True, None

    def _moment(self, now_ms: int) -> Moment:
        record, placements = self.record, self._lobby.placements
        due_in_ms = {
            fixture: max(0, (wait.walkover_ms if wait.missing else wait.start_ms) - now_ms)
            for fixture, wait in self._waits.items()
            if not fixture.ordered and not record.format.is_decided(fixture)
        }
        next_in_ms = self.starts_in_ms if self._next_ms is None else self._next_ms - now_ms
        return Moment(
            away=set(self.attendance.absent()),
            due_in_ms=due_in_ms,
            live=tuple(filter(None, map(placements.live_match, self._live))),
            next_in_ms=None if next_in_ms is None else max(0, next_in_ms),
            left_ms=self._left_ms(now_ms),
        )

    def _left_ms(self, now_ms: int) -> int:
        record, plan = self.record, self.record.plan
        entrants = max(len(record.entrants), plan.players if record.state == "open" else 0)
        limit_ms = self._services.settings.match_seconds * 1000
        after = partial(estimate_ms, plan, entrants, self._services.catalog, limit_ms=limit_ms)
        later_ms = after(rounds_done=record.round)
        if not record.undecided():
            return later_ms
        spent_ms = now_ms - self._round_began_ms + (pause_ms(plan) if record.round > 1 else short_pause_ms(plan))
        return max(later_ms, after(rounds_done=record.round - 1) - spent_ms)

    def _step(self, now_ms: int) -> None:
        record = self.record
        organiser_away_ms = self.attendance.away_ms(record.organiser.id, now_ms)
        self._take_out_barred(now_ms)
        undecided = record.undecided()
        ordered = [fixture.ordered for fixture in undecided.values() if fixture.ordered]
        if (live := [match for match in ordered if self._lobby.placements.live_match(match)]) != self._live:
            self._live = live
            self._touch()
        if (starts_in_ms := self.starts_in_ms) is not None:
            self._wait_for_time(starts_in_ms, now_ms)
        elif record.state == "open":
            self._wait_to_start(organiser_away_ms, now_ms)
        elif record.paused:
            if self._count_down(RESUME_WITHOUT_ORGANISER_MS if organiser_away_ms else None, now_ms) >= 0:
                self.add(events.Paused(paused=False), now_ms)
        elif not undecided and record.round == record.rounds:
            anyone_came = record.counted or any(fixture.awarded_to for fixture in record.format.fixtures)
            self.add(events.Finished() if anyone_came else events.Cancelled("too_few"), now_ms)
        elif self.log.is_behind(now_ms) or 0 < self.attendance.deserted_ms(now_ms) < DESERTED_MS:
            # Order no match while the journal is behind, since a restart would forget a match that the store has not
            # heard of.
            self._waits.clear()
            self._count_down(None, now_ms)
        elif undecided:
            for index, fixture in undecided.items():
                if not fixture.ordered:
                    self._attend(index, fixture, now_ms)
        else:
            self._wait_for_round(now_ms)

    def _take_out_barred(self, now_ms: int) -> None:
        """Take out held, banned and deleted entrants. One who is cleared before the start may enter again."""
        record, moderation = self.record, self._lobby.moderation
        for player_id in [p for p in record.entrants if moderation.is_barred(p)]:
            if record.state == "open":
                self.add(events.Left(player_id), now_ms)
            elif player_id not in record.removed:
                self.remove(player_id, now_ms)

    def _wait_for_time(self, starts_in_ms: int, now_ms: int) -> None:
        record, attendance, up_ms = self.record, self.attendance, now_ms - self._loaded_ms
        if starts_in_ms <= CALL_MS and not self._called:
            self._called = True
            guests = filter(None, map(self._lobby.guests.get, attendance.absent()))
            self._lobby.updates.send(guests, self.reminder(now_ms))
        if starts_in_ms > 0:
            if record.plan.players and record.plan.players <= len(record.entrants) - len(attendance.absent()):
                self.start(now_ms)
        elif -starts_in_ms >= LATE_START_MS:
            was_down = up_ms < LATE_START_MS / 2
            self.add(events.Cancelled("server_down" if was_down else "too_few"), now_ms)
        elif not any(
            up_ms < RETURN_MS or (-starts_in_ms < AWAY_MS and attendance.is_reconnecting(player, now_ms))
            for player in attendance.absent()
        ):
            self.start(now_ms)

    def _count_down(self, wait_ms: int | None, now_ms: int) -> int:
        """Start a countdown unless one runs, or with no wait stop it. Returns how long ago it ran out, or below 0."""
        if (wait_ms is None) != (self._next_ms is None):
            self._next_ms = None if wait_ms is None else now_ms + wait_ms
            self._touch()
        return -1 if self._next_ms is None else now_ms - self._next_ms

    def _wait_to_start(self, organiser_away_ms: int, now_ms: int) -> None:
        entrants = self.record.entrants
        waiting = (
            organiser_away_ms >= AWAY_MS
            and not self.record.plan.players
            and not entrants.keys().isdisjoint(self.attendance.followers)
            and len(entrants) - len(self.attendance.absent()) >= 2
        )
        # The last entry normally starts a full tournament, but a crash may have come between those two events.
        if self.record.is_full or self._count_down(START_WITHOUT_ORGANISER_MS if waiting else None, now_ms) >= 0:
            self.add(events.Started(), now_ms)
        elif organiser_away_ms >= CANCEL_WITHOUT_ORGANISER_MS:
            self.add(events.Cancelled("no_organiser"), now_ms)

    def _wait_for_round(self, now_ms: int) -> None:
        record = self.record
        overdue_ms = self._count_down(pause_ms(record.plan) if record.round else short_pause_ms(record.plan), now_ms)
        if overdue_ms < 0:
            return
        absent = self.attendance.absent() if record.plan.format == "heats" else []
        if overdue_ms < AWAY_MS and any(self.attendance.is_reconnecting(player, now_ms) for player in absent):
            return
        if overdue_ms < WALKOVER_MS and len(record.entrants) - len(absent) < 2:
            return
        self._next_ms = None
        self._waits.clear()
        self.add(events.RoundBegan(tuple(absent)), now_ms)
        for index, fixture in record.undecided().items():
            self._attend(index, fixture, now_ms)

    def _attend(self, index: int, fixture: FixtureRecord, now_ms: int) -> None:
        """Order a fixture's next match, wait for its players, or settle it without them."""
        wait = self._waits.setdefault(fixture, _Wait(now_ms, now_ms + WALKOVER_MS))
        out_of_time = now_ms >= wait.walkover_ms
        present = {
            player: guest
            for player in fixture.known_players
            if (guest := self.attendance.guest(player)) and not (out_of_time and player in wait.unclaimed)
        }
        missing = not out_of_time and any(self._is_awaited(p) for p in fixture.known_players if p not in present)
        if missing != wait.missing:
            wait.missing = missing
            self._touch()
        if missing:
            return
        if len(present) < 2 or _is_stuck(fixture):
            self.add(events.Awarded(index, tuple(present)), now_ms)
        elif now_ms >= wait.start_ms and self._lobby.placements.by_player.keys().isdisjoint(present):
            self._order(index, fixture, [*present.values()], now_ms)

    def _is_awaited(self, player_id: str) -> bool:
        """Whether a fixture waits for this entrant. A knockout waits even for one who left, since a walkover puts them
        out.
        """
        if self.record.plan.format == "knockout":
            return player_id not in self.record.removed
        return not self.record.entrants[player_id].left

    def _order(self, index: int, fixture: FixtureRecord, guests: list[Guest], now_ms: int) -> None:
        record, outcome = self.record, _Outcome(self, fixture)
        skills = tuple(record.entrants[guest.player.id].skill for guest in guests)
        placement = self._lobby.placements.place(
            guests,
            record.format.game(fixture),
            outcome,
            now_ms,
            rated=False,
            listed=record.plan.listed,
            tournament=record.code,
            house=skills if any(skills) else (),
        )
        if placement:
            outcome.match = placement.order.match
            self.add(events.Ordered(outcome.match, index), now_ms)
            for guest in guests:
                self._lobby.call_away(guest, now_ms)


def _is_stuck(fixture: FixtureRecord) -> bool:
    dead_heats = sum(result.places.count(1) > 1 for result in fixture.results[-MOST_DEAD_HEATS:])
    return dead_heats >= MOST_DEAD_HEATS or fixture.losses >= MOST_LOSSES


class _Outcome:
    """Hears how one tournament match ended.

    The outcome of a match that was annulled or cancelled meanwhile is ignored.
    """

    def __init__(self, runner: Runner, fixture: FixtureRecord, match: str = "") -> None:
        self.match = match
        self._runner, self._fixture = runner, fixture

    def finished(self, result: Result, now_ms: int) -> None:
        if result.end == "aborted":
            return self.lost(now_ms)
        players, places, scores = zip(*((p.id, p.place, p.score) for p in result.players), strict=True)
        return self._note(events.Played(self.match, players, places, scores), now_ms)

    def called_off(self, absent: set[str], now_ms: int) -> None:
        self._note(events.Lost(self.match), now_ms, frozenset(absent))

    def lost(self, now_ms: int) -> None:
        self._note(events.Lost(self.match), now_ms)

    def _note(self, event: events.Event, now_ms: int, unclaimed: frozenset[str] = frozenset()) -> None:
        if self._runner.record.awaits(self.match):
            self._runner.add(event, now_ms)
            self._runner.wait_again(self._fixture, now_ms, unclaimed)
