"""The file that holds a player's, or a bot's, private key."""

import re
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from deadheat_client.profile.files import ProfileError, locked, read_at_most, reason, set_aside, write_whole
from deadheat_protocol.language import tr

_MAX_BYTES = 2**16


def load_key(path: Path, notices: list[str]) -> Ed25519PrivateKey:
    """The key in the file, made on first use. Processes that start together all get the same one."""
    try:
        if key := _read(path):
            return key
        with locked(path.parent):
            return _read(path) or _create(path, notices)
    except OSError as error:
        raise ProfileError(
            tr(
                "cannot keep a key in {path}: {reason}; mend that, or choose another folder with --profile",
                path=path,
                reason=reason(error),
            )
        ) from error


def adopt_key(path: Path, offered: Path) -> tuple[Ed25519PrivateKey, Path | None]:
    """Put the key in another file in this one's place. Gives it, and where the old key is kept if it was another."""
    try:
        if (key := _read(offered)) is None:
            raise ProfileError(
                tr("{offered} is not a Dead Heat key; give a key.pem from a profile or a browser", offered=offered)
            )
        with locked(path.parent):
            old = _read(path)
            if old and old.private_bytes_raw() == key.private_bytes_raw():
                return key, None
            kept = set_aside(path, "replaced") if path.exists() else None
            _write(path, key)
    except OSError as error:
        raise ProfileError(
            tr("cannot take the key from {offered}: {reason}", offered=offered, reason=reason(error))
        ) from error
    return key, kept


def _read(path: Path) -> Ed25519PrivateKey | None:
    try:
        data = read_at_most(path, _MAX_BYTES)
    except FileNotFoundError:
        return None
    # A key that came from another computer may have been saved by an editor, as UTF-16 or with a byte-order mark.
    pem = re.sub(rb"[^ -~\n]", b"", data.replace(b"\r", b"\n"))
    try:
        key = serialization.load_pem_private_key(re.sub(rb"\s*\n\s*", b"\n", pem), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        return None
    # Copying loses permissions, and a memory stick has none to set.
    with suppress(OSError):
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
    return key if isinstance(key, Ed25519PrivateKey) else None


def _create(path: Path, notices: list[str]) -> Ed25519PrivateKey:
    if path.exists():
        notices.append(
            tr(
                "The key was damaged, so this is a new player. The old file is kept as {path}; copy a backup over"
                " {name} to be the old player again.",
                path=set_aside(path),
                name=path.name,
            )
        )
    key = Ed25519PrivateKey.generate()
    _write(path, key)
    return key


def _write(path: Path, key: Ed25519PrivateKey) -> None:
    pem = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_whole(path, pem)
