"""A knockout: a seeded bracket of ties, each first to so many wins, and a tie for third place."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from deadheat_protocol.features.tournament_shape import game_of, round_count
from deadheat_protocol.features.tournaments import Plan
from deadheat_server.features.tournaments.format import FixtureRecord, Merit


def bracket_order(rounds: int) -> list[int]:
    """Seeds, from 0, down the first round. The best meets the worst, and the best two can meet only in the final."""
    order = [0]
    for _ in range(rounds):
        order = [seed for upper in order for seed in (upper, 2 * len(order) - 1 - upper)]
    return order


class Knockout:
    def __init__(self, plan: Plan, *, absent_go_through: bool) -> None:
        self.fixtures: list[FixtureRecord] = []
        """The whole bracket, round by round. The tie for third place is last."""
        self._plan, self._absent_go_through = plan, absent_go_through
        self._seed: dict[str, int] = {}
        self._leads_to: defaultdict[FixtureRecord, list[tuple[FixtureRecord, int]]] = defaultdict(list)

    def start(self, seeds: Sequence[str]) -> None:
        self._seed = {player: index for index, player in enumerate(seeds)}
        rounds = round_count(self._plan, len(seeds))
        slots = [seeds[index] if index < len(seeds) else None for index in bracket_order(rounds)]
        ties = [FixtureRecord(1, "tie", slots[at : at + 2], bye=not slots[at + 1]) for at in range(0, len(slots), 2)]
        self.fixtures += ties
        for number in range(2, rounds + 1):
            ties = [self._add_tie(number, ties[at : at + 2]) for at in range(0, len(ties), 2)]
        ties[0].kind = "final"
        if len(seeds) > 3:
            self._add_tie(rounds, self.fixtures[-3:-1]).kind = "third"

    def begin_round(self, number: int, present: Sequence[str]) -> None:
        """A round needs no draw: the bracket is drawn at the start, and each tie waits for its own absent players."""

    def follow(self, changed: FixtureRecord) -> None:
        places = self.places(changed)
        for tie, slot in self._leads_to[changed]:
            place = 2 if tie.kind == "third" else 1
            tie.players[slot] = changed.players[places.index(place)] if place in places else None

    def is_decided(self, fixture: FixtureRecord) -> bool:
        return fixture.awarded_to is not None or self._winner(fixture) is not None

    def game(self, fixture: FixtureRecord) -> str:
        wins = sum(self.scores(fixture))
        played_out = max(self.scores(fixture)) >= self._plan.first_to
        return game_of(self._plan.games, fixture.round, wins - played_out)

    def scores(self, fixture: FixtureRecord) -> list[int]:
        winners = [r.players[r.places.index(1)] for r in fixture.results if r.places.count(1) == 1]
        return [winners.count(player) if player else 0 for player in fixture.players]

    def places(self, fixture: FixtureRecord) -> list[int | None]:
        winner = self._winner(fixture)
        return [(1 if player == winner else 2) if winner and player else None for player in fixture.players]

    def table(self, seeds: Sequence[str]) -> list[tuple[str, Merit, int]]:
        """The table, in which whoever got further is ahead. Those who went out in the same round share a place."""
        wins: Counter[str | None] = Counter()
        reached: Counter[str | None] = Counter()
        third = None
        for tie in self.fixtures:
            winner = self._winner(tie)
            for player, score in zip(tie.players, self.scores(tie), strict=True):
                wins[player] += score
                if tie.kind != "third":
                    reached[player] = tie.round + (player == winner)
            if tie.kind == "third":
                third = winner
        alive = self.alive(seeds)
        lines = [(player, (reached[player], player == third, player in alive), wins[player]) for player in seeds]
        return [*sorted(lines, key=lambda line: line[1], reverse=True)]

    def alive(self, seeds: Sequence[str]) -> Collection[str]:
        if not self.fixtures:
            return set(seeds)
        return {player for tie in self.fixtures if not self.is_decided(tie) for player in tie.known_players}

    def _add_tie(self, round_number: int, feeders: Sequence[FixtureRecord]) -> FixtureRecord:
        tie = FixtureRecord(round_number, "tie", [None, None])
        self.fixtures.append(tie)
        for slot, feeder in enumerate(feeders):
            self._leads_to[feeder].append((tie, slot))
            self.follow(feeder)
        return tie

    def _winner(self, tie: FixtureRecord) -> str | None:
        if tie.bye:
            return tie.players[0]
        if not tie.results and tie.awarded_to is None:
            return None
        if tie.awarded_to == () and not self._absent_go_through:
            return None
        wins = {player: score for player, score in zip(tie.players, self.scores(tie), strict=True) if player}
        if tie.awarded_to is None and max(wins.values()) < self._plan.first_to:
            return None
        return max(tie.awarded_to or wins, key=lambda player: (wins[player], -self._seed[player]))
