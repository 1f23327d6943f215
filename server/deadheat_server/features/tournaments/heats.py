"""Heats: everyone plays every round, beside their neighbours in the table, and the top half play a final."""

from collections import Counter
from collections.abc import Collection, Sequence

from deadheat_protocol.features.tournament_shape import final_size, game_of
from deadheat_protocol.features.tournaments import Plan
from deadheat_protocol.rules import MAX_SEATS
from deadheat_server.features.tournaments.format import FixtureRecord, Merit

FULL_POINTS = 100


def split(players: Sequence[str]) -> list[Sequence[str]]:
    """Split players, in order, into the fewest heats that seat everyone, with sizes that differ by one at most."""
    count = -(-len(players) // MAX_SEATS)
    return [players[len(players) * index // count : len(players) * (index + 1) // count] for index in range(count)]


def points_for(place: int, places: Sequence[int]) -> int:
    """The points for a place in a heat: the share of the other players that it beat, a tie counting half, rounded."""
    others = len(places) - 1
    halves = 2 * sum(other > place for other in places) + places.count(place) - 1
    return (FULL_POINTS * halves + others) // (2 * others)


class Heats:
    def __init__(self, plan: Plan) -> None:
        self.fixtures: list[FixtureRecord] = []
        self._plan = plan

    def start(self, seeds: Sequence[str]) -> None:
        """Nothing is drawn at the start, since heats are drawn as each round begins."""

    def begin_round(self, number: int, present: Sequence[str]) -> None:
        order = [player for player, _, _ in self.table(present)]
        if number > self._plan.rounds:
            self.fixtures.append(FixtureRecord(number, "final", [*order[: final_size(len(order))]]))
        else:
            heats = split(order)
            if number == 1:
                # The first round has no table to go by. Spread the seeds over the heats, or the best would all meet at
                # once.
                heats = [order[index :: len(heats)] for index in range(len(heats))]
            self.fixtures += [FixtureRecord(number, "heat", [*heat]) for heat in heats]

    def follow(self, changed: FixtureRecord) -> None:
        """Nothing follows from a heat's outcome, since no heat depends on another of its round."""

    def is_decided(self, fixture: FixtureRecord) -> bool:
        return bool(fixture.results) or fixture.awarded_to is not None

    def game(self, fixture: FixtureRecord) -> str:
        return game_of(self._plan.games, fixture.round)

    def scores(self, fixture: FixtureRecord) -> list[int]:
        scores = dict.fromkeys(self._sole_survivor(fixture), FULL_POINTS if fixture.kind == "heat" else 0)
        for result in fixture.results:
            points = [points_for(place, result.places) for place in result.places]
            scores = dict(zip(result.players, points if fixture.kind == "heat" else result.scores, strict=True))
        return [scores.get(player, 0) for player in fixture.known_players]

    def places(self, fixture: FixtureRecord) -> list[int | None]:
        places = dict.fromkeys(self._sole_survivor(fixture), 1)
        for result in fixture.results:
            places = dict(zip(result.players, result.places, strict=True))
        return [places.get(player) for player in fixture.known_players]

    def table(self, seeds: Sequence[str]) -> list[tuple[str, Merit, int]]:
        """The table, ordered by the final and then by points. Equals are listed by heats won, and then by seed."""
        points: Counter[str] = Counter()
        heats_won: Counter[str] = Counter()
        in_final: Counter[str] = Counter()
        for fixture in self.fixtures:
            lines = zip(fixture.known_players, self.scores(fixture), self.places(fixture), strict=True)
            for player, score, place in lines:
                if fixture.kind == "heat":
                    points[player] += score
                    heats_won[player] += place == 1
                elif place:
                    in_final[player] = MAX_SEATS + 1 - place
        order = sorted(seeds, key=lambda player: (-in_final[player], -points[player], -heats_won[player]))
        return [(player, (in_final[player], points[player]), points[player]) for player in order]

    def alive(self, seeds: Sequence[str]) -> Collection[str]:
        if self.fixtures and (last := self.fixtures[-1]).kind == "final":
            return () if self.is_decided(last) else last.known_players
        return seeds

    def _sole_survivor(self, fixture: FixtureRecord) -> tuple[str, ...]:
        """The winner of a heat to which only one player came."""
        present = fixture.awarded_to or ()
        return present if len(present) == 1 else ()
