"""What a hold, and its clearing, do to ratings. Both stores go by this alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.results import Result
from deadheat_server.core.records import Refund, Ruling
from deadheat_server.store.ratings.standings import Standings


class RulingRequest(Struct, frozen=True):
    """A hold or a clearing that has been asked for."""

    player: str
    held: bool
    at_s: int
    reason: str
    unless_cleared_since: int | None = None

    def ruling(self, earlier: Sequence[Ruling], results: Iterable[Result], after_matches: int) -> Ruling | None:
        """What comes of it, given the store's rulings and the player's listed matches. None if nothing does."""
        last = next((ruling for ruling in reversed(earlier) if ruling.player == self.player), None)
        if self.held == bool(last and last.held):
            return None
        if last and self.unless_cleared_since is not None and last.after_matches >= self.unless_cleared_since:
            return None
        refunds = last.refunds if last and last.held else _refunds(self.player, results)
        return Ruling(self.player, self.held, self.at_s, self.reason, refunds, after_matches)


def apply_refunds(ruling: Ruling, standings: Standings) -> None:
    """Pay a hold's refunds into `standings`, or take a cleared one's out."""
    for refund in ruling.refunds:
        standing = standings[refund.game, refund.player]
        value = standing.rating.value + (refund.points if ruling.held else -refund.points)
        standings[refund.game, refund.player] = replace(standing, rating=replace(standing.rating, value=value))


def _refunds(player_id: str, results: Iterable[Result]) -> tuple[Refund, ...]:
    """What each opponent lost in these matches of the player's, less what they won.

    If wins were not set against losses, anyone could trade matches with a second key, have it held, and keep the gains.
    """
    lost: defaultdict[tuple[str, str], float] = defaultdict(float)
    for result in results:
        for rival in result.players:
            if rival.id != player_id and rival.rating_before is not None and rival.rating_after is not None:
                lost[rival.id, result.game] += rival.rating_before - rival.rating_after
    refunds = (Refund(rival_id, game, round(points, 1)) for (rival_id, game), points in sorted(lost.items()))
    return tuple(refund for refund in refunds if refund.points > 0)
