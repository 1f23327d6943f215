"""The client as the page calls it: `page/app.ts` lists the calls."""

from contextlib import suppress
from functools import lru_cache
from typing import Literal

import msgspec

from deadheat_client.browser.html import Renderer
from deadheat_client.browser.keyboard import USAGES, shortcut_name
from deadheat_client.browser.page_api import JsBytes, PageApi
from deadheat_client.browser.painter import Layers, RecordingPainter
from deadheat_client.browser.platform import PagePlatform
from deadheat_client.links import destination_of
from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.bookmark import Bookmark, bookmark_of, return_to
from deadheat_client.presentation.screens.dialogs import Interruption
from deadheat_client.presentation.screens.match.match import MatchModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.menu import InsetModel, MenuModel
from deadheat_client.presentation.screens.navigator import Navigator
from deadheat_client.presentation.screens.visiting import VisitingModel
from deadheat_client.presentation.screens.waiting import keeps_screen_on
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Playfield
from deadheat_client.presentation.ui.widgets import Panel, Picture
from deadheat_protocol.language import tr

LEAST_SCALE = 0.64
"""The least size of a playfield's unit, in the style sheet's pixels. Below it the scoreboard could not be read."""
_PRODUCT = "Dead Heat"


class App:
    def __init__(self, page: PageApi, typed_name: str, wants_match: bool) -> None:
        """`typed_name` and `wants_match` are what the player did on the server's page while Python loaded."""
        RecordingPainter.measure = staticmethod(lru_cache(maxsize=1024)(page.textWidth))
        self.platform = PagePlatform(page)
        self.navigator = Navigator(self.platform)
        self._page, self._layers = page, Layers()
        self._json = ""
        self._rendered: object = None
        self._pictures: list[Picture | Playfield] = []
        self._painted: set[int] = set()
        """The pictures that have been painted since the last layout."""
        self._place: tuple[str, str, int] | None = None
        self._outdated = False
        if typed_name.strip():
            with self.navigator.errors_as_toasts():
                self.navigator.rename(typed_name)
        self._bookmark: Bookmark | None = None
        with suppress(msgspec.DecodeError):
            self._bookmark = None if wants_match else msgspec.json.decode(page.bookmark, type=Bookmark)
        self.follow(page.link, wants_match, self._bookmark)

    def follow(self, link: str, wants_match: bool = False, bookmark: Bookmark | None = None) -> None:
        navigator, to = self.navigator, destination_of(link)
        navigator.quit()
        self._followed = link
        self._key = self.platform.profile.key
        with navigator.errors_as_toasts():
            if self._page.inset:
                navigator.push(inset := InsetModel(navigator, self.platform.server, to.match, to.at_ms))
                inset.open_match()
            else:
                navigator.push(MenuModel(navigator))
                if bookmark:
                    return_to(navigator, self.platform.server, to, bookmark)
                else:
                    go_to(navigator, self.platform.server, to, queue=wants_match)

    def update(self) -> bool:
        navigator, now_ms = self.navigator, self._page.now()
        self.platform.connections.poll(now_ms)
        if self.platform.profile.key is not self._key:
            self.follow(navigator.path)
        navigator.update(now_ms)
        self._layers.trim()
        navigator.lay_out(now_ms)
        if navigator.screens is not self._rendered:
            self._render(now_ms)
        return any(picture.moving for picture in self._pictures)

    def paint(self, number: int, width: int, height: int, density: float, afresh: bool) -> str | None:
        picture = self._pictures[number]
        if number in self._painted and not (picture.moving or afresh):
            return None
        self._painted.add(number)
        painter = RecordingPainter(width, height, self._layers)
        if isinstance(picture, Playfield):
            if picture.moving:
                self.navigator.device.note_frame(self._page.now())
            stage = Stage(painter, max(Stage(painter).scale, LEAST_SCALE * density))
            picture.draw(stage, stage.window, lambda: None)
        else:
            stage = Stage(painter, height / picture.size[1])
            picture.draw(stage, stage.window)
        self.navigator.shown_ms = self._page.now()
        return painter.lines()

    def layer(self, number: int) -> str:
        return self._layers.record(number)

    # The methods below take the player's input.

    def press(self, key: str, value: str | JsBytes, began_ms: float) -> None:
        if key == "reload":
            self._page.reload()
        elif not self.navigator.press(key, began_ms, value if isinstance(value, str) else value.to_bytes()):
            # A slider that was dragged in vain must be put back.
            self._json = ""

    def points_by_touch(self, is_touch: bool) -> None:
        self.navigator.device.pointed(by_touch=is_touch)

    def touch(self, share_down: float | None, at_ms: float) -> None:
        """The pointer has moved anywhere on the page or, with a place, has been pressed there."""
        self.navigator.top.stir(at_ms)
        if share_down is not None:
            self.navigator.guard.tapped(share_down, at_ms)

    def point(self, number: int, kind: Literal["move", "click", "tap"], x: float, y: float, at_ms: float) -> None:
        picture = self._pictures[number]
        if isinstance(picture, Playfield):
            # A finger only taps: it is nowhere between its presses.
            self.navigator.pointer = None if kind == "tap" else (x, y)
            if kind != "move":
                self.navigator.top.press_at((x, y), at_ms)
        elif picture.on_press and kind != "move":
            picture.on_press(at_ms)
            self.navigator.redraw()

    def key(self, code: str, printed: str, focus: str, repeat: bool, at_ms: float) -> bool:
        navigator, usage = self.navigator, USAGES.get(code, 0)
        if usage:
            self.platform.key_labels.learn(usage, printed)
        # Space is a play key, so around a game it presses no button. In play, neither does a stray Enter.
        near_play = any(isinstance(model, MatchModel | Interruption) for model in navigator.visible)
        is_kept = focus != "input" and ((code == "Space" and near_play) or (code == "Enter" and navigator.playing))
        if repeat:
            return navigator.playing or is_kept or code == "Escape" or (code in {"Enter", "Space"} and focus != "input")
        if code == "Escape":
            navigator.back(at_ms)
            return True
        is_the_controls = focus == "input" or (focus and code == "Space" and not (near_play or navigator.playing))
        return not is_the_controls and (navigator.key(usage, shortcut_name(code, printed), at_ms) or is_kept)

    def back(self) -> None:
        """The browser's Back was pressed, or the browser closed a dialog by itself."""
        self._place, self._json = None, ""
        self.navigator.back(self._page.now())

    def set_hidden(self, hidden: bool) -> None:
        self.navigator.redraw()
        if hidden:
            self.navigator.top.looked_away()

    def unloading(self) -> None:
        """The page is being reloaded or closed. A solo run ends here, so that its score is kept."""
        for model in self.navigator.models:
            if isinstance(model, SoloModel):
                model.closed()
                self.navigator.redraw()
        self.update()

    # The methods below hear from the network.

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

    def _render(self, now_ms: float) -> None:
        navigator, page, renderer = self.navigator, self._page, Renderer(inset=self._page.inset)
        news = None
        if self._outdated and not navigator.playing:
            news = Panel(
                tr("The server has been updated."), Action("reload", tr("Reload"), page.reload), colour=theme.GOLD
            )
        shown, self._json = self._json, msgspec.json.encode(renderer.whole(navigator, news, now_ms)).decode()
        self._rendered, self._pictures, self._painted = navigator.screens, renderer.pictures, set()
        if self._json != shown:
            page.render(self._json)
        # The title is all that a hidden tab can show, so it is marked when the player is wanted.
        wanted, title = navigator.top.calls_player, navigator.screens[navigator.top].title
        title = f"▶ {wanted} · {_PRODUCT}" if wanted else f"{title} · {_PRODUCT}" if title else _PRODUCT
        # A link stays in the address bar until it has been acted on, so that an early reload does not lose it.
        is_pending = any(isinstance(model, VisitingModel) and model.once_free for model in navigator.models)
        path = self._followed if is_pending else navigator.path
        place = title, path, len(navigator.models)
        if page.inset:
            return
        page.keepAwake(any(map(keeps_screen_on, navigator.models)))
        if place != self._place:
            self._place = place
            page.setTitle(title)
            page.setLink(path, len(navigator.models) > 1)
            self._bookmark = None
        if (bookmark := bookmark_of(navigator)) != self._bookmark:
            self._bookmark = bookmark
            page.setBookmark(msgspec.json.encode(bookmark).decode())
