"""Finding a match's replay."""

from collections.abc import Callable

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.screens.model import Model
from deadheat_protocol.language import tr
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
    """Read a replay from the bytes in hand or from the profile if that can be done, or else from the server."""

    def from_here() -> Recording:
        if data := in_hand or model.profile.load_replay(match_id):
            return Recording.of(read_replay(data))
        raise ReplayError(
            tr("this computer has no replay of match {match}; open it from the server's history", match=match_id)
        )

    def from_server(reason: str) -> None:
        if address is None:
            failed(reason)
        else:
            model.fetch(address, routes.replay(match_id, key), downloaded, failed)

    def downloaded(data: bytes) -> None:
        model.work(lambda: Recording.of(read_replay(data)), done, failed)

    model.work(from_here, done, from_server)
