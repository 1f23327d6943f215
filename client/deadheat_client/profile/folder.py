"""A profile's folder, and the one object through which the client uses it."""

import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace
from platformdirs import user_data_path

from deadheat_client.address import Address
from deadheat_client.identity import Identity
from deadheat_client.presentation.profile import KEPT_REPLAYS, PlayerProfile, Saved
from deadheat_client.profile.files import ProfileError, reason, write_whole
from deadheat_client.profile.keys import adopt_key, load_key
from deadheat_client.profile.saved import SavedFile
from deadheat_protocol.language import tr
from deadheat_protocol.match.replay import MAX_BYTES, SUFFIX, Replay, ReplayError, read_replay
from deadheat_protocol.match.results import MatchId
from deadheat_protocol.names import clean_name

_SYSTEMS = {"win32": "Windows", "darwin": "macOS"}


class Profile(PlayerProfile):
    """A profile folder. It is safe to use from several threads, and from several processes at once."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or user_data_path("deadheat", appauthor=False) / "profile").expanduser().absolute()
        self.notices = []
        self.device_label = f"Dead Heat, {_SYSTEMS.get(sys.platform, 'Linux')}"
        self.key = load_key(self.folder / "key.pem", self.notices)
        self._saved = SavedFile(self.folder / "profile.json", self.notices)

    def identity(self, name: str | None = None) -> Identity:
        return Identity(self.key, clean_name(name or self.preferences.name))

    def adopt_key(self, offered: Path) -> Path | None:
        """Become the player of another key file. Gives where the old key is kept, if that was another player's."""
        self.key, kept = adopt_key(self.folder / "key.pem", offered)
        return kept

    def save_file(self, name: str, data: bytes) -> Path:
        try:
            write_whole(path := self.folder / name, data)
        except OSError as error:
            raise ProfileError(tr("cannot save {name}: {reason}", name=path, reason=reason(error))) from error
        return path

    def bot_key(self, name: str | None) -> Ed25519PrivateKey:
        """The key of the bot that this profile keeps under a name, or of its one unnamed bot."""
        # The name is hashed, since it may hold any character and some file systems ignore case.
        label = sha256((name or "").encode()).hexdigest()[:16]
        return load_key(self.folder / "bots" / f"{label}.pem", self.notices)

    @property
    def saved(self) -> Saved:
        return self._saved.value

    def change(self, edit: Callable[[Saved], Saved]) -> None:
        self._saved.change(edit)

    @property
    def player_id(self) -> str:
        return self.account_id or self.identity().id

    def was_secure(self, address: Address) -> bool:
        return address.origin in self._saved.value.secure_servers

    def remember_secure(self, address: Address) -> None:
        self._saved.change(
            lambda saved: replace(saved, secure_servers=tuple(sorted({address.origin, *saved.secure_servers})))
        )

    def save_replay(self, match_id: str, data: bytes) -> None:
        """Keep a replay among the newest `KEPT_REPLAYS`. The first one under an id stays: servers choose the ids."""
        path = self.replay_path(match_id)
        try:
            if data and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, data)
                # Only files that were named here expire, and not those that the player renamed to keep.
                for old in [kept for kept in self.replays() if kept.name.startswith("match-")][KEPT_REPLAYS:]:
                    if old not in map(self.replay_path, self.saved.best_replays.values()):
                        old.unlink(missing_ok=True)
        except OSError as error:
            self.notices.append(
                tr("Cannot save the replay in {parent}: {reason}.", parent=path.parent, reason=reason(error))
            )

    def load_replay(self, match_id: str) -> bytes | None:
        try:
            return _read_capped(self.replay_path(match_id))
        except OSError:
            return None

    def replays(self) -> list[Path]:
        """The replay files, newest first."""
        dated = []
        for path in self.folder.glob(f"replays/*{SUFFIX}"):
            with suppress(OSError):
                dated.append((path.stat().st_mtime_ns, path))
        return [path for _, path in sorted(dated, reverse=True)]

    def replay_path(self, match_id: str) -> Path:
        try:
            msgspec.convert(match_id, MatchId)
        except msgspec.ValidationError as error:
            raise ProfileError("a match id is made of small letters and digits") from error
        # Without the prefix, an id such as "con" would name a device on Windows.
        return self.folder / "replays" / f"match-{match_id}{SUFFIX}"


def read_replay_file(path: Path) -> Replay:
    try:
        return read_replay(_read_capped(path))
    except OSError as error:
        raise ReplayError(
            tr(
                "cannot read {path}: {reason}; give the path of a {suffix} file",
                path=path,
                reason=reason(error),
                suffix=SUFFIX,
            )
        ) from error
    except ReplayError as error:
        raise ReplayError(f"{path}: {error}") from error


def _read_capped(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)
