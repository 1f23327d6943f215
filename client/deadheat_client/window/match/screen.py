"""The match screen. Solo, versus, watching and replay differ only in their source and their buttons."""

from collections.abc import Iterator
from contextlib import contextmanager

import pygame
from msgspec.structs import replace

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.sound.soundtrack import Soundtrack
from deadheat_client.window import keys
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import Notice
from deadheat_client.window.match.hands import Hands
from deadheat_client.window.match.sources import PlayedSource, Source
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.controls import Control
from deadheat_client.window.toolkit.ui import OnPress, Ui

_GAME = "game"
_BUTTON_WIDTH = 132

# A server's state has the right types, but only the rules know which values they could have produced.
_IMPOSSIBLE_STATE = (LookupError, ArithmeticError, ValueError, TypeError, MemoryError, pygame.error)


class MatchScreen(Screen):
    footer_height = hud.FOOTER_HEIGHT

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.source: Source | None = None
        self.frame: Frame | None = None
        self._hands = Hands()
        self._soundtrack = Soundtrack(app.sound)
        self._shown_ms = 0, 0
        """The match times of the last two frames drawn."""
        self._impossible = False

    @property
    def in_play(self) -> bool:
        """Whether presses go to the game."""
        frame = self.frame
        return frame is not None and frame.seat is not None and frame.running and not frame.over and self.on_top

    def show(self, source: Source | None) -> None:
        self._soundtrack.stop()
        self.source, self.frame, self._soundtrack = source, None, Soundtrack(self.app.sound)
        self.app.redraw()

    def update(self, now_ms: float) -> None:
        above = self.app.screens[self.app.screens.index(self) + 1 :]
        if self.source and all(screen.overlay for screen in above):
            with self._distrusting():
                self.frame = self.source.frame(now_ms)
                if self.frame:
                    self._soundtrack.follow(self.frame, now_ms)
        else:
            self._soundtrack.stop()
        if self._impossible:
            self._impossible = False
            self.give_up("it holds a state that the rules of its game cannot reach")
        self.playing = self.in_play
        moving = self.frame is not None and (self.frame.running or self.frame.wait_ms > 0)
        frame_ms = 1000 / self.app.profile.preferences.frame_cap
        self.refresh_ms = frame_ms if moving else None if self.frame else theme.SPINNER_MS
        if self.playing and isinstance(self.source, PlayedSource):
            self.source.point(self._hands.hover, now_ms)

    def give_up(self, reason: str) -> None:
        """The match cannot be shown any further."""
        self.close()
        self.app.push(Notice(self.app, "The match was lost", reason))

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        source = self.source if isinstance(self.source, PlayedSource) and self.in_play else None
        # A press that was stamped while a frame was being drawn was aimed at the frame before.
        seen_ms = self._shown_ms[now_ms >= self.app.shown_ms]
        press = self._hands.press(event, source.time(now_ms) - seen_ms if source else 0)
        if press and source and self.frame:
            action = self.frame.view.action(press)
            if action is not None and source.time(now_ms) > 0:
                source.press(action, now_ms)
            return True
        if event.type != pygame.KEYDOWN or event.key == pygame.K_ESCAPE:
            return False
        # In play, a stray Enter or arrow must not reach the buttons.
        return self.shortcut(event.key, now_ms) or source is not None

    def shortcut(self, key: int, now_ms: float) -> bool:
        """A key that is not playing the game. True if it did something."""
        if key == pygame.K_m:
            self.app.sound.toggle_mute()
        return key == pygame.K_m

    def closed(self) -> None:
        self._soundtrack.stop()

    def draw(self, ui: Ui, now_ms: float) -> None:
        frame, window = self.frame, ui.window
        if frame is None:
            self.cursor = pygame.SYSTEM_CURSOR_ARROW
            ui.backdrop()
            self.draw_waiting(ui, now_ms)
            return
        header = window.move_to(height=hud.HEADER_HEIGHT)
        footer = Rect(window.x, window.bottom - self.footer_height, window.width, self.footer_height)
        body = Rect(window.x, header.bottom, window.width, footer.y - header.bottom)
        if self.in_play or frame.connection:
            # Holds the focus, so that no button is ringed. A spectator can Tab away from it.
            ui.add(Control(_GAME, Rect(0, 0, 0, 0)))
        if self.in_play:
            self.controls.choose(_GAME)
        for bar in (header, footer):
            ui.fill(bar, theme.BLACK)
        with self._distrusting():
            self._draw_view(ui.painter, ui.rect(body), frame)
            if self.playing:
                self.app.poll()
            self.draw_header(ui, header, frame)
            if frame.count:
                hud.draw_countdown(ui, body, frame)
            if frame.connection:
                hud.draw_connection(ui, footer, frame, frame.connection)
                if frame.connection.reconnecting:
                    hud.draw_banner(ui, body, "Connection lost. Reconnecting…", theme.ORANGE)
        self.draw_controls(ui, footer, frame, now_ms)

    def draw_waiting(self, ui: Ui, now_ms: float) -> None:
        """What is shown, over the backdrop, while there is no frame."""

    def draw_header(self, ui: Ui, box: Rect, frame: Frame) -> None:
        hud.draw_scoreboard(ui, box, frame)

    def draw_controls(self, ui: Ui, footer: Rect, frame: Frame, now_ms: float) -> None:
        self.footer_button(ui, footer, 0, "Leave", icons.LEFT, self.back)
        self.mute_button(ui, footer, 1)

    def footer_button(
        self, ui: Ui, footer: Rect, index: int, label: str, icon: icons.Icon, on_press: OnPress | None
    ) -> None:
        box = Rect(footer.x + hud.EDGE + index * (_BUTTON_WIDTH + 8), footer.bottom - 40, _BUTTON_WIDTH, 34)
        key = f"footer {index}"
        ui.button(box, label, on_press, colour=theme.MUTED, icon=icon, priority=-1, size=theme.SMALL, key=key)

    def mute_button(self, ui: Ui, footer: Rect, index: int) -> None:
        sound = self.app.sound
        label = "No sound" if not sound.available else "Unmute" if sound.muted else "Mute"
        self.footer_button(ui, footer, index, label, icons.SPEAKER, sound.toggle_mute if sound.available else None)

    def _draw_view(self, painter: Painter, rect: Rect, frame: Frame) -> None:
        view, hands, seated = frame.view, self._hands, frame.seat is not None
        hands.scancodes = keys.scancodes(view, self.app.profile) if seated else {}
        hands.window, hands.view, hands.play_area = painter.area, rect, view.pointing_area(rect, len(frame.players))
        hover = hands.hover if self.in_play else None
        labels = {name: keys.key_label(scancode) for name, scancode in hands.scancodes.items()}
        scene = frame.scene(hover, labels, self.app.profile.preferences.reduced_flashing)
        view.paint(painter, rect, replace(scene, breathe=self.app.poll) if self.playing else scene)
        self.cursor = pygame.SYSTEM_CURSOR_CROSSHAIR if hover and view.aims else pygame.SYSTEM_CURSOR_ARROW
        self._shown_ms = self._shown_ms[1], frame.now_ms

    @contextmanager
    def _distrusting(self) -> Iterator[None]:
        try:
            yield
        except _IMPOSSIBLE_STATE:
            if self.source is None or self.source.trusted:
                raise
            self._impossible = True
            self.show(None)
