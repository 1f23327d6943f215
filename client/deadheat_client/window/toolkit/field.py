"""A line of text to type or paste into."""

from collections.abc import Callable

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Box, Rect
from deadheat_client.presentation.lines import clusters
from deadheat_client.window.keys import shortcut_name
from deadheat_client.window.toolkit.controls import Control
from deadheat_client.window.toolkit.ui import Ui

_PADDING = 18


class TextField:
    """It starts with its text selected, so that typing replaces a suggestion."""

    def __init__(self, key: str, value: str = "", *, hint: str = "", limit: int = 300) -> None:
        self._key, self._hint, self._limit = key, hint, limit
        self._before, self._after = value, ""
        self._selected = bool(value)
        self._composing = ""
        self._in_shortcut = False

    @property
    def value(self) -> str:
        return self._before + self._after

    def paste(self, *, replace: bool = False) -> None:
        self._selected |= replace
        try:
            pasted = pygame.scrap.get_text()
        except UnicodeDecodeError as error:
            # X11's own kind of text is Latin-1, and older programs offer nothing else.
            pasted = error.object.decode("latin-1")
        self._insert(" ".join(pasted.split()))

    def draw(self, ui: Ui, box: Box, on_enter: Callable[[], object], *, priority: int = 0) -> None:
        area = Rect(*box)
        room = area.width - 2 * _PADDING
        before = self._before + self._composing
        while ui.width(before) > room:
            before = before[1:]
        hidden = self._before[: max(len(self._before + self._composing) - len(before), 0)]

        def place_caret(share: float) -> None:
            value, reach = self.value, share * area.width - _PADDING
            self._before, self._selected = hidden, False
            for cluster in clusters(value[len(hidden) :]):
                if ui.width(self._before[len(hidden) :] + cluster) > reach + 6:
                    break
                self._before += cluster
            self._after = value[len(self._before) :]

        control = Control(self._key, ui.rect(area), on_enter, drag=place_caret, edit=self.edit, priority=priority)
        focused = ui.plate(area, control, theme.CYAN)
        left = area.x + _PADDING
        caret = left + ui.width(before)
        if focused and (self._selected or self._composing):
            width = ui.width(before if self._selected else self._composing)
            ui.panel((caret - width - 3, area.centery - 16, width + 6, 32), theme.dim(theme.CYAN, 0.45), None)
        if shown := before + self._after:
            ui.text(shown, (left, area.centery), max_width=room + 1)
        else:
            ui.text(self._hint, (left + 4, area.centery), colour=theme.dim(theme.MUTED, 0.8), max_width=room)
        if focused:
            ui.fill((caret, area.centery - 14, 2.5, 28), theme.CYAN)

    def edit(self, event: pygame.Event) -> bool:
        if event.type == pygame.TEXTINPUT:
            self._composing = ""
            # On a layout without Latin letters, X11 also types the letter of a shortcut such as Ctrl+V.
            if not self._in_shortcut:
                self._insert(event.text)
        elif event.type == pygame.TEXTEDITING:
            self._composing = event.text
        elif event.type == pygame.KEYDOWN:
            # While an input method is composing, Enter and the arrows are its own.
            self._in_shortcut = not self._composing and self._shortcut(event)
            return bool(self._composing) or self._in_shortcut or self._move(event.key)
        elif event.type == pygame.KEYUP:
            self._in_shortcut = False
            return False
        else:
            return False
        return True

    def _insert(self, typed: str) -> None:
        if self._selected:
            self._before, self._after, self._selected = "", "", False
        self._before += typed[: max(self._limit - len(self.value), 0)]

    def _shortcut(self, event: pygame.Event) -> bool:
        # AltGr arrives as Ctrl and Alt on Windows, and types a character.
        command = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT
        letter = shortcut_name(event) if command else None
        if letter == "v" or (event.mod & pygame.KMOD_SHIFT and event.key == pygame.K_INSERT):
            self.paste()
        elif letter == "c":
            pygame.scrap.put_text(self.value)
        elif letter == "a":
            self._before, self._after, self._selected = self.value, "", bool(self.value)
        else:
            return False
        return True

    def _move(self, key: int) -> bool:
        before, after = list(clusters(self._before)), list(clusters(self._after))
        match key:
            case pygame.K_BACKSPACE | pygame.K_DELETE if self._selected:
                before, after = [], []
            case pygame.K_BACKSPACE:
                before = before[:-1]
            case pygame.K_DELETE:
                after = after[1:]
            case pygame.K_LEFT if before:
                after.insert(0, before.pop())
            case pygame.K_RIGHT if after or self._selected:
                before, after = before + after[:1], after[1:]
            case pygame.K_HOME:
                before, after = [], before + after
            case pygame.K_END:
                before, after = before + after, []
            case _:
                return False
        self._before, self._after, self._selected = "".join(before), "".join(after), False
        return True
