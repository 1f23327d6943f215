"""The text of a field, as it is typed, pasted and edited."""

from itertools import accumulate

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.lines import clusters
from deadheat_client.presentation.stage import Stage
from deadheat_client.window.keys import shortcut_name

_PADDING = 18


class TextEditor:
    """The text starts selected, so that typing replaces a suggestion."""

    def __init__(self, value: str, hint: str, limit: int) -> None:
        self._hint, self._limit = hint, limit
        self._before, self._after = value, ""
        self._selected = bool(value)
        self._composing = ""
        self._in_shortcut = False
        self._clicked_at: float | None = None

    @property
    def value(self) -> str:
        return self._before + self._after

    def place_caret(self, across: float) -> None:
        """Put the caret where the field was clicked. That takes effect when the text is next measured and drawn."""
        self._clicked_at = across - _PADDING

    def draw(self, stage: Stage, area: Rect, size: float, *, focused: bool) -> None:
        room, left = area.width - 2 * _PADDING, area.x + _PADDING
        before = self._before + self._composing
        while stage.width(before, size) > room:
            before = before[1:]
        if self._clicked_at is not None:
            value, hidden = self.value, max(len(self._before + self._composing) - len(before), 0)
            ends = [0, *accumulate(map(len, clusters(value[hidden:])))]
            end = max(end for end in ends if not end or stage.width(value[hidden:][:end], size) <= self._clicked_at + 6)
            self._before, self._after, before = value[: hidden + end], value[hidden + end :], value[hidden:][:end]
            self._selected, self._clicked_at = False, None
        caret = left + stage.width(before, size)
        if focused and (self._selected or self._composing):
            width = stage.width(before if self._selected else self._composing, size)
            stage.panel((caret - width - 3, area.centery - 16, width + 6, 32), theme.dim(theme.CYAN, 0.45), None)
        with stage.painter.clipped(stage.rect(area.inflate(-_PADDING, 0))):
            if typed := before + self._after:
                stage.text(typed, (left, area.centery), size)
            else:
                stage.text(self._hint, (left + 4, area.centery), size, theme.dim(theme.MUTED, 0.8), max_width=room)
        if focused:
            stage.fill((caret, area.centery - 14, 2.5, 28), theme.CYAN)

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
            self._insert(pasted_text())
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


def pasted_text() -> str:
    """The clipboard's text, on one line."""
    try:
        pasted = pygame.scrap.get_text()
    except UnicodeDecodeError as error:
        # X11's own kind of text is Latin-1, and older programs offer nothing else.
        pasted = error.object.decode("latin-1")
    return " ".join(pasted.split())
