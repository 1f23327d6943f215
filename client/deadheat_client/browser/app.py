"""The client as the page calls it: `page/app.ts` lists the calls."""

from functools import lru_cache
from math import inf

from deadheat_client.browser.elements import Event, PointerKind, Pointing, Tree, html
from deadheat_client.browser.keyboard import USAGES, shortcut_name
from deadheat_client.browser.layout import load_layouts
from deadheat_client.browser.page_api import JsBytes, PageApi
from deadheat_client.browser.painter import Layers, RecordingPainter
from deadheat_client.browser.platform import PagePlatform
from deadheat_client.browser.screen import inset_of, link_of, screen_of, title_of
from deadheat_client.browser.start import InsetModel, PageMenuModel
from deadheat_client.links import destination_of
from deadheat_client.presentation.models.bindings import AskKeyModel
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.presentation.models.navigator import Navigator

_LAYOUT_MS = 100
"""What moves faster than this is on a canvas."""
_IDLE_LAYOUT_MS = 500
_STRAY_PRESS_MS = 400
"""A button that is pressed this soon after a move was only in the way of the next move."""


class App:
    def __init__(self, page: PageApi, typed_name: str) -> None:
        """`typed_name` is what was put in the name field of the server's page while Python loaded."""
        RecordingPainter.measure = staticmethod(lru_cache(maxsize=1024)(page.textWidth))
        load_layouts()
        self.platform = PagePlatform(page)
        self.navigator = Navigator(self.platform)
        self._page, self._layers = page, Layers()
        self._tree = Tree(html("div"))
        self._painted: set[int] = set()
        """The pictures that have been painted since the last layout."""
        self._laid_out_ms = self._moved_ms = -inf
        self._place: tuple[str, str, int] | None = None
        self._outdated = False
        if typed_name.strip():
            with self.navigator.errors_as_toasts():
                self.navigator.rename(typed_name)
        self.follow(page.link)

    def follow(self, link: str) -> None:
        navigator, to = self.navigator, destination_of(link)
        navigator.quit()
        self._key = self.platform.profile.key
        with navigator.errors_as_toasts():
            if self._page.inset:
                navigator.push(inset := InsetModel(navigator, self.platform, to.match))
                inset.open_match()
            else:
                navigator.push(menu := PageMenuModel(navigator, self.platform))
                menu.open(to)

    def update(self) -> bool:
        navigator, now_ms = self.navigator, self._page.now()
        self.platform.connections.poll(now_ms)
        if self.platform.profile.key is not self._key:
            self.follow(link_of(navigator))
        navigator.update(now_ms)
        self._layers.trim()
        refreshing = any(model.refresh_ms is not None for model in navigator.visible)
        if navigator.stale or now_ms - self._laid_out_ms >= (_LAYOUT_MS if refreshing else _IDLE_LAYOUT_MS):
            self._lay_out(now_ms)
        return any(picture.moving for picture in self._tree.pictures)

    def paint(self, number: int, width: int, height: int, density: float, afresh: bool) -> str | None:
        picture = self._tree.pictures[number]
        if number in self._painted and not (picture.moving or afresh):
            return None
        self._painted.add(number)
        picture.draw(painter := RecordingPainter(width, height, self._layers), density)
        self.navigator.shown_ms = self._page.now()
        return painter.lines()

    def layer(self, number: int) -> str:
        return self._layers.record(number)

    # Input

    def handle(self, handler: int, value: str | JsBytes, at_ms: float) -> None:
        if at_ms - self._moved_ms < _STRAY_PRESS_MS:
            return
        event = Event(value, at_ms) if isinstance(value, str) else Event("", at_ms, value.to_bytes())
        self.navigator.redraw()
        with self.navigator.errors_as_toasts():
            self._tree.handlers[handler](event)

    def point(self, number: int, kind: PointerKind, x: float, y: float, at_ms: float) -> None:
        if kind != "move" and self.navigator.playing:
            self._moved_ms = at_ms
        if on_pointer := self._tree.pictures[number].on_pointer:
            on_pointer(Pointing(kind, (x, y), at_ms))

    def key(self, code: str, printed: str, focus: str, repeat: bool, at_ms: float) -> bool:
        top, usage = self.navigator.top, USAGES.get(code, 0)
        if usage:
            self.platform.key_labels.learn(usage, printed)
        if repeat:
            return top.playing or (code in {"Escape", "Space"} and focus != "input")
        if isinstance(top, MatchModel) and top.press_key(usage, at_ms):
            self._moved_ms = at_ms
            return True
        self.navigator.redraw()
        with self.navigator.errors_as_toasts():
            if code == "Escape":
                top.back()
                return True
            if isinstance(top, AskKeyModel):
                return top.take(usage)
            if focus == "input" or (focus and code == "Space" and not top.playing):
                return False
            # In play, a stray Enter must not reach the buttons.
            return top.shortcut(shortcut_name(code, printed), at_ms) or (top.playing and code == "Enter")
        return True

    def back(self) -> None:
        self._place = None
        self.navigator.redraw()
        with self.navigator.errors_as_toasts():
            self.navigator.top.back()

    def set_hidden(self, hidden: bool) -> None:
        self.navigator.redraw()
        if hidden:
            self.navigator.top.looked_away()

    # The network

    def opened(self, connection: int) -> None:
        self.platform.connections.opened(connection)

    def received(self, connection: int, data: JsBytes) -> None:
        self.platform.connections.received(connection, data.to_bytes())

    def closed(self, connection: int) -> None:
        self.platform.connections.closed(connection)

    def fetched(self, request: int, status: int, body: JsBytes, content_type: str) -> None:
        self.platform.requests.finish(request, status, body.to_bytes(), content_type)

    def server_updated(self) -> None:
        self._outdated = True

    def _lay_out(self, now_ms: float) -> None:
        navigator, page = self.navigator, self._page
        navigator.stale, self._laid_out_ms = False, now_ms
        reload = page.reload if self._outdated else None
        screen = inset_of(navigator, now_ms) if page.inset else screen_of(navigator, now_ms, reload)
        shown, self._tree = self._tree, Tree(screen)
        self._painted.clear()
        if self._tree.json != shown.json:
            page.render(self._tree.json)
        place = title, link, depth = title_of(navigator), link_of(navigator), len(navigator.models)
        if place != self._place and not page.inset:
            self._place = place
            page.setTitle(title)
            page.setLink(link, depth > 1)
