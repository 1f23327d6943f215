"""What entrants and the organiser may ask of a tournament, and the event that each request adds."""

from base64 import b32encode
from statistics import fmean

from deadheat_protocol.bots import BOTS, SKILLS
from deadheat_protocol.features.tournaments import CALL_MS, MAX_ENTRANTS, Organise
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import START_RATING, Player
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.bot_names import check_skill, name_bot
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.tournaments import events
from deadheat_server.features.tournaments.runner import Runner

MOST_PUBLIC_BOTS = 32
"""The most of the server's own bots in one tournament on a public server, whose CPU they use."""
MOST_EVENTS = 20_000
"""The most events that a tournament may have. Play adds a few thousand, so more can only be an attempt to fill the
store.
"""

_BOT_RATING_STEP = 200


class Requests:
    def __init__(self, lobby: Lobby, services: Services) -> None:
        self._lobby, self._services = lobby, services

    def enter(self, runner: Runner, guest: Guest, now_ms: int) -> None:
        record = runner.record
        entrant = record.entrants.get(guest.player.id)
        if guest.player.id in self._lobby.moderation.held:
            raise RefusedError("held", sentence("You cannot enter tournaments while your play is held for review."))
        if guest.player.id in record.removed:
            raise RefusedError("removed", sentence("You were removed from this tournament."))
        if entrant and (record.over or not entrant.left):
            return
        if entrant is None:
            _check_room_for(runner, 1)
        if not runner.attendance.can_play(guest):
            raise RefusedError(
                "unknown_game", sentence("This tournament has a game that your client lacks; update Dead Heat.")
            )
        _check_length(runner)
        if (runner.starts_in_ms or 0) <= CALL_MS:
            self._lobby.call_away(guest, now_ms)
        self._admit(runner, events.Entered(guest.player, fmean(map(guest.rating, record.plan.games))), now_ms)

    def note_name(self, runner: Runner, guest: Guest, now_ms: int) -> None:
        """Store an entrant's new name, as when they entered under a suggested one and then chose their own."""
        entrant = runner.record.entrants.get(guest.player.id)
        renamed = entrant and not entrant.left and entrant.player != guest.player
        if entrant and renamed and not runner.record.over and runner.log.length < MOST_EVENTS:
            runner.add(events.Entered(guest.player, entrant.rating), now_ms)

    def leave(self, runner: Runner, guest: Guest, now_ms: int) -> None:
        entrant = runner.record.entrants.get(guest.player.id)
        if entrant and not entrant.left and not runner.record.over:
            runner.add(events.Left(guest.player.id), now_ms)

    def organise(self, runner: Runner, guest: Guest, request: Organise, now_ms: int) -> None:
        record = runner.record
        if guest.player.id != record.organiser.id:
            raise RefusedError("not_organiser", sentence("Only the tournament's organiser can do that."))
        if record.over:
            raise RefusedError("tournament_over", sentence("That tournament is over."))
        if request.order in ("pause", "play_again", "add_bots"):
            _check_length(runner)
        match request.order:
            case "start" if record.state == "open":
                if not runner.start(now_ms):
                    raise RefusedError(
                        "too_few", sentence("A tournament needs two entrants. Wait for more, or add bots.")
                    )
            case "pause" | "resume" if record.state == "running" and record.paused != (request.order == "pause"):
                runner.add(events.Paused(not record.paused), now_ms)
            case "cancel":
                for fixture in record.undecided().values():
                    if fixture.ordered:
                        self._lobby.placements.abort(fixture.ordered)
                runner.add(events.Cancelled(), now_ms)
            case "remove":
                self._remove(runner, request.subject, now_ms)
            case "play_again":
                self._play_again(runner, request.subject, now_ms)
            case "add_bots":
                self._add_bots(runner, request.subject, request.count, now_ms)

    def _admit(self, runner: Runner, entry: events.Entered, now_ms: int) -> None:
        runner.add(entry, now_ms)
        if runner.record.is_full:
            runner.add(events.Started(), now_ms)

    def _remove(self, runner: Runner, player_id: str, now_ms: int) -> None:
        if player_id not in runner.record.entrants or player_id in runner.record.removed:
            raise RefusedError("no_such_member", sentence("That player is not in the tournament."))
        runner.remove(player_id, now_ms)
        if removed := runner.attendance.followers.get(player_id):
            self._lobby.updates.tell([removed], "removed", sentence("The organiser removed you from the tournament."))

    def _play_again(self, runner: Runner, match: str, now_ms: int) -> None:
        record = runner.record
        fixture = record.annullable(match)
        if fixture is None:
            raise RefusedError("too_late", sentence("Only a match of the current round can be played again."))
        # Annul the tie's running match too, since it would count towards a score that is no longer true.
        for annulled in dict.fromkeys([fixture.ordered or match, match]):
            if record.awaits(annulled):
                self._lobby.placements.abort(annulled)
            runner.add(events.Annulled(annulled), now_ms)
        runner.wait_again(fixture, now_ms)
        told = filter(None, map(runner.attendance.followers.get, fixture.known_players))
        self._lobby.updates.tell(told, "play_again", sentence("The organiser is having your match played again."))

    def _add_bots(self, runner: Runner, skill: str, count: int, now_ms: int) -> None:
        record = runner.record
        check_skill(skill)
        if lacking := next((game for game in record.plan.games if game not in BOTS), None):
            raise RefusedError(
                "unknown_game", sentence("This server has no bot for the game {lacking}.", lacking=lacking)
            )
        _check_room_for(runner, count)
        bots = [entrant for entrant in record.entrants.values() if entrant.skill]
        if self._services.settings.public_url and len(bots) + count > MOST_PUBLIC_BOTS:
            raise RefusedError(
                "too_many_bots",
                sentence(
                    "This server plays at most {most_public_bots} bots in a tournament.",
                    most_public_bots=MOST_PUBLIC_BOTS,
                ),
            )
        taken = {entrant.player.name for entrant in bots}
        rating = START_RATING + _BOT_RATING_STEP * (SKILLS.index(skill) - len(SKILLS) // 2)
        for _ in range(count):
            # Check before each bot, since adding bots may fill and start a knockout, which then takes no more entries.
            if record.takes_entries:
                taken.add(name := name_bot(skill, taken))
                bot = Player(b32encode(self._services.random_bytes(10)).decode().lower(), name, bot=True)
                self._admit(runner, events.Entered(bot, rating, skill), now_ms)


def _check_room_for(runner: Runner, count: int) -> None:
    record = runner.record
    if record.over:
        raise RefusedError("tournament_over", sentence("That tournament is over."))
    if not record.takes_entries:
        if record.plan.format == "knockout":
            text = sentence("It is too late to enter this tournament: its bracket is drawn. You can watch.")
        else:
            text = sentence("It is too late to enter this tournament: its final has begun. You can watch.")
        raise RefusedError("entries_closed", text)
    if len(record.entrants) + count > MAX_ENTRANTS:
        raise RefusedError(
            "tournament_full", sentence("A tournament holds at most {max_entrants}.", max_entrants=MAX_ENTRANTS)
        )


def _check_length(runner: Runner) -> None:
    if runner.log.length >= MOST_EVENTS:
        raise RefusedError("rate", sentence("This tournament has had too many changes, and takes no more."))
