"""The pictures of a photo finish, on a strip of film."""

from collections.abc import Sequence
from functools import partial
from math import dist

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures

_EDGE = 22
_HOLE_PITCH = 30
_MS_A_HOLE = 40

_LOUPE_RADIUS = 84
_LOUPE_POWERS = (4, 3, 2, 1)
_LOUPE_MARGIN = 14
"""How much of the picture around the clicks the magnifier must show, so that the target fits."""
_WIDEST_ZOOM_PX = 3200


def draw_film(stage: Stage, box: Rect, frames: Sequence[Frame], seats: Sequence[int], prefix: str = "") -> None:
    """One frame that shows all of `seats`, or one for each. The perforations move with match time."""
    stage.panel(box, theme.BLACK, None)
    whole = box.inflate(-8, -2 * _EDGE)
    panes = columns(whole, len(frames), 8)
    for frame, pane in zip(frames, panes, strict=True):
        # A narrow pane crops the picture, which keeps it large.
        with stage.painter.clipped(stage.rect(pane)):
            _draw_view(stage.painter, stage.rect(whole.move(pane.centerx - whole.centerx, 0)), frame)
    for hole in range(int(box.width / _HOLE_PITCH) - 1):
        x = box.x + 8 + _HOLE_PITCH * (hole + -frames[0].now_ms / _MS_A_HOLE % 1)
        for y in (box.y + 7, box.bottom - 16):
            stage.fill((x, y, 14, 9), theme.LINE)
    for pane in panes[1:]:
        stage.fill((pane.x - 5, pane.y, 2, pane.height), theme.LINE)
    stage.frame(box, theme.GOLD, 0.6)
    if len(frames) == 1 and frames[0].view.aims:
        _draw_loupe(stage, whole, frames[0])
    for index, (frame, pane) in enumerate(zip(frames, panes, strict=True)):
        seat = seats[index] if len(frames) > 1 else None
        _draw_plate(stage, (pane.centerx, box.bottom - 8), prefix + figures.seconds(frame.now_ms, 3), seat)


def _draw_view(painter: Painter, rect: Rect, frame: Frame) -> None:
    frame.view.paint(painter, rect, frame.scene(None, {}, reduced_flashing=True))


def _draw_plate(stage: Stage, centre: tuple[float, float], label: str, seat: int | None) -> None:
    indent = 0 if seat is None else 24
    plate = Rect.at(centre, stage.width(label, theme.SMALL) + 28 + indent, 28)
    colour = theme.GOLD if seat is None else stage.painter.seat_colour(seat)
    stage.panel(plate, theme.BLACK, colour)
    stage.text(label, (plate.centerx + indent / 2, plate.centery), theme.SMALL, colour, "center", bold=True)
    if seat is not None:
        stage.seat(seat, (plate.x + 20, plate.centery), 8)


def _draw_loupe(stage: Stage, picture: Rect, frame: Frame) -> None:
    """Where aim decides, the clicks are a few pixels apart: show them magnified, away from the action."""
    aims = frame.view.aimed_at(picture.move_to(x=0, y=0), frame.scene(None, {}, reduced_flashing=True))
    if not aims:
        return
    middle_x, middle_y = ((min(along) + max(along)) / 2 for along in zip(*aims, strict=True))
    reach = max(dist(aim, (middle_x, middle_y)) for aim in aims) + _LOUPE_MARGIN
    # The magnification takes only a few values, because a picture is kept for each size.
    power = next((power for power in _LOUPE_POWERS if reach * power <= _LOUPE_RADIUS), _LOUPE_POWERS[-1])
    zoom = min(power * stage.scale, _WIDEST_ZOOM_PX / picture.width)
    large = Rect(0, 0, int(picture.width * zoom), int(picture.height * zoom))
    x, y = middle_x * zoom, middle_y * zoom
    side = round(2 * _LOUPE_RADIUS * zoom / power)
    spot = picture.x + middle_x, picture.y + middle_y
    # The inset is a labelled square in the farthest corner, so that it cannot be taken for a second dot.
    inset = Rect(0, 0, 2 * _LOUPE_RADIUS, 2 * _LOUPE_RADIUS).move_to(
        x=picture.x + 8 if spot[0] > picture.centerx else picture.right - 2 * _LOUPE_RADIUS - 8,
        y=picture.y + 8 if spot[1] > picture.centery else picture.bottom - 2 * _LOUPE_RADIUS - 8,
    )
    stage.panel(Rect.at(spot, inset.width / power, inset.height / power), None, theme.TEXT)
    magnified = partial(_draw_view, rect=large.move(int(side / 2 - x), int(side / 2 - y)), frame=frame)
    stage.painter.scaled(stage.rect(inset), side, side, magnified)
    stage.panel(inset, None, theme.TEXT)
    label = inset.move_to(height=22)
    stage.fill(label, theme.TEXT)
    words = tr("Magnified {power}×", power=power)
    stage.text(words, label.center, 14, theme.BLACK, "center", bold=True, max_width=label.width - 8)
