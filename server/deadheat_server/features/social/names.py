"""The present names of players whom a document knows only by id."""

from collections.abc import Callable, Iterable
from functools import partial

from deadheat_protocol.match.results import Player
from deadheat_server.core.journal import Journal, ReadPlayers
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.records import Moderation, as_shown


class Names:
    """Sends guests a kind of message that names other players.

    No document keeps another player's name, so a change, a reset or a deletion of it reaches every list.
    """

    def __init__(
        self,
        lobby: Lobby,
        journal: Journal,
        wanted: Callable[[Guest], Iterable[str]],
        tell: Callable[[Guest, dict[str, Player]], object],
    ) -> None:
        """`wanted` gives the ids that a guest's message names, and `tell` gets those of them that the store knows."""
        self._lobby, self._journal, self._wanted, self._tell = lobby, journal, wanted, tell
        self._reading: set[Guest] = set()

    def tell(self, guest: Guest) -> None:
        """Send the guest their message: at once if all whom it names are here, or else when the store has answered."""
        if guest not in self._reading:
            self._gather(guest, {})

    def _gather(self, guest: Guest, read: dict[str, Player | None]) -> None:
        guests, wanted = self._lobby.guests, dict.fromkeys(self._wanted(guest))
        if unread := tuple(each for each in wanted if each not in guests and each not in read):
            self._reading.add(guest)
            self._journal.ask(ReadPlayers(unread), partial(self._answered, guest, read | dict.fromkeys(unread)))
            return
        players = (guests[each].player if each in guests else read[each] for each in wanted)
        self._tell(guest, {player.id: as_shown(player, self._lobby.moderation.names) for player in players if player})

    def _answered(self, guest: Guest, read: dict[str, Player | None], players: list[Player], now_ms: int) -> None:
        self._reading.discard(guest)
        if guest.connection is not None:
            self._gather(guest, read | {player.id: player for player in players})


def changed_players(before: Moderation, after: Moderation) -> set[str]:
    """The players who have been banned, let back, renamed by a moderator or deleted."""
    return {each for each, _ in before.names.items() ^ after.names.items()} | (before.players ^ after.players)
