"""A replay made ready to look at. Loading one blocks, so screens do it in the background."""

from msgspec import Struct

from deadheat_client.address import Address
from deadheat_client.net.api import Api
from deadheat_client.profile import Profile
from deadheat_client.window.match.frame import Frame, frame_at
from deadheat_protocol import CATALOG
from deadheat_protocol.replay import Replay, ReplayError, Rerun, read_replay, rerun


class Recording(Struct, frozen=True):
    replay: Replay
    run: Rerun

    @classmethod
    def of(cls, replay: Replay) -> "Recording":
        return cls(replay, rerun(replay, CATALOG))

    def frame(self, at_ms: int, *, running: bool = False) -> Frame:
        replay = self.replay
        return frame_at(self.run.timeline, at_ms, replay.result.players, tracks=replay.pointers, running=running)


def find_recording(match_id: str, profile: Profile, address: Address | None, in_hand: bytes = b"") -> Recording:
    """From the bytes in hand or the profile if that copy can be read, or else from the server."""
    try:
        if data := in_hand or profile.load_replay(match_id):
            return Recording.of(read_replay(data))
    except ReplayError:
        if address is None:
            raise
    if address is None:
        raise ReplayError(f"this computer has no replay of match {match_id}; open it from the server's history")
    return Recording.of(read_replay(Api(address).replay(match_id)))
