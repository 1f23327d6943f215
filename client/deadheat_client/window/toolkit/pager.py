"""A list shown a page at a time."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Box, Rect, rows
from deadheat_client.presentation.models.feed import Pages
from deadheat_client.window.toolkit.ui import Ui

Item = TypeVar("Item")

_FOOTER = 50


class Pager:
    """Pages turn with the buttons under the list, the wheel, Page Up and Page Down."""

    def __init__(self, pages: Pages | int, key: str = "page") -> None:
        """A model that fetches a page at a time has `Pages` of its own. For any other list, give a page's size."""
        self._pages = Pages(pages) if isinstance(pages, int) else pages
        self._key = key

    def show(self, ui: Ui, box: Box, items: Sequence[Item], empty: str) -> list[tuple[Item, Rect]]:
        """This page's part of a whole list, each item with its box. With none, `empty` says what to do next."""
        self._pages.set_total(len(items))
        return self.show_page(ui, box, items[self._pages.offset :][: self._pages.size], empty)

    def show_page(self, ui: Ui, box: Box, page: Sequence[Item], empty: str) -> list[tuple[Item, Rect]]:
        boxes = self.rows(ui, box, empty)
        for unused in boxes[len(page) :] if page else ():
            ui.panel(unused, None, theme.mix(theme.NAVY, theme.LINE, 0.35))
        return list(zip(page, boxes, strict=False))

    def rows(self, ui: Ui, box: Box, empty: str) -> list[Rect]:
        """The boxes of one page."""
        area, pages = Rect(*box), self._pages
        if not pages.total:
            ui.panel(area, None)
            ui.paragraph(empty, area.inflate(-64, -16), centred=True)
        if pages.count > 1:
            ui.controls.turn_page = pages.turn
            at = area.centerx, area.bottom - 20
            label = ui.text(f"{pages.page + 1} / {pages.count}", at, theme.SMALL, anchor="center")
            for by, icon, name in ((-1, icons.LEFT, "previous"), (1, icons.RIGHT, "next")):
                place = Rect.at((area.centerx + by * (label.width / 2 + 52), label.centery), 64, 40)
                ui.button(place, "", partial(pages.turn, by), icon=icon, priority=-1, key=f"{name} {self._key}")
        return rows(area.move_to(height=area.height - _FOOTER), pages.size, 6)
