"""Finding a match's replay."""

from collections.abc import Callable

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.models.model import Model
from deadheat_protocol.match.replay import ReplayError, read_replay


def find_recording(
    model: Model,
    match_id: str,
    address: Address | None,
    in_hand: bytes,
    done: Callable[[Recording], object],
    failed: Callable[[str], object],
    key: str | None = None,
) -> None:
    """From the bytes in hand or the profile if that copy can be read, or else from the server."""

    def from_here() -> Recording:
        if data := in_hand or model.profile.load_replay(match_id):
            return Recording.of(read_replay(data))
        raise ReplayError(f"this computer has no replay of match {match_id}; open it from the server's history")

    def from_server(reason: str) -> None:
        if address is None:
            failed(reason)
        else:
            model.fetch(address, routes.replay(match_id, key), downloaded, failed)

    def downloaded(data: bytes) -> None:
        model.work(lambda: Recording.of(read_replay(data)), done, failed)

    model.work(from_here, done, from_server)
