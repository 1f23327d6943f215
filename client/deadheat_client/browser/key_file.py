"""Moving a player between browsers, or to and from the window, as a `key.pem`."""

from functools import partial

from deadheat_client.browser.key import PageKey
from deadheat_client.browser.platform import PagePlatform
from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.model import Action, App


class KeyFile:
    note = (
        "Your ratings belong to a key that only this browser holds. Save it to be the same player in another browser, "
        "or in the desktop client. Whoever has the file can play as you."
    )

    def __init__(self, app: App, platform: PagePlatform) -> None:
        self._app, self._platform = app, platform
        self.save = Action("Save your key", lambda: platform.device.saveFile("key.pem", platform.profile.key.pem()))

    def load(self, content: bytes) -> None:
        key = PageKey.from_pem(self._platform.device, content)
        if key.pem() == self._platform.profile.key.pem():
            return self._app.toast("That is the key that you already have.")
        detail = "Your present key will be gone from this browser, with its ratings, unless you have saved it."
        return self._app.push(Confirm(self._app, "Use this key?", detail, "Use it", partial(self._use, key), "Cancel"))

    def _use(self, key: PageKey) -> None:
        self._platform.profile.use_key(key)
        self._app.toast("You are now the player of that key.")
