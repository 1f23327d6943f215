"""A whole screen in the window: where its heading, body and actions go, and what scrolls."""

from collections.abc import Callable, Sequence

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.screens.navigator import Toast
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Control
from deadheat_client.presentation.ui.screens import Dialog, Page, Playfield, Screen
from deadheat_client.presentation.ui.widgets import Columns, Line, Panel, Stack, Text, Widget, muted
from deadheat_client.window.ui.arranging import EM, GAP, SMALL, Arranger, Box, Style
from deadheat_client.window.ui.drawing import Drawing
from deadheat_client.window.ui.hands import Hands

_MARGIN = 56
_WIDEST_ACTION = 330
_WIDE_DIALOG, _DIALOG = 1080, 780
_FOOTER = 46


class ScreenView:
    """The window's side of one model. It keeps the focus, the scrolling and typed text from one layout to the next."""

    def __init__(self, hands: Hands) -> None:
        self.hands = hands
        self._arranged_for: tuple[Screen, Rect] | None = None
        self._controls: Sequence[Control] = ()
        self._fixed: list[Box] = []
        """The boxes that do not scroll, each at its place on the stage."""
        self._body: Box | None = None
        self._visible = self._frame = Rect(0, 0, 0, 0)
        """The part of the stage that shows the body, and a dialog's box or a playfield's picture."""

    def draw(self, stage: Stage, screen: Screen, drawing: Drawing, breathe: Callable[[], None]) -> None:
        if self._arranged_for != (screen, stage.window):
            self._arranged_for = screen, stage.window
            self._controls = [each for each in screen.walk() if isinstance(each, Control) and each.enabled]
            self._arrange(Arranger(stage), screen, stage.window)
        if isinstance(screen, Playfield):
            screen.draw(stage, self._frame, breathe)
            # Describing the footer afresh would add a twentieth to each frame of play.
            looks = self.hands.hover, self.hands.focus, drawing.ready(self._controls)
            stage.painter.part((self._arranged_for, looks), lambda: self._draw_around_play(stage, screen, drawing))
            return
        self.hands.begin_frame(self._controls)
        if isinstance(screen, Dialog):
            stage.painter.wash(stage.painter.area, theme.BLACK, 0.78)
            stage.panel(self._frame, theme.mix(theme.BLACK, theme.PANEL, 0.6))
            stage.frame(self._frame, screen.colour or theme.CYAN, 0.7)
        else:
            stage.backdrop()
        for box in self._fixed:
            if box.y < self._visible.y:
                drawing.draw(box, 0, 0)
        if self._body:
            self._draw_body(stage, self._body, drawing)
        for box in self._fixed:
            if box.y >= self._visible.y:
                drawing.draw(box, 0, 0)

    def _draw_around_play(self, stage: Stage, field: Playfield, drawing: Drawing) -> None:
        self.hands.begin_frame(self._controls)
        below = stage.window.move_to(y=self._frame.bottom, height=stage.window.bottom - self._frame.bottom)
        stage.fill(below, theme.BLACK)
        if field.card:
            stage.painter.wash(stage.rect(self._frame), theme.BLACK, 0.5)
        for box in self._fixed:
            drawing.draw(box, 0, 0)

    def _draw_body(self, stage: Stage, body: Box, drawing: Drawing) -> None:
        visible, beyond = self._visible, max(body.height - self._visible.height, 0)
        scrolled = self.hands.scrolled = min(max(self.hands.scrolled, 0), beyond)
        if not beyond:
            drawing.draw(body, visible.x, visible.y)
            return
        drawing.visible = visible.inflate(0, 12)
        with stage.painter.clipped(stage.rect(visible.inflate(40, 12))):
            drawing.draw(body, visible.x, visible.y - scrolled)
        drawing.visible, share = None, visible.height / body.height
        stage.fill((visible.right + 14, visible.y, 6, visible.height), theme.LINE)
        stage.fill((visible.right + 14, visible.y + scrolled * share, 6, visible.height * share), theme.MUTED)

    def _arrange(self, arranger: Arranger, screen: Screen, window: Rect) -> None:
        self._fixed, self._body = [], None
        if isinstance(screen, Page):
            self._arrange_page(arranger, screen, window)
        elif isinstance(screen, Dialog):
            self._arrange_dialog(arranger, screen, window)
        elif isinstance(screen, Playfield):
            self._arrange_playfield(arranger, screen, window)

    def _fix(self, box: Box, x: float, y: float) -> Box:
        box.x, box.y = x, y
        self._fixed.append(box)
        return box

    def _arrange_page(self, arranger: Arranger, page: Page, window: Rect) -> None:
        width, top, bottom = theme.STAGE[0] - 2 * _MARGIN, window.y + 26, window.bottom - 24
        body: Widget = page.body
        if page.to_top:
            self.hands.scrolled = 0
        if page.back:
            title = Text(page.title, "headline", page.colour)
            note = Stack(muted(page.note)) if page.note else None
            head = arranger.place(Line(page.back, title, note and note.children[0], wide=1), width)
            # A page's title is a headline at a smaller size.
            small = arranger.place(title, head.children[1].width - 12, Style(0.68 * EM))
            small.x, head.children[1] = head.children[1].x + 12, small
            head.height = max(child.height for child in head.children)
            for child in head.children:
                child.y = (head.height - child.height) / 2
            top += self._fix(head, _MARGIN, top).height + 20
        elif page.title:
            body = Stack(Text(page.title, "headline", page.colour), page.body, centred=True)
        count = sum(map(bool, page.actions.children))
        actions_width = min(width, max(_WIDEST_ACTION * count, arranger.natural(page.actions, Style())))
        foot = [
            box
            for box in (arranger.place(page.status, width), arranger.place(page.actions, actions_width))
            if box.height
        ]
        self._body = arranger.place(body, width)
        foot_height = sum(box.height + GAP for box in foot)
        height = min(self._body.height, bottom - top - foot_height - 4)
        if not page.back:
            top += (bottom - top - foot_height - height) / 2
        self._visible = Rect(_MARGIN, top, width, height)
        y = bottom - foot_height if page.back else top + height + 4
        for box in foot:
            y += self._fix(box, _MARGIN + (width - box.width) / 2, y + GAP).height + GAP

    def _arrange_dialog(self, arranger: Arranger, dialog: Dialog, window: Rect) -> None:
        has_columns = any(isinstance(each, Columns) and each.least_em >= 16 for each in dialog.walk())
        width = (_WIDE_DIALOG if has_columns else _DIALOG) - 64
        body = self._body = arranger.place(
            Stack(Text(dialog.title, "large", dialog.colour), dialog.body, centred=True), width
        )
        count = sum(map(bool, dialog.actions.children))
        actions = arranger.place(
            dialog.actions, min(width, max(360 * count, arranger.natural(dialog.actions, Style())))
        )
        height = min(body.height, window.height - actions.height - 104)
        frame = self._frame = Rect.at(window.center, width + 64, height + actions.height + 76)
        if dialog.at_top:
            frame = self._frame = frame.move_to(y=window.y - 18)
        first = frame.y + 26
        self._visible = Rect(frame.x + 32, first + (actions.height + 24 if dialog.at_top else 0), width, height)
        self._fix(actions, frame.centerx - actions.width / 2, first + (0 if dialog.at_top else height + 24))

    def _arrange_playfield(self, arranger: Arranger, field: Playfield, window: Rect) -> None:
        footer = field.footer and arranger.place(field.footer, window.width - 2 * GAP, SMALL._replace(centred=False))
        height = max(footer.height + 10, _FOOTER) if footer else 0
        self._frame = window.move_to(height=window.height - height)
        if field.card:
            card = arranger.place(field.card, _DIALOG)
            self._fix(card, window.centerx - card.width / 2, self._frame.centery - card.height / 2)
        if footer:
            self._fix(footer, window.x + GAP, self._frame.bottom + (height - footer.height) / 2)
        self._visible = self._frame


def draw_toasts(stage: Stage, toasts: Sequence[Toast], drawing: Drawing) -> None:
    """Short messages, above the screen's actions, where they cover neither its title nor its main buttons."""
    arranger, bottom = Arranger(stage), stage.window.bottom - 124
    for toast in reversed(toasts):
        panel = Panel(toast.message, colour=toast.colour, centred=True)
        box = arranger.place(panel, min(arranger.natural(panel, Style()) + 12, _WIDE_DIALOG))
        bottom -= box.height + 8
        drawing.draw(box, stage.window.centerx - box.width / 2, bottom + 8)
