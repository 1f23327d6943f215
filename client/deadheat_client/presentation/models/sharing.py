"""A link for others to open, such as that of a room or a match."""

from collections.abc import Callable
from functools import partial

from deadheat_client import links, routes
from deadheat_client.address import Address
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.model import Action, Model


class SharedLink:
    """A part of a model. A host dials their own server on loopback, so the server is asked how others reach it."""

    def __init__(self, model: Model, address: Address, make: Callable[[Address], str]) -> None:
        self._model, self._address, self._make = model, address, make
        self._info = Feed.of(model, "the address", address, routes.info)

    @property
    def url(self) -> str | None:
        """None until it is known."""
        if not self._address.loopback:
            return self._make(self._address)
        return self._make(links.shareable(self._address, self._info.value)) if self._info.value else None

    @property
    def copy(self) -> Action:
        return copy_link(self._model, self.url)

    def update(self, now_ms: float) -> None:
        if self._address.loopback:
            self._info.update(now_ms)


def copy_link(model: Model, url: str | None) -> Action:
    def copy(text: str) -> None:
        model.platform.copy(text)
        model.app.toast(f"Copied {text}")

    return Action("Copy link", partial(copy, url) if url else None)


def open_link(model: Model, label: str, url: str) -> Action:
    """For the window. A page has a plain link instead."""

    def opened(in_browser: bool) -> None:
        if not in_browser:
            model.platform.copy(url)
            model.app.toast("No browser would open. The link is copied: paste it into one on this computer.")

    return Action(label, lambda: model.work(partial(model.desktop.open_link, url), opened, model.app.warn))
