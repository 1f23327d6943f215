"""A list shown a page at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Box, Rect, rows
from deadheat_client.window.toolkit.ui import Ui

Item = TypeVar("Item")

_FOOTER = 50


class Pager:
    """Pages turn with the buttons under the list, the wheel, Page Up and Page Down."""

    def __init__(self, per_page: int, on_turn: Callable[[], object] | None = None, key: str = "page") -> None:
        self.per_page = per_page
        self.page = 0
        self._on_turn = on_turn
        self._key = key

    @property
    def offset(self) -> int:
        return self.page * self.per_page

    def show(self, ui: Ui, box: Box, items: Sequence[Item], empty: str) -> list[tuple[Item, Rect]]:
        """This page's items, each with the box to draw it in. With none, `empty` says what to do next."""
        boxes = self.rows(ui, box, len(items), empty)
        page = items[self.offset : self.offset + self.per_page]
        for unused in boxes[len(page) :] if page else ():
            ui.panel(unused, None, theme.mix(theme.NAVY, theme.LINE, 0.35))
        return list(zip(page, boxes, strict=False))

    def rows(self, ui: Ui, box: Box, total: int, empty: str) -> list[Rect]:
        """The boxes of one page, for a list that is fetched a page at a time."""
        area = Rect(*box)
        pages = max(-(-total // self.per_page), 1)
        self.page = min(self.page, pages - 1)
        if not total:
            ui.panel(area, None)
            ui.paragraph(empty, area.inflate(-64, -16), centred=True)
        if pages > 1:
            ui.controls.turn_page = partial(self._turn, pages)
            label = ui.text(
                f"{self.page + 1} / {pages}", (area.centerx, area.bottom - 20), theme.SMALL, anchor="center"
            )
            for by, icon, name in ((-1, icons.LEFT, "previous"), (1, icons.RIGHT, "next")):
                place = Rect.at((area.centerx + by * (label.width / 2 + 52), label.centery), 64, 40)
                ui.button(place, "", partial(self._turn, pages, by), icon=icon, priority=-1, key=f"{name} {self._key}")
        return rows(area.move_to(height=area.height - _FOOTER), self.per_page, 6)

    def _turn(self, pages: int, by: int) -> None:
        if 0 <= self.page + by < pages:
            self.page += by
            if self._on_turn:
                self._on_turn()
