"""A player's private key, which signs through the page and is the same `key.pem` that the window keeps."""

import re
from binascii import a2b_base64, b2a_base64

from deadheat_client.browser.page_api import Device
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr

SECRET_BYTES = 32

_PKCS8_ED25519 = bytes.fromhex("302e020100300506032b657004220420")
"""The bytes that come before the secret in a PKCS #8 file of an Ed25519 key."""
_PEM = re.compile(rb"-----BEGINPRIVATEKEY-----([A-Za-z0-9+/]{64})-----ENDPRIVATEKEY-----")


class KeyFileError(DeadHeatError):
    """A file that does not hold a player's key."""


class PageKey:
    """An Ed25519 key that the page's JavaScript signs with. It is also its own public key, which is all that `Identity`
    needs.
    """

    def __init__(self, device: Device, secret: bytes) -> None:
        self._device, self._secret = device, secret
        self._public = device.publicKey(secret).to_bytes()

    @classmethod
    def from_pem(cls, device: Device, pem: bytes) -> "PageKey":
        # Keeping only visible ASCII undoes whatever an editor did: line endings, a byte-order mark, or UTF-16.
        found = _PEM.search(re.sub(rb"[^!-~]", b"", pem))
        if not found or not (der := a2b_base64(found[1])).startswith(_PKCS8_ED25519):
            raise KeyFileError(tr("That file is not a Dead Heat key. Choose the key.pem that you saved."))
        return cls(device, der[-SECRET_BYTES:])

    def pem(self) -> bytes:
        body = b2a_base64(_PKCS8_ED25519 + self._secret)
        return b"-----BEGIN PRIVATE KEY-----\n" + body + b"-----END PRIVATE KEY-----\n"

    def sign(self, data: bytes) -> bytes:
        return self._device.sign(self._secret, data).to_bytes()

    def public_key(self) -> "PageKey":
        return self

    def public_bytes_raw(self) -> bytes:
        return self._public
