"""A room's score, and the race to a target that it decides."""

from msgspec import Struct

from deadheat_protocol.match.results import Player, Result


class Score(Struct, frozen=True):
    player: Player
    wins: int = 0
    points: int = 0


class Tally(Struct):
    """A room's wins and points. They are kept by player id, so that they outlast a member's absence."""

    scores: dict[str, Score] = {}
    played: int = 0

    def of(self, player: Player) -> Score:
        return self.scores.get(player.id) or Score(player)

    def add(self, result: Result) -> None:
        """Count a match in the tally.

        Last place earns no point, and each place above it one more. Equals get the same.
        """
        self.played += 1
        for placing in result.players:
            if placing.place is not None:
                player = Player(placing.id, placing.name, placing.bot)
                before, points = self.of(player), len(result.players) - placing.place
                self.scores[player.id] = Score(player, before.wins + (placing.place == 1), before.points + points)

    def winner(self, first_to: int, *, by_place: bool) -> Player | None:
        """The player who has reached the room's target and leads alone, if any. Players who are level play on."""
        if not first_to:
            return None
        totals = [(score.points if by_place else score.wins, score.player) for score in self.scores.values()]
        best = max((total for total, _ in totals), default=0)
        leaders = [player for total, player in totals if total == best]
        return leaders[0] if best >= first_to and len(leaders) == 1 else None
