"""What the routes know of the present moment. The past comes from the store."""

from typing import Protocol

from deadheat_protocol.api import Live, Rooms, RoomView, ServerInfo


class Directory(Protocol):
    def live(self) -> Live: ...

    def rooms(self) -> Rooms: ...

    def info(self) -> ServerInfo: ...

    def room(self, typed_code: str, address: str) -> RoomView | None:
        """Raises `DeadHeatError` if the address has guessed wrong too often."""
