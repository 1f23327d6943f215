"""What holding a suspected cheat, and clearing them, do to their opponents' ratings. Both stores use these rules."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.match.results import Result
from deadheat_server.records import Refund, Ruling
from deadheat_server.store.ratings.standings import RatingRecords


class Losses:
    """The rating points that each opponent lost to one player, less those that they won from that player.

    If wins were not set against losses, anyone could trade matches with a second key, have it held, and keep the gains.
    """

    def __init__(self, player_id: str) -> None:
        self._player_id = player_id
        self._points: defaultdict[tuple[str, str], float] = defaultdict(float)

    def add(self, results: Iterable[Result]) -> None:
        for result in results:
            for rival in result.players:
                if rival.id != self._player_id and rival.rating_before is not None and rival.rating_after is not None:
                    self._points[rival.id, result.game] += rival.rating_before - rival.rating_after

    def refunds(self) -> tuple[Refund, ...]:
        rounded = ((key, round(self._points[key], 1)) for key in sorted(self._points))
        return tuple(Refund(rival_id, game, points) for (rival_id, game), points in rounded if points > 0)


class RulingRequest(Struct, frozen=True):
    """A request to hold a player for review, or to clear them."""

    player: str
    held: bool
    at_s: int
    reason: str
    unless_cleared_since: int | None = None

    def changes_anything(self, last: Ruling | None) -> bool:
        """Whether a request to hold or clear a player changes anything, given the latest ruling on them."""
        if self.held == bool(last and last.held):
            return False
        return not (last and self.unless_cleared_since is not None and last.after_matches >= self.unless_cleared_since)

    def ruling(self, last: Ruling | None, losses: Losses, after_matches: int) -> Ruling:
        """The ruling for a request. A hold refunds the opponents' losses, and a clearing takes back the last hold's
        refunds.
        """
        refunds = last.refunds if last and not self.held else losses.refunds()
        return Ruling(self.player, self.held, self.at_s, self.reason, refunds, after_matches)


def apply_refunds(ruling: Ruling, standings: RatingRecords) -> None:
    """Add the refunds for a held player's opponents to their ratings, or take them out again if the
    player was cleared.
    """
    for refund in ruling.refunds:
        standing = standings[refund.game, refund.player]
        value = standing.rating.value + (refund.points if ruling.held else -refund.points)
        standings[refund.game, refund.player] = replace(standing, rating=replace(standing.rating, value=value))
