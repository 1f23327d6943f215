"""The lobby's side of `Mailboxes`: it orders matches, and follows each until it knows what came of it."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.catalog import traits_of
from deadheat_protocol.match.results import Result
from deadheat_protocol.randomness import draw
from deadheat_protocol.rules import Options, Setup
from deadheat_protocol.wire.api import Live, LiveMatch, LivePlayer
from deadheat_protocol.wire.messages import Seat
from deadheat_server.cluster.mailboxes import Mailboxes
from deadheat_server.cluster.messages import (
    ORDER_MS,
    REPORT_EVERY_MS,
    Abort,
    Ending,
    GhostPlay,
    NodeReport,
    Order,
    Resend,
    Running,
    Unlist,
)
from deadheat_server.cluster.roster import KnownNode, Roster
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.services import Services

RESOLVING_MS = 2000
"""How long players wait for the store to say whether their lost match counted, before they are free to play another."""
GIVEN_UP_KEPT = 10_000
_ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"


class Requester(Protocol):
    """The part of a feature that asked for a match. It gets exactly one of these calls when the match is over."""

    def finished(self, result: Result, now_ms: int) -> None: ...

    def called_off(self, absent: set[str], now_ms: int) -> None:
        """The match never started. `absent` are the players who did not take their seats, if they are to blame."""

    def lost(self, now_ms: int) -> None:
        """The match was lost when its node died, and will never count."""


class Placement(Struct, eq=False):
    order: Order
    node: KnownNode
    ordered_ms: int
    requester: Requester | None
    """Who asked for the match. None for a match from before the lobby started, until a feature resumes it."""
    merit: float = 0.0
    running: Running | None = None

    @property
    def address(self) -> str | None:
        return self.node.state.address

    @property
    def players(self) -> list[str]:
        """The players' ids by seat. A ghost's is empty, since its player is not in the match."""
        return ["" if player.ghost else player.id for player in self.order.players]


class Change(Struct):
    """A change in a match's progress that its players must be told of."""

    players: Sequence[str]
    result: Result | None = None
    lost: bool = False


class Placements:
    def __init__(self, services: Services, mailboxes: Mailboxes) -> None:
        self.by_match: dict[str, Placement] = {}
        self.by_player: dict[str, Placement] = {}
        self.lobby_url: str | None = None
        self.roster = Roster(services.settings.public_url)
        self._services, self._mailboxes = services, mailboxes
        self._changes: deque[Change] = deque()
        self._pending: dict[str, Placement] = {}
        self._resumed: dict[str, tuple[Requester, int]] = {}
        """The matches from before this lobby started that no node has reported yet, each with the time of its resuming.
        """
        self._resolving: dict[str, int] = {}
        self._given_up: dict[str, None] = {}
        self._repeated: dict[str, Unlist | Abort] = {}
        """Instructions that are sent again and again until their match is over, because any one message may be lost."""
        self._swept_ms = 0
        self._seeds = 0

    def capacity(self, now_ms: int, game: str | None = None) -> int:
        """How many more matches could start now."""
        return sum(node.room_for for node in self.roster.open_nodes(now_ms, game))

    def place(
        self,
        guests: Sequence[Guest],
        game: str,
        requester: Requester,
        now_ms: int,
        *,
        rated: bool,
        listed: bool,
        markers: tuple[int, ...] = (),
        house: tuple[str | None, ...] = (),
        tournament: str | None = None,
        daily: str | None = None,
        seed: int | None = None,
        only_version: int | None = None,
        limit_ms: int | None = None,
        hurried: bool = False,
        options: Options | None = None,
        ghost: GhostPlay | None = None,
    ) -> Placement | None:
        """Order a match, if a node has room for it. A match of one guest has the solo rules, and is unlisted and
        unrated.
        """
        shared = frozenset.intersection(*(guest.versions.get(game, frozenset()) for guest in guests))
        for version in sorted(shared & {only_version} if only_version else shared, reverse=True):
            if node := self.roster.choose(now_ms, game, version):
                break
        else:
            return None
        random_bytes, versus = self._services.random_bytes, len(guests) > 1
        limit_ms = min(filter(None, (limit_ms, self._services.settings.match_seconds * 1000)), default=0)
        # A daily board compares everyone, so every try at it has the options for touch.
        touch = daily is not None or any(guest.input == "touch" for guest in guests)
        if options is None:
            options = traits_of(game, self._services.catalog).options(version, touch=touch)
        order = Order(
            match="".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in random_bytes(10)),
            game=game,
            setup=Setup(version, self._next_seed() if seed is None else seed, len(guests), limit_ms, options),
            players=tuple(guest.seated for guest in guests),
            tokens=tuple(random_bytes(16) for _ in guests),
            rated=rated and versus,
            listed=listed and versus,
            markers=markers,
            ratings=tuple(round(guest.rating(game)) for guest in guests) if rated and versus else (),
            house=house,
            tournament=tournament,
            daily=daily,
            lobby_url=self.lobby_url,
            hurried=hurried,
            late_seats=tuple(seat for seat, guest in enumerate(guests) if guest.dials_late),
            ghost=ghost,
        )
        # A race against a ghost gives way to any other match, such as one that the queue has found meanwhile.
        for player in order.players:
            if not player.ghost and (race := self.by_player.get(player.id)) and race.order.ghost:
                self.abort(race.order.match)
                self._release(race, race.players)
        merit = sum(guest.rating(game) for guest in guests) / len(guests)
        placement = self._add(Placement(order, node, now_ms, requester, merit))
        self._send_order(placement)
        return placement

    def resume(self, match_id: str, requester: Requester, now_ms: int) -> None:
        """Take back a match that an earlier lobby ordered, whether it is running, over or gone."""
        if placement := self.by_match.get(match_id):
            placement.requester = requester
        else:
            self._resumed[match_id] = requester, now_ms

    def unlist(self, match_id: str) -> None:
        if (placement := self.by_match.get(match_id)) and placement.order.listed:
            placement.order = replace(placement.order, listed=False)
            self._mailboxes.send(placement.node.id, self._repeated.setdefault(match_id, Unlist(match_id)))

    def abort(self, match_id: str) -> None:
        if placement := self.by_match.get(match_id):
            self._repeated[match_id] = Abort(match_id)
            self._mailboxes.send(placement.node.id, Abort(match_id))

    def seat(self, player_id: str) -> Seat | None:
        placement = self.by_player.get(player_id)
        if placement is None or placement.running is None:
            return None
        order = placement.order
        return Seat(order.match, order.tokens[placement.players.index(player_id)], placement.address)

    def awaits_seat(self, player_id: str) -> bool:
        """Whether a player's match has been ordered, and its node has yet to answer. Any outcome brings a `Change`."""
        placement = self.by_player.get(player_id)
        return placement is not None and placement.order.match in self._pending

    def live(self) -> Live:
        """Listed matches, best first: people before bots, then the most watched, then the highest rated."""
        shown = [(p, p.running) for p in self.by_match.values() if p.running and p.running.started and p.order.listed]
        shown.sort(key=lambda pair: (all(p.bot for p in pair[0].order.players), -pair[1].spectators, -pair[0].merit))
        return Live(tuple(_live_match(placement.order, running) for placement, running in shown))

    def live_match(self, match_id: str) -> LiveMatch | None:
        """Any match that can be watched, whether or not it is listed or has started. A race is none, since live scores
        would show its ghost as present.
        """
        placement = self.by_match.get(match_id)
        if placement and placement.running and placement.order.setup.seats > 1 and not placement.order.ghost:
            return _live_match(placement.order, placement.running)
        return None

    def follow(self, now_ms: int) -> Iterator[Change]:
        """Read the reports, and give up on whatever has been waited for too long. Call it every tick."""
        self.roster.listen(now_ms, connected=self._mailboxes.connected)
        for report in self._mailboxes.take_reports():
            if node := self.roster.hear(report, now_ms):
                # Mark the node out of step first. If reading its report fails, it is then asked for a whole report
                # again.
                in_step, node.in_step = node.in_step, False
                self._read(report, node, now_ms)
                node.in_step = in_step
        while self._pending and now_ms - (oldest := next(iter(self._pending.values()))).ordered_ms > ORDER_MS:
            self._services.counters.failed_orders["unanswered"] += 1
            self._give_up(oldest.order.match)
            self._end(oldest, Ending(oldest.order.match, None), now_ms)
        if now_ms - self._swept_ms >= REPORT_EVERY_MS // 2:
            self._sweep(now_ms)
        while self._changes:
            yield self._changes.popleft()

    def _read(self, report: NodeReport, node: KnownNode, now_ms: int) -> None:
        for order in report.orders:
            if order.match not in self.by_match and order.match not in self._given_up:
                requester, _ = self._resumed.pop(order.match, (None, 0))
                self._add(Placement(order, node, now_ms, requester))
        for running in report.running:
            if running.match in self._given_up:
                self._mailboxes.send(node.id, Abort(running.match))
            elif placement := self.by_match.get(running.match):
                self._update(placement, running)
        for ending in report.ended:
            placement = self.by_match.get(ending.match)
            if placement and placement.node is node and ending.match not in self._resolving:
                self._end(placement, ending, now_ms)
        if report.whole:
            shown = {running.match for running in report.running}
            for placement in self._placed_on(node):
                if placement.running and placement.order.match not in shown:
                    self._resolve(placement.order.match, now_ms)

    def _update(self, placement: Placement, running: Running) -> None:
        before, placement.running = placement.running, running
        if before and before.left == running.left:
            return
        self._answered(placement)
        players = placement.players
        # Free the players who have left a match that goes on without them, so that they can start another.
        if len(players) - len(running.left) >= 2:
            self._release(placement, [players[seat] for seat in running.left])
        self._changes.append(Change(players))

    def _sweep(self, now_ms: int) -> None:
        self._swept_ms = now_ms
        for node in self.roster.remove_silent(now_ms):
            for placement in self._placed_on(node):
                if placement.running:
                    self._resolve(placement.order.match, now_ms)
        for node in self.roster.nodes.values():
            if node.may_ask(now_ms):
                self._mailboxes.send(node.id, Resend(tuple(each.order.match for each in self._placed_on(node))))
        for match_id, (_, since_ms) in self._resumed.items():
            if self.roster.is_silence(since_ms, now_ms):
                self._resolve(match_id, now_ms)
        for match_id, since_ms in self._resolving.items():
            if now_ms - since_ms >= RESOLVING_MS and (waiting := self.by_match.get(match_id)):
                self._changes.append(Change(self._release(waiting, waiting.players)))
        for match_id, instruction in self._repeated.items():
            self._mailboxes.send(self.by_match[match_id].node.id, instruction)

    def _resolve(self, match_id: str, now_ms: int) -> None:
        """Ask the store about a silent node's match. The store has the result, or else marks the match as never to
        count.
        """
        if match_id not in self._resolving:
            self._resolving[match_id] = now_ms
            self._services.journal.resolve(match_id, partial(self._resolved, match_id))

    def _resolved(self, match_id: str, result: Result | None, now_ms: int) -> None:
        del self._resolving[match_id]
        self._give_up(match_id)
        if placement := self.by_match.get(match_id):
            # Tell only the players who still wait for this match. One who has moved on would take it for news of a
            # later one.
            requester, players = placement.requester, self._release(placement, placement.players)
            self._remove(placement)
        else:
            requester, players = self._resumed.pop(match_id)[0], []
        self._changes.append(Change(players, result, lost=result is None))
        self._services.counters.lost_matches += result is None
        if requester is None:
            return
        if result:
            requester.finished(result, now_ms)
        else:
            requester.lost(now_ms)

    def _end(self, placement: Placement, ending: Ending, now_ms: int) -> None:
        if ending.refusal and self._place_elsewhere(placement, now_ms):
            return
        self._remove(placement)
        players, requester = placement.players, placement.requester
        self._changes.append(Change(players, ending.result))
        if requester is None:
            return
        if ending.result:
            requester.finished(ending.result, now_ms)
        else:
            requester.called_off({players[seat] for seat in ending.absent}, now_ms)

    def _place_elsewhere(self, placement: Placement, now_ms: int) -> bool:
        self._services.counters.failed_orders["refused"] += 1
        self._answered(placement)
        node = self.roster.choose(now_ms, placement.order.game, placement.order.setup.version)
        if node is None or node is placement.node:
            return False
        placement.node, placement.ordered_ms = node, now_ms
        self._send_order(placement)
        return True

    def _send_order(self, placement: Placement) -> None:
        self._pending[placement.order.match] = placement
        placement.node.pending += 1
        self._mailboxes.send(placement.node.id, placement.order)

    def _answered(self, placement: Placement) -> None:
        if self._pending.pop(placement.order.match, None):
            placement.node.pending -= 1

    def _give_up(self, match_id: str) -> None:
        self._given_up[match_id] = None
        if len(self._given_up) > GIVEN_UP_KEPT:
            del self._given_up[next(iter(self._given_up))]

    def _placed_on(self, node: KnownNode) -> list[Placement]:
        return [placement for placement in self.by_match.values() if placement.node is node]

    def _add(self, placement: Placement) -> Placement:
        self.by_match[placement.order.match] = placement
        for player_id in filter(None, placement.players):
            self.by_player.setdefault(player_id, placement)
        return placement

    def _remove(self, placement: Placement) -> None:
        del self.by_match[placement.order.match]
        self._repeated.pop(placement.order.match, None)
        self._answered(placement)
        self._release(placement, placement.players)

    def _release(self, placement: Placement, players: list[str]) -> list[str]:
        released = [player_id for player_id in players if self.by_player.get(player_id) is placement]
        for player_id in released:
            del self.by_player[player_id]
        return released

    def _next_seed(self) -> int:
        self._seeds += 1
        if self._services.settings.seed is None:
            return int.from_bytes(self._services.random_bytes(4), "big") >> 1
        return draw(self._services.settings.seed, 0, self._seeds) >> 33


def _live_match(order: Order, running: Running) -> LiveMatch:
    players = tuple(LivePlayer(p.id, p.name, score) for p, score in zip(order.players, running.scores, strict=True))
    return LiveMatch(order.match, order.game, players, running.spectators)
