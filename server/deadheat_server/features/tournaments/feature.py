"""All of a lobby's tournaments: making them, finding them by code, and who follows which."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.features.tournaments import (
    DEFAULT_PAUSE_S,
    CreateTournament,
    EnterTournament,
    FollowTournament,
    LeaveTournament,
    MayRepeat,
    Organise,
    Plan,
    Tournament,
    TournamentNews,
    clean_title,
    clean_tournament_code,
)
from deadheat_protocol.language import sentence
from deadheat_protocol.names import CODE_LENGTH, CODE_LETTERS, TextError
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import Fault, RefusedError
from deadheat_server.core.journal import Read, ReadDocument, Streams, subject_of
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import HOUR_MS, AddressBuckets, Bucket
from deadheat_server.core.services import Services
from deadheat_server.features.tournaments.events import EDITION, Created, Entered, Succeeded
from deadheat_server.features.tournaments.log import CURRENT, PAST, SUMMARIES, EventLog, read_summary, restore
from deadheat_server.features.tournaments.record import TournamentRecord
from deadheat_server.features.tournaments.requests import Requests
from deadheat_server.features.tournaments.runner import Runner
from deadheat_server.features.tournaments.schedule import (
    MOST_DAYS_AHEAD,
    MOST_PUBLIC_DAYS_AHEAD,
    check_schedule,
    next_start,
    utc_text,
)
from deadheat_server.features.tournaments.view import as_moderated, view_of
from deadheat_server.records import Moderation

MOST_IN_PROGRESS = 500
MOST_FOR_ONE_ORGANISER = 2
"""The most tournaments that one organiser may have in progress on a public server."""
MOST_FOR_ONE_MODERATOR = 20
MOST_UNOFFICIAL_SCHEDULED = 100
"""The most scheduled tournaments that are not official, so that they leave room for those that are played now."""
RECENT = 20
"""How many ended tournaments stay in memory, and in the public list."""
MOST_LISTED = 50
LEAST_PAUSE_S = 3

_MODERATION_READ_MS = 60_000
"""How long a series waits before it ends for want of a moderator, in case a new lobby has yet to hear of them."""

REQUEST_BURST = 30
REQUEST_REFILL_MS = 30_000


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(TournamentFeature(lobby, services))


class TournamentFeature(Feature):
    requests = CreateTournament, FollowTournament, EnterTournament, LeaveTournament, Organise

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self.runners: dict[str, Runner] = {}
        """By code, the tournaments in progress and the latest to have ended."""
        self._lobby, self._services = lobby, services
        self._requests = Requests(lobby, services)
        self._past: set[str] = set()
        self._followed: dict[Guest, Runner] = {}
        self._creations = AddressBuckets(services.settings.max_new_tournaments, HOUR_MS)
        self._rates: defaultdict[Guest, Bucket] = defaultdict(lambda: Bucket(REQUEST_BURST, REQUEST_REFILL_MS))
        self._archiving = False
        lobby.gate.read(self, Streams(PAST), self._note_past)
        lobby.gate.read_each(self, CURRENT, self._restore)

    def find(self, typed_code: str, address: str, now_ms: int) -> str | None:
        """The code of the tournament that typed text means.

        A tournament that is not in `runners` has only a summary.
        """
        try:
            code = clean_tournament_code(typed_code)
        except TextError:
            return None
        found = bool(self.code_names(code))
        self._lobby.guesses.check(code, address, now_ms, found=found)
        return code if found else None

    def listed(self, now_ms: int) -> list[Tournament]:
        """The public list: tournaments in progress, then scheduled ones, and then ended ones."""
        return [runner.view(now_ms) for runner in self.listed_runners()[:MOST_LISTED]]

    def listed_runners(self) -> list[Runner]:
        banned = self._lobby.moderation.players
        runners = [
            runner
            for runner in self._newest_first()
            if runner.record.plan.listed and runner.log.begun and runner.record.organiser.id not in banned
            if runner.record.state != "cancelled" or runner.record.plan.starts_at
        ]
        return sorted(runners, key=_list_order)

    def ended_codes(self) -> set[str]:
        """The codes of all the tournaments whose end is stored."""
        return self._past | {code for code, each in self.runners.items() if each.record.over and each.log.is_stored}

    def code_names(self, code: str) -> str | None:
        return "tournament" if code in self.runners or code in self._past else None

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        if not self._rates[guest].take(now_ms):
            raise RefusedError("rate", sentence("Too many requests about tournaments; wait a moment."))
        match message:
            case CreateTournament(plan):
                self._follow(guest, self._create(guest, plan, now_ms), now_ms)
            case FollowTournament(None):
                self._follow(guest, None, now_ms)
            case FollowTournament(str(code)):
                self._follow_code(guest, code, now_ms)
            case EnterTournament(code):
                if runner := self._follow_code(guest, code, now_ms):
                    self._requests.enter(runner, guest, now_ms)
            case LeaveTournament(code):
                if runner := self.runners.get(code):
                    self._requests.leave(runner, guest, now_ms)
            case _ if guest not in self._followed:
                raise RefusedError("not_in_tournament", sentence("You are not following a tournament."))
            case Organise():
                self._requests.organise(self._followed[guest], guest, message, now_ms)

    def arrived(self, guest: Guest, now_ms: int) -> None:
        # A new connection follows no tournament until it asks, since it may be from another client program.
        self._follow(guest, None, now_ms)
        self._remind(guest, now_ms)
        if self._is_moderator(guest.player.id):
            self._lobby.updates.send([guest], MayRepeat(allowed=True))

    def moderated(self, before: Moderation) -> None:
        for runner in self.runners.values():
            runner.moderated()
        for player_id in before.moderators ^ self._lobby.moderation.moderators:
            if guest := self._lobby.guests.get(player_id):
                self._lobby.updates.send([guest], MayRepeat(self._is_moderator(player_id)))

    def disconnected(self, guest: Guest, now_ms: int) -> None:
        self._follow(guest, None, now_ms)

    def departed(self, guest: Guest, now_ms: int) -> None:
        self._rates.pop(guest, None)

    def why_busy(self, guest: Guest) -> str | None:
        runner = self._followed.get(guest)
        if runner and runner.record.state == "running" and runner.record.has_part(guest.player.id):
            return sentence("You are playing in a tournament. Leave it first.")
        return None

    def tick(self, now_ms: int) -> None:
        ended = []
        for code, runner in [*self.runners.items()]:
            try:
                runner.tick(now_ms)
                if runner.record.plan.repeat:
                    self._repeat(runner, now_ms)
            except Exception as error:
                self._lobby.updates.effects.append(Fault(f"tournament {code}", error))
            if runner.record.over:
                ended.append(runner)
        if len(ended) > RECENT and not self._archiving:
            self._archive(min(ended, key=lambda runner: runner.changed_ms))

    def _repeat(self, runner: Runner, now_ms: int) -> None:
        """Make a repeating tournament's successor, once it has started or the server has called it off."""
        record = runner.record
        if record.successor is None:
            if record.state == "open" or (record.state == "cancelled" and not record.called_off):
                return
            if self._is_moderator(record.organiser.id):
                runner.add(Succeeded(self._new_code()), now_ms)
            elif now_ms - runner.changed_ms >= _MODERATION_READ_MS:
                runner.add(Succeeded(""), now_ms)
        if not record.successor or self.code_names(record.successor):
            return
        # A successor whose stream cannot be read just now exists already.
        if subject_of(Read(CURRENT + record.successor)) not in self._services.journal.failing:
            created = replace(
                record.created,
                plan=replace(record.plan, starts_at=next_start(record.plan, record.created.first_at or "")),
                at=utc_text(self._services.wall_ms()),
                edition=EDITION,
                first_code=record.created.first_code or record.code,
                bots=tuple(
                    Entered(e.player, e.rating, e.skill) for e in record.entrants.values() if e.skill and not e.left
                ),
            )
            self._open(record.successor, created, now_ms)

    def _is_moderator(self, player_id: str) -> bool:
        return self._lobby.moderation.is_moderator(player_id)

    def _note_past(self, streams: Sequence[str], now_ms: int) -> None:
        self._past.update(stream.removeprefix(PAST) for stream in streams)

    def _restore(self, code: str, stored: Sequence[bytes], now_ms: int) -> None:
        log = EventLog(self._services.journal, code, stored)
        try:
            self.runners[code] = Runner(restore(code, stored), log, self._lobby, self._services, now_ms)
        except (MalformedError, KeyError) as error:
            # Leave an unreadable tournament's events in the store, for a server that has its games or a backup that
            # mends it.
            self._past.add(code)
            self._lobby.updates.effects.append(Fault(f"reading tournament {code}", error))

    def _newest_first(self) -> list[Runner]:
        return sorted(self.runners.values(), key=lambda runner: runner.record.created_at)[::-1]

    def _archive(self, runner: Runner) -> None:
        """Take an ended tournament out of memory, once its summary is stored."""

        def archived(now_ms: int) -> None:
            for guest in [*runner.attendance.followers.values()]:
                self._follow(guest, None, now_ms)
            self._past.add(runner.record.code)
            del self.runners[runner.record.code]
            self._archiving = False

        self._archiving = True
        runner.log.archive(view_of(runner.record), archived)

    def _remind(self, guest: Guest, now_ms: int) -> None:
        for runner in sorted(self._newest_first(), key=lambda runner: max(0, runner.starts_in_ms or 0)):
            record = runner.record
            if not record.over and (record.organiser.id == guest.player.id or record.has_part(guest.player.id)):
                self._lobby.updates.send([guest], runner.reminder(now_ms))
                return

    def _follow(self, guest: Guest, runner: Runner | None, now_ms: int) -> None:
        if before := self._followed.pop(guest, None):
            before.unfollow(guest, now_ms)
        if runner:
            self._followed[guest] = runner
            runner.follow(guest)

    def _follow_code(self, guest: Guest, typed_code: str, now_ms: int) -> Runner | None:
        code = self.find(typed_code, guest.address, now_ms)
        if code is None:
            raise RefusedError(
                "no_such_tournament", sentence("There is no tournament with that code. Check its letters.")
            )
        runner = self.runners.get(code)
        self._follow(guest, runner, now_ms)
        if runner:
            self._requests.note_name(runner, guest, now_ms)
        else:
            self._services.journal.ask(ReadDocument(SUMMARIES, code), lambda data, _: self._show_past(guest, data))
        return runner

    def _show_past(self, guest: Guest, summary: bytes | None) -> None:
        try:
            tournament = as_moderated(read_summary(summary or b""), self._lobby.moderation)
            self._lobby.updates.send([guest], TournamentNews(tournament))
        except MalformedError:
            self._lobby.updates.tell([guest], "no_such_tournament", sentence("The server cannot read that tournament."))

    def _create(self, guest: Guest, plan: Plan, now_ms: int) -> Runner:
        guest.check_games(plan.games)
        if plan.players == 1:
            raise RefusedError("too_few", sentence("A tournament needs two entrants or more."))
        try:
            plan = replace(plan, title=clean_title(plan.title), pause_s=plan.pause_s or self._usual_pause_s())
        except TextError as error:
            raise RefusedError("bad_title", sentence("Choose another title: {reason}.", reason=error)) from None
        # A client asks again if it loses the connection before the answer. The date must not be in the calendar twice.
        for runner in self.runners.values() if plan.starts_at else ():
            if (runner.record.organiser.id, runner.record.plan) == (guest.player.id, plan) and not runner.record.over:
                return runner
        official, wall_ms = self._is_moderator(guest.player.id), self._services.wall_ms()
        trusted = official or not self._services.settings.public_url
        check_schedule(plan, wall_ms, MOST_DAYS_AHEAD if trusted else MOST_PUBLIC_DAYS_AHEAD)
        if plan.repeat and not official:
            raise RefusedError("not_moderator", sentence("Only a moderator can make a tournament repeat."))
        self._check_limits(guest, plan, now_ms)
        created = Created(plan, guest.player, utc_text(wall_ms), EDITION, official, plan.starts_at)
        return self._open(self._new_code(), created, now_ms)

    def _open(self, code: str, created: Created, now_ms: int) -> Runner:
        log = EventLog(self._services.journal, code)
        log.append(created, now_ms)
        self.runners[code] = Runner(TournamentRecord(code, created), log, self._lobby, self._services, now_ms)
        return self.runners[code]

    def _usual_pause_s(self) -> int:
        """The default pause between rounds. On a server that cuts matches short, it is no longer than a match."""
        return max(LEAST_PAUSE_S, min(DEFAULT_PAUSE_S, self._services.settings.match_seconds or DEFAULT_PAUSE_S))

    def _check_limits(self, guest: Guest, plan: Plan, now_ms: int) -> None:
        in_progress = [runner.record for runner in self.runners.values() if not runner.record.over]
        official = self._is_moderator(guest.player.id)
        scheduled = sum(bool(record.plan.starts_at) and not record.created.official for record in in_progress)
        calendar_full = plan.starts_at and not official and scheduled >= MOST_UNOFFICIAL_SCHEDULED
        if calendar_full or len(in_progress) >= MOST_IN_PROGRESS:
            raise RefusedError(
                "too_many_tournaments", sentence("This server runs as many tournaments as it can; try later.")
            )
        if not self._services.settings.public_url:
            return
        own = [record.code for record in in_progress if record.organiser.id == guest.player.id]
        if len(own) >= (MOST_FOR_ONE_MODERATOR if official else MOST_FOR_ONE_ORGANISER):
            text = sentence("You already organise {codes}. Finish or cancel one of them first.", codes=", ".join(own))
            raise RefusedError("too_many_tournaments", text)
        if not self._creations.take(guest.address, now_ms):
            raise RefusedError(
                "too_many_tournaments", sentence("Too many new tournaments from your address; try again later.")
            )

    def _new_code(self) -> str:
        """A code for a new tournament. It is as short as a room's, until so many are used up that rooms would run
        short.
        """
        length = CODE_LENGTH
        while len(self._past) + len(self.runners) > len(CODE_LETTERS) ** length // 8:
            length += 1
        while True:
            code = "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in self._services.random_bytes(length))
            if not self._lobby.code_names(code):
                return code


def _list_order(runner: Runner) -> tuple[bool, bool, bool, int]:
    """Official tournaments lead the scheduled ones, so that nobody can push them off the list."""
    starts_in_ms, record = runner.starts_in_ms, runner.record
    if starts_in_ms is None:
        return record.over, False, not (record.over or record.created.official), 0
    return False, True, not record.created.official, starts_in_ms
