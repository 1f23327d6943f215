"""What a player signs to log in, and the id that their key gives them."""

from base64 import b32encode
from hashlib import sha256

PROTOCOL_VERSION = 1
DEFAULT_PORT = 7457
SERVICE_TYPE = "_deadheat._tcp.local."


def statement(nonce: bytes, host: str) -> bytes:
    """The bytes that a player signs.

    The nonce stops a replay, and the host stops another server from passing them on.
    """
    return b"deadheat-login\0" + nonce + host.encode()


def player_id(public_key: bytes) -> str:
    return b32encode(sha256(public_key).digest()[:10]).decode().lower()
