"""What the web routes know of the present: live matches and who is here. The past comes from the store."""

from typing import Protocol

from deadheat_protocol.wire.api import Live, LiveMatch, ServerInfo


class Directory(Protocol):
    def live(self) -> Live: ...

    def live_match(self, match_id: str) -> LiveMatch | None:
        """A match while it is being played. Knowing its id is enough to see it, even if it is not listed."""

    def info(self) -> ServerInfo: ...
