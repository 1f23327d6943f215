"""A link for others to open, such as that of a room or a match."""

from collections.abc import Callable
from functools import partial
from math import inf

from deadheat_client import links, routes
from deadheat_client.address import Address
from deadheat_client.presentation import theme
from deadheat_client.presentation.qr import draw_qr
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.widgets import Line, Panel, Picture, Row, Stack, Text, Widget
from deadheat_protocol.language import tr

_LOOK_AGAIN_MS = 5000
"""A host's own address changes when their computer joins another network."""


class SharedLink:
    """A link for a screen to share.

    A host dials their own server on loopback, so the server is asked how others reach it.
    """

    def __init__(self, model: Model, address: Address, make: Callable[[Address], str]) -> None:
        self._model, self._address, self._make = model, address, make
        self._info = Feed.of(model, address, routes.info, _LOOK_AGAIN_MS if address.loopback else inf)

    @property
    def url(self) -> str | None:
        """The link, or None until the server has said how others reach it."""
        if not self._address.loopback:
            return self._make(self._address)
        return self._make(links.shareable(self._address, self._info.value)) if self._info.value else None

    @property
    def copy(self) -> Action:
        return copy_link(self._model, self.url)

    def invitation(self, heading: str, code: str = "") -> Widget:
        """The link as a QR code, beside the code to read out if there is one, and a button that copies it.

        It takes its room before the link is known, or the buttons below it would move from under the pointer.
        """
        url = self.url
        shown = Text(code, "large", theme.GOLD) if code else Text(url or tr("Loading…"), "muted", theme.GOLD)
        words = Stack(Text(heading, "heading"), shown, tight=True)
        return Panel(Line(qr_code(url, 156), Stack(words, Row(self.copy, small=True)), wide=1))

    def update(self, now_ms: float) -> None:
        if self._address.loopback:
            self._info.update(now_ms)


def qr_code(url: str | None, side: int) -> Picture:
    return Picture(
        tr("A QR code of the link"), lambda stage, box: draw_qr(stage, box, url) if url else None, (side, side)
    )


def copy_link(model: Model, url: str | None) -> Action:
    def copy(text: str) -> None:
        model.platform.copy(text)
        model.app.toast(tr("Copied {link}", link=text))

    return Action("copy_link", tr("Copy link"), partial(copy, url) if url else None)


def open_link(model: Model, action_id: str, label: str, url: str) -> Action:
    """A button that opens one of the server's own pages: in this tab of a browser, or from the window in a new one."""
    if web := model.platform.web:
        return Action(action_id, label, partial(web.leave, url.removeprefix(web.server.http_url)))

    def opened(in_browser: bool) -> None:
        if not in_browser:
            model.platform.copy(url)
            model.app.toast(tr("No browser would open. The link is copied: paste it into one on this computer."))

    return Action(action_id, label, lambda: model.work(partial(model.desktop.open_link, url), opened, model.app.warn))
