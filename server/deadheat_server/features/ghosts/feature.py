"""Ghosts in the lobby: offering them, and starting races and runs."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

from deadheat_protocol.bots import BOTS
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.features import ghosts
from deadheat_protocol.features.ghosts import GhostOffer, GhostStatus, Race, Racing, SendingRun
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Input, Player, Result
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.cluster.messages import GhostPlay
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.journal import KeepReplay, ReadPlayers, ReadReplay
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.lobby.placement import Placement
from deadheat_server.core.rate_limits import Bucket
from deadheat_server.core.services import Services
from deadheat_server.features.ghosts.finding import Finder, Found, Search, ghost_of
from deadheat_server.features.ghosts.kept import ALLOWED, HISTORY, SeedRaced, with_attempt
from deadheat_server.features.ghosts.outcomes import PACER, PACER_SKILL, Outcomes
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.features.social.inbox import Inboxes
from deadheat_server.records import as_shown

SEARCH_BURST = 20
SEARCH_REFILL_MS = 40_000
MOST_SEARCHES = 50
"""How many searches may wait for the store at once, since each holds up the lobby's other requests."""
PATIENCE_MS = 10_000
"""A search that has taken this long is given up, so that no match starts for someone who has stopped waiting."""

_STORE_AWAY = "store_away", sentence("The server cannot look up ghosts just now; try again in a moment.")
_FULL = "full", sentence("The server cannot start a match just now; try again in a moment.")

Done = Callable[[Any, int], object]
Refused = Callable[[RefusedError], object]


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(GhostFeature(lobby, services))


class _Start:
    """The requester of a race or a run. `Outcomes` hears of results, so this only tells of a match that never began."""

    def __init__(self, lobby: Lobby, guest: Guest) -> None:
        self._lobby, self._guest = lobby, guest

    def finished(self, result: Result, now_ms: int) -> None:
        pass

    def lost(self, now_ms: int) -> None:
        pass

    def called_off(self, absent: set[str], now_ms: int) -> None:
        if not absent and self._guest.player.id not in self._lobby.placements.by_player:
            self._lobby.updates.tell([self._guest], *_FULL)


class GhostFeature(Feature):
    requests = (
        ghosts.SeeGhost,
        ghosts.FindGhost,
        ghosts.RaceGhost,
        ghosts.ShareGhost,
        ghosts.SendRun,
        ghosts.AllowGhosts,
    )

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self._lobby, self._journal, self._catalog = lobby, services.journal, services.catalog
        self._updates, self._documents, self._placements = lobby.updates, lobby.documents, lobby.placements
        self._finder, self._outcomes = Finder(lobby, services.catalog), Outcomes(lobby, services, self._tell_status)
        self._queue = lobby.feature(QueueFeature)
        self._searches = 0
        self._allowed: dict[Guest, Bucket] = {}
        self._latest: dict[Guest, Racing | SendingRun] = {}
        """What each guest was told of their latest race or run, which they are told again if they log in during it."""

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        finder, offer = self._finder, partial(self._offer, guest)
        match message:
            case ghosts.SeeGhost(number, match_id, seat):
                offer(number, finder.named(guest, match_id, seat), now_ms)
            case ghosts.FindGhost(number, games, player_id):
                offer(number, finder.pick(guest, games, player_id), now_ms)
            case ghosts.RaceGhost(match_id, seat):
                self._search(guest, finder.named(guest, match_id, seat), partial(self._race, guest), now_ms)
            case ghosts.SendRun(player_id, game):
                self._search(guest, self._receiver(guest, player_id), partial(self._run, guest, game), now_ms)
            case ghosts.ShareGhost(match_id):
                self._search(guest, self._keep_own(guest, match_id), lambda *_: None, now_ms)
            case ghosts.AllowGhosts(allowed):
                player_id = guest.player.id
                self._documents.change(ALLOWED, player_id, lambda _: allowed, lambda _: self._tell_status(player_id))

    def arrived(self, guest: Guest, now_ms: int) -> None:
        if not guest.is_simple:
            self._tell_status(guest.player.id)
        if self._is_playing_latest(guest):
            self._updates.send([guest], self._latest[guest])

    def departed(self, guest: Guest, now_ms: int) -> None:
        self._allowed.pop(guest, None)
        self._latest.pop(guest, None)

    def ended(self, result: Result, now_ms: int) -> None:
        self._outcomes.note(result)

    def _tell_status(self, player_id: str) -> None:
        if guest := self._lobby.guests.get(player_id):
            get = self._documents.get
            self._updates.send([guest], GhostStatus(get(ALLOWED, guest), get(HISTORY, guest).records))

    def _search(
        self, guest: Guest, search: Search[Any], done: Done, now_ms: int, refused: Refused | None = None
    ) -> None:
        """Carry a search's requests to the store, and give `done` what it finds if the guest is still connected."""
        refuse = refused or (lambda error: self._updates.send([guest], error.message))

        def step(answer: object, at_ms: int) -> None:
            self._searches -= 1
            try:
                if at_ms - now_ms > PATIENCE_MS:
                    raise RefusedError(*_STORE_AWAY)
                try:
                    self._journal.ask(search.send(answer), step)
                    self._searches += 1
                except StopIteration as stop:
                    if guest.connection is not None:
                        done(stop.value, at_ms)
            except RefusedError as error:
                refuse(error)

        if not self._allowed.setdefault(guest, Bucket(SEARCH_BURST, SEARCH_REFILL_MS)).take(now_ms):
            refuse(RefusedError("too_many_ghosts", sentence("Too many requests; wait a few seconds and try again.")))
        elif self._searches >= MOST_SEARCHES:
            refuse(RefusedError(*_STORE_AWAY))
        else:
            self._searches += 1
            step(None, now_ms)

    def _offer(self, guest: Guest, number: int, search: Search[Found], now_ms: int) -> None:
        self._search(
            guest,
            search,
            lambda found, _: self._updates.send([guest], GhostOffer(number, self._race_for(guest, found))),
            now_ms,
            lambda error: self._updates.send([guest], GhostOffer(number, None, error.message)),
        )

    def _race_for(self, guest: Guest, found: Found) -> Race:
        result, history = found.replay.result, self._documents.get(HISTORY, guest)
        return Race(
            ghost_of(result, found.seat, self._lobby.moderation),
            attempt=history.attempts(result.seed) + 1,
            enlarged=self._finder.options(guest, result) != result.options,
            answers_run=result.match in history.waiting and found.seat == 0,
        )

    def _race(self, guest: Guest, found: Found, now_ms: int) -> None:
        if not self._is_free(guest):
            return
        replay, race = found.replay, self._race_for(guest, found)
        result, setup = replay.result, replay.setup
        # A duel's ghost keeps its seat, so that racing it with its opponent's moves repeats the match exactly.
        seat = min(found.seat, 1)
        recorded = sorted((move for move in replay.moves if move.seat == found.seat), key=lambda m: (m.stamp, m.number))
        track = replay.pointers[found.seat] if found.seat < len(replay.pointers) else b""
        ghost = Guest(replace(race.ghost.player, ghost=True), "", {result.game: frozenset([setup.version])})
        ghost.input = cast("Input | None", result.players[found.seat].input)
        placement = self._placements.place(
            (guest, ghost) if seat else (ghost, guest),
            result.game,
            _Start(self._lobby, guest),
            now_ms,
            rated=False,
            listed=False,
            seed=setup.seed,
            limit_ms=setup.limit_ms,
            options=self._finder.options(guest, result),
            ghost=GhostPlay(result.match, seat, tuple((move.stamp, move.action) for move in recorded), track),
        )
        match_id = _match_of(placement)
        # A player who races from the queue keeps their place in it.
        waits = guest in self._queue.duels.queue.tickets
        self._lobby.call_away(guest, now_ms, self._queue if waits else None)
        if not waits:
            # A ghost that is raced from outside the queue has had its link passed on, by whatever means.
            self._journal.ask(KeepReplay(result.match))
        self._tell_latest(guest, Racing(match_id, race))
        attempt = SeedRaced(setup.seed, race.attempt)
        self._documents.change(HISTORY, guest.player.id, partial(with_attempt, attempt))

    def _receiver(self, guest: Guest, player_id: str) -> Search[Player]:
        players: list[Player] = yield ReadPlayers((player_id,))
        moderation = self._lobby.moderation
        if player_id == guest.player.id:
            raise RefusedError("not_available", sentence("You cannot challenge yourself."))
        if not players or player_id in moderation.players or moderation.is_deleted(player_id):
            raise RefusedError("not_available", sentence("That player no longer plays here."))
        return as_shown(players[0], moderation.names)

    def _run(self, guest: Guest, game: str, receiver: Player, now_ms: int) -> None:
        if not self._is_free(guest):
            return
        guest.check_games([game])
        versions = frozenset(filter(traits_of(game, self._catalog).has_fixed_course, guest.versions[game]))
        if not versions or game not in BOTS:
            raise RefusedError("no_ghost", sentence("That game has no ghosts, so a run of it cannot be sent."))
        if not self._documents.get(ALLOWED, guest):
            raise RefusedError("no_ghost", sentence("To send a run, let others race your ghosts, under Settings."))
        if self._lobby.moderation.is_barred(guest.player.id):
            raise RefusedError("held", sentence("You cannot send a run while your play is held for review."))
        self._lobby.feature(Inboxes).check_rate(guest, now_ms)
        placement = self._placements.place(
            [guest, Guest(PACER, "", {game: versions})],
            game,
            _Start(self._lobby, guest),
            now_ms,
            rated=False,
            listed=False,
            house=(None, PACER_SKILL),
        )
        match_id = _match_of(placement)
        self._lobby.call_away(guest, now_ms)
        self._tell_latest(guest, SendingRun(match_id, receiver))
        self._documents.change(HISTORY, guest.player.id, partial(replace, sending=(match_id, receiver.id)))

    def _keep_own(self, guest: Guest, match_id: str) -> Search[None]:
        replay = yield ReadReplay(match_id)
        if replay and any(each.id == guest.player.id and not each.ghost for each in replay.result.players):
            self._journal.ask(KeepReplay(match_id))

    def _is_free(self, guest: Guest) -> bool:
        """False for the second of two presses, which needs no answer. A guest who is busy otherwise is refused."""
        if self._is_playing_latest(guest):
            return False
        self._lobby.check_free(guest)
        if guest in self._queue.duels.offers.by_guest:
            raise RefusedError("busy", sentence("A match has been found for you; accept or decline it first."))
        return True

    def _is_playing_latest(self, guest: Guest) -> bool:
        latest, placement = self._latest.get(guest), self._placements.by_player.get(guest.player.id)
        return bool(latest and placement and placement.order.match == latest.match)

    def _tell_latest(self, guest: Guest, message: Racing | SendingRun) -> None:
        self._latest[guest] = message
        self._updates.send([guest], message)


def _match_of(placement: Placement | None) -> str:
    if placement is None:
        raise RefusedError(*_FULL)
    return placement.order.match
