"""What the routes know of the present moment. The past comes from the store."""

from typing import Protocol

from deadheat_protocol.api import Live, LiveMatch, Rooms, RoomView, ServerInfo


class Directory(Protocol):
    def live(self) -> Live: ...

    def live_match(self, match_id: str) -> LiveMatch | None:
        """The match, while it is being played. Knowing its id is enough, even if it is not listed."""

    def rooms(self) -> Rooms: ...

    def info(self) -> ServerInfo: ...

    def room(self, typed_code: str, address: str) -> RoomView | None:
        """Raises `DeadHeatError` if the address has guessed wrong too often."""
