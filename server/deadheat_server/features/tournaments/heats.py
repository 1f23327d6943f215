"""Heats: everyone plays every round, beside their neighbours in the table, and the top half play a final."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import permutations

from deadheat_protocol.features.tournament_shape import final_size, game_of
from deadheat_protocol.features.tournaments import Plan, TieBreak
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
    def __init__(self, plan: Plan, *, meetings_count: bool) -> None:
        self.fixtures: list[FixtureRecord] = []
        self._plan, self._meetings_count = plan, meetings_count
        self._drawn_by: TieBreak | None = None

    def start(self, seeds: Sequence[str]) -> None:
        """Nothing is drawn at the start, since heats are drawn as each round begins."""

    def begin_round(self, number: int, present: Sequence[str]) -> None:
        order = [player for player, _, _ in self.table(present)]
        if number > self._plan.rounds:
            self._drawn_by = self.tie_break(present)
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
        """The table, ordered by the final and then by points. Equals are listed by meetings, heats won and seed."""
        points, meetings, heats_won = self._tally()
        in_final: Counter[str] = Counter()
        for fixture in self.fixtures[-1:]:
            for player, place in zip(fixture.known_players, self.places(fixture), strict=True):
                if fixture.kind == "final" and place:
                    in_final[player] = MAX_SEATS + 1 - place
        order = sorted(seeds, key=lambda p: (-in_final[p], -points[p], -meetings[p], -heats_won[p]))
        return [(player, (in_final[player], points[player]), points[player]) for player in order]

    def tie_break(self, present: Sequence[str]) -> TieBreak | None:
        """What parts the last finalist from the next player, if their points are equal and the heats are over."""
        if self.fixtures and self.fixtures[-1].kind == "final":
            return self._drawn_by
        size, last_round = final_size(len(present)), [f for f in self.fixtures if f.round == self._plan.rounds]
        if len(present) <= size or not last_round or not all(map(self.is_decided, last_round)):
            return None
        through, out = (player for player, _, _ in self.table(present)[size - 1 : size + 1])
        points, meetings, heats_won = self._tally()
        if points[through] != points[out]:
            return None
        if meetings[through] != meetings[out]:
            return TieBreak(through, out, "meetings")
        return TieBreak(through, out, "heats_won" if heats_won[through] != heats_won[out] else "seed")

    def _tally(self) -> tuple[Counter[str], Counter[str], Counter[str]]:
        """Each player's points, their wins less losses against players on the same points, and their heats won."""
        points: Counter[str] = Counter()
        meetings: Counter[str] = Counter()
        heats_won: Counter[str] = Counter()
        heats = [fixture for fixture in self.fixtures if fixture.kind == "heat"]
        for heat in heats:
            for player, score, place in zip(heat.known_players, self.scores(heat), self.places(heat), strict=True):
                points[player] += score
                heats_won[player] += place == 1
        if self._meetings_count:
            for result in (result for heat in heats for result in heat.results):
                for (one, place), (other, behind) in permutations(zip(result.players, result.places, strict=True), 2):
                    if place < behind and points[one] == points[other]:
                        meetings[one] += 1
                        meetings[other] -= 1
        return points, meetings, heats_won

    def alive(self, seeds: Sequence[str]) -> Collection[str]:
        if self.fixtures and (last := self.fixtures[-1]).kind == "final":
            return () if self.is_decided(last) else last.known_players
        return seeds

    def _sole_survivor(self, fixture: FixtureRecord) -> tuple[str, ...]:
        """The winner of a heat to which only one player came."""
        present = fixture.awarded_to or ()
        return present if len(present) == 1 else ()
