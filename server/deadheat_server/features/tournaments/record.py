"""A tournament's state, built from its events. It has no clock, so the same events always give the same table."""

from collections.abc import Iterable

from msgspec import Struct

from deadheat_protocol.features.tournament_shape import round_count
from deadheat_protocol.features.tournaments import CalledOff, State
from deadheat_protocol.match.results import Player
from deadheat_server.features.tournaments import events
from deadheat_server.features.tournaments.format import FixtureRecord, Format
from deadheat_server.features.tournaments.heats import Heats
from deadheat_server.features.tournaments.knockout import Knockout


class Entrant(Struct):
    player: Player
    rating: float
    skill: str | None
    left: bool = False


class TournamentRecord:
    def __init__(self, code: str, created: events.Created, later: Iterable[events.Event] = ()) -> None:
        self.code, self.plan, self.organiser, self.created_at = code, created.plan, created.organiser, created.at
        self.created = created
        self._first_edition = created.edition == 1
        self.format: Format = (
            Heats(self.plan, meetings_count=not self._first_edition)
            if self.plan.format == "heats"
            else Knockout(self.plan, absent_go_through=self._first_edition)
        )
        self.called_off: CalledOff | None = None
        self.successor: str | None = None
        self.state: State = "open"
        self.paused = False
        self.round = 0
        self.entrants: dict[str, Entrant] = {}
        self.removed: dict[str, None] = {}
        self.counted: list[str] = []
        """The tournament's matches that count, in the order in which they ended."""
        self._ordered: dict[str, FixtureRecord] = {}
        for event in (*created.bots, *later):
            self.apply(event)

    @property
    def over(self) -> bool:
        return self.state in ("finished", "cancelled")

    @property
    def rounds(self) -> int:
        return round_count(self.plan, len(self.entrants))

    @property
    def takes_entries(self) -> bool:
        """Whether a newcomer may enter. Late-comers can join heats until the final."""
        late = self.state == "running" and self.plan.format == "heats" and self.round < self.rounds
        return self.state == "open" or late

    @property
    def is_full(self) -> bool:
        """Whether the tournament is still open, and has as many entrants as it was to wait for.

        A scheduled one never is, since those who entered it days ahead need not be there yet.
        """
        return self.state == "open" and not self.plan.starts_at and 0 < self.plan.players <= len(self.entrants)

    @property
    def seeds(self) -> list[str]:
        """The entrants in order of seed: by rating, and among equals in order of entry."""
        return sorted(self.entrants, key=lambda player: -self.entrants[player].rating)

    def undecided(self) -> dict[int, FixtureRecord]:
        """By index: the fixtures of the current round that still need a match or a walkover."""
        return {
            index: fixture
            for index, fixture in enumerate(self.format.fixtures)
            if fixture.round == self.round and not self.format.is_decided(fixture)
        }

    def alive(self) -> set[str]:
        """The entrants who still have a match to play."""
        return set() if self.over else set(self.format.alive(self.seeds)).difference(self.removed)

    def has_part(self, player_id: str) -> bool:
        return player_id in self.entrants and not self.entrants[player_id].left and player_id in self.alive()

    def awaits(self, match: str) -> bool:
        """Whether a tournament match was ordered, and its outcome is still unknown."""
        return match in self._ordered

    def annullable(self, match: str) -> FixtureRecord | None:
        """The fixture of a match that may be played again. That is only so within its round, as the next is drawn from
        it.
        """
        current = (fixture for fixture in self.format.fixtures if fixture.round == self.round)
        return next((f for f in current if match in (f.ordered, *(result.match for result in f.results))), None)

    def forfeited_by(self, player_id: str) -> list[str]:
        """The running matches that this player's removal would leave with fewer than two players."""
        return [
            match
            for match, fixture in self._ordered.items()
            if player_id in fixture.players and len({*fixture.known_players} - {player_id, *self.removed}) < 2
        ]

    def table(self) -> list[tuple[int, str, int]]:
        """The table: each entrant's place, id and points.

        Removed entrants come last. At the end, those who never played come just before them.
        """
        idle: set[str] = set()
        if self.state == "finished" and not self._first_edition:
            results = (result for fixture in self.format.fixtures for result in fixture.results)
            idle = self.entrants.keys() - {player for result in results for player in result.players}
        lines = [
            (player, (player not in self.removed, player not in idle, *merit), points)
            for player, merit, points in self.format.table(self.seeds)
        ]
        lines.sort(key=lambda line: line[1][:2], reverse=True)
        places: dict[tuple[int, ...], int] = {}
        return [(places.setdefault(merit, at), player, points) for at, (player, merit, points) in enumerate(lines, 1)]

    def apply(self, event: events.Event) -> None:
        match event:
            case events.Entered(player, rating, skill):
                entrant = self.entrants.setdefault(player.id, Entrant(player, rating, skill))
                entrant.player, entrant.left = player, False
            case events.Left(player_id):
                self._take_out(player_id)
            case events.Removed(player_id):
                for match in () if self._first_edition else self.forfeited_by(player_id):
                    self._close_order(match)
                self.removed[player_id] = None
                self._take_out(player_id)
            case events.Started():
                self.state = "running"
                self.format.start(self.seeds)
            case events.Paused(paused):
                self.paused = paused
            case events.RoundBegan(absent):
                self.round += 1
                self.format.begin_round(self.round, [player for player in self.seeds if player not in absent])
            case events.Finished():
                self._end("finished")
            case events.Cancelled(called_off):
                self.called_off = called_off
                self._end("cancelled")
            case events.Succeeded(code):
                self.successor = code
            case _:
                self._apply_to_fixture(event)

    def _apply_to_fixture(self, event: events.Event) -> None:
        match event:
            case events.Ordered(match, index):
                self._ordered[match] = self.format.fixtures[index]
                self._ordered[match].ordered = match
            case events.Played(match) if self.awaits(match):
                played = self._close_order(match)
                played.results.append(event)
                played.losses = 0
                self.counted.append(match)
                self.format.follow(played)
            case events.Lost(match) if self.awaits(match):
                self._close_order(match).losses += 1
            case events.Annulled(match) if self.awaits(match):
                self._close_order(match)
            case events.Annulled(match) if fixture := self.annullable(match):
                fixture.results = [result for result in fixture.results if result.match != match]
                fixture.awarded_to = None
                self.counted.remove(match)
                self.format.follow(fixture)
            case events.Awarded(index, present):
                self.format.fixtures[index].awarded_to = present
                self.format.follow(self.format.fixtures[index])

    def _end(self, state: State) -> None:
        self.state, self.paused = state, False
        for match in [*self._ordered]:
            self._close_order(match)

    def _take_out(self, player_id: str) -> None:
        if self.state == "open":
            del self.entrants[player_id]
        else:
            self.entrants[player_id].left = True

    def _close_order(self, match: str) -> FixtureRecord:
        fixture = self._ordered.pop(match)
        fixture.ordered = None
        return fixture
