"""Finding a replay."""

from deadheat_client.address import Address
from deadheat_client.net.api import Api
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.profile import Profile
from deadheat_protocol.replay import ReplayError, read_replay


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
