"""A player's profile in the browser's local storage, which all of its tabs share."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import msgspec

from deadheat_client.browser.key import SECRET_BYTES, KeyFileError, PageKey
from deadheat_client.browser.page_api import Device
from deadheat_client.presentation.preferences import Preferences
from deadheat_client.presentation.profile import PlayerProfile, Saved, read_saved, salvage_saved
from deadheat_protocol.formats.migrations import NewerFormatError
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.wire.login import player_id

_KEPT_REPLAYS = 20
_MOST_REPLAY_BYTES = 1_000_000
"""The limit on all kept replays together. A browser allows a site about five million characters."""

_REFUSED = tr_later(
    "This browser does not let the game store anything, so your name and ratings last only until you "
    "close the page. Allow site data for this address, or get a recovery code under Account."
)


class LocalStorage:
    """A `Storage` of text. What the browser refuses is kept until the page closes, and the player is told once."""

    def __init__(self, device: Device, notices: list[str]) -> None:
        self._device, self._notices = device, notices
        self._told = False

    def read(self, name: str) -> bytes | None:
        stored = self._device.load(f"deadheat.{name}")
        return None if stored is None else stored.encode()

    def write(self, name: str, data: bytes) -> None:
        if not self._device.store(f"deadheat.{name}", data.decode()) and not self._told:
            self._told = True
            self._notices.append(tr(_REFUSED))

    def locked(self) -> AbstractContextManager[None]:
        """No lock is needed: only the tab that is logged in plays, and a change is instant."""
        return nullcontext()


class StoredProfile(PlayerProfile):
    def __init__(self, device: Device) -> None:
        self.notices = []
        self.storage = LocalStorage(device, self.notices)
        self._device = device
        self._is_newer = False
        self._saved = Saved(preferences=Preferences(reduced_flashing=device.wantsReducedMotion()))
        self.use_key(self._stored_key() or PageKey(device, os.urandom(SECRET_BYTES)))
        self.change(lambda saved: saved)

    @property
    def player_id(self) -> str:
        return self.account_id or player_id(self.key.public_bytes_raw())

    @property
    def has_tried_cookie(self) -> bool:
        """Whether the server has had the chance to give this key the place of one that the browser lost."""
        return self.storage.read("cookie-tried") == self.key.public_bytes_raw().hex().encode()

    def note_cookie_tried(self) -> None:
        self.storage.write("cookie-tried", self.key.public_bytes_raw().hex().encode())

    @property
    def saved(self) -> Saved:
        return self._saved

    def change(self, edit: Callable[[Saved], Saved]) -> None:
        self._saved = edit(self._stored_saved() or self._saved)
        if not self._is_newer:
            self.storage.write("profile", msgspec.json.encode(self._saved))

    def use_key(self, key: PageKey) -> None:
        self.key = key
        self.storage.write("key", key.pem())

    def save_replay(self, match_id: str, data: bytes) -> None:
        if not data:
            return
        # The bests' replays are moved to the end, so that they are the last to go.
        bests = self.saved.best_replays.values()
        kept = sorted((self._replays() | {match_id: data}).items(), key=lambda each: each[0] in bests)[-_KEPT_REPLAYS:]
        while sum(len(replay) for _, replay in kept) > _MOST_REPLAY_BYTES:
            del kept[0]
        self.storage.write("replays", msgspec.json.encode(dict(kept)))

    def load_replay(self, match_id: str) -> bytes | None:
        return self._replays().get(match_id)

    def _replays(self) -> dict[str, bytes]:
        try:
            return msgspec.json.decode(self.storage.read("replays") or b"{}", type=dict[str, bytes])
        except msgspec.DecodeError:
            return {}

    def _stored_key(self) -> PageKey | None:
        pem = self.storage.read("key")
        try:
            return PageKey.from_pem(self._device, pem) if pem else None
        except KeyFileError:
            self._set_aside("key", tr("This browser's key was damaged, and has been replaced."))
            return None

    def _stored_saved(self) -> Saved | None:
        stored = None if self._is_newer else self.storage.read("profile")
        try:
            return read_saved(stored, "the profile in this browser") if stored else None
        except NewerFormatError:
            self._is_newer = True
            self.notices.append(tr("Your settings are from a newer Dead Heat than this server's, and are left alone."))
        except ValueError:
            if salvaged := salvage_saved(stored or b""):
                self._set_aside("profile", tr("A setting was damaged, and is back to its default."))
                return salvaged
            self._set_aside("profile", tr("Your settings were damaged, and are back to their defaults."))
        return None

    def _set_aside(self, name: str, notice: str) -> None:
        self.storage.write(f"{name}.damaged", self.storage.read(name) or b"")
        self.notices.append(notice)
