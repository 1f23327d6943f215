"""Who follows a tournament, and so which of its entrants can be given a match."""

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.timing import AWAY_MS
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.features.tournaments.record import TournamentRecord


class Attendance:
    def __init__(self, record: TournamentRecord, catalog: Catalog, now_ms: int) -> None:
        self.followers: dict[str, Guest] = {}
        self._record = record
        self._versions = {game: frozenset([catalog[game].version]) for game in record.plan.games}
        self._gone_ms: dict[str, int] = {}
        self._since_ms = now_ms
        """When attendance began to be kept. After a restart, every entrant counts as having dropped out at that time.
        """

    def follow(self, guest: Guest) -> None:
        self.followers[guest.player.id] = guest

    def unfollow(self, player_id: str, now_ms: int) -> None:
        del self.followers[player_id]
        if player_id in self._record.entrants or player_id == self._record.organiser.id:
            self._gone_ms[player_id] = now_ms

    def can_play(self, guest: Guest) -> bool:
        return all(newest <= guest.versions.get(game, frozenset()) for game, newest in self._versions.items())

    def guest(self, player_id: str) -> Guest | None:
        """The guest of an entrant who is present. The server's own bots are always present."""
        entrant = self._record.entrants[player_id]
        if entrant.left:
            return None
        if entrant.skill:
            return Guest(entrant.player, "", self._versions)
        guest = self.followers.get(player_id)
        return guest if guest and self.can_play(guest) else None

    def absent(self) -> list[str]:
        return [player_id for player_id in self._record.entrants if self.guest(player_id) is None]

    def away_ms(self, player_id: str, now_ms: int) -> int:
        return 0 if player_id in self.followers else now_ms - self._gone_ms.get(player_id, self._since_ms)

    def is_reconnecting(self, player_id: str, now_ms: int) -> bool:
        """Whether an absent entrant dropped out so lately that they are probably on their way back."""
        return not self._record.entrants[player_id].left and self.away_ms(player_id, now_ms) < AWAY_MS

    def deserted_ms(self, now_ms: int) -> int:
        """How long the tournament has had no follower at all, although an entrant is expected to play."""
        if self.followers or all(entrant.skill or entrant.left for entrant in self._record.entrants.values()):
            return 0
        return now_ms - max(self._gone_ms.values(), default=self._since_ms)
