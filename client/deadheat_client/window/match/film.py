"""The pictures of a photo finish, on a strip of film."""

from collections.abc import Sequence
from functools import lru_cache

import pygame
from pygame import FRect

from deadheat_client.window import theme
from deadheat_client.window.match.frame import Frame
from deadheat_client.window.stage import Stage, columns

_EDGE = 22
_HOLE_PITCH = 30
_MS_A_HOLE = 40

_LOUPE_RADIUS = 112
_LOUPE_ZOOM = 4
_WIDEST_ZOOM_PX = 3200


def draw_film(stage: Stage, box: FRect, frames: Sequence[Frame], seats: Sequence[int], prefix: str = "") -> None:
    """One frame that shows all of `seats`, or one for each. The perforations move with match time."""
    stage.panel(box, theme.BLACK, None)
    whole = box.inflate(-8, -2 * _EDGE)
    panes = columns(whole, len(frames), 8)
    for frame, pane in zip(frames, panes, strict=True):
        # A narrow pane crops the picture, which keeps it large.
        stage.surface.set_clip(stage.rect(pane))
        _draw_view(stage.surface, stage.rect(whole.move_to(center=pane.center)), frame)
        stage.surface.set_clip(None)
    for hole in range(int(box.width / _HOLE_PITCH) - 1):
        x = box.x + 8 + _HOLE_PITCH * (hole + -frames[0].now_ms / _MS_A_HOLE % 1)
        for y in (box.y + 7, box.bottom - 16):
            stage.surface.fill(theme.LINE, stage.rect((x, y, 14, 9)))
    for pane in panes[1:]:
        stage.surface.fill(theme.LINE, stage.rect((pane.x - 5, pane.y, 2, pane.height)))
    stage.frame(box, theme.GOLD, 0.6)
    if len(frames) == 1 and frames[0].view.cursor == pygame.SYSTEM_CURSOR_CROSSHAIR:
        _draw_loupe(stage, whole, frames[0])
    for index, (frame, pane) in enumerate(zip(frames, panes, strict=True)):
        seat = seats[index] if len(frames) > 1 else None
        _draw_plate(stage, (pane.centerx, box.bottom - 8), f"{prefix}{frame.now_ms / 1000:.3f} s", seat)


def _draw_view(surface: pygame.Surface, rect: pygame.Rect, frame: Frame) -> None:
    frame.view.draw(surface, rect, frame.scene(None, {}, reduced_flashing=True))


def _draw_plate(stage: Stage, centre: tuple[float, float], label: str, seat: int | None) -> None:
    indent = 0 if seat is None else 24
    plate = FRect(0, 0, stage.width(label, theme.SMALL) + 28 + indent, 28).move_to(center=centre)
    colour = theme.GOLD if seat is None else theme.SEAT_COLOURS[seat]
    stage.panel(plate, theme.BLACK, colour)
    stage.text(label, (plate.centerx + indent / 2, plate.centery), theme.SMALL, colour, "center", bold=True)
    if seat is not None:
        stage.seat(seat, (plate.x + 20, plate.centery), 8)


def _draw_loupe(stage: Stage, picture: FRect, frame: Frame) -> None:
    """Where aim decides, the pointers are a few pixels apart: show them magnified, away from the action."""
    aims = [aim for aim in frame.pointers if aim]
    if not aims:
        return
    across, down = (sum(shares) / len(aims) for shares in zip(*aims, strict=True))
    zoom = min(_LOUPE_ZOOM * stage.scale, _WIDEST_ZOOM_PX / picture.width)
    large = pygame.Rect(0, 0, picture.width * zoom, picture.height * zoom)
    area = frame.view.play_area(large, len(frame.players))
    x, y = area.x + across * area.width, area.y + down * area.height
    side = round(2 * _LOUPE_RADIUS * zoom / _LOUPE_ZOOM)
    glass = pygame.Surface((side, side))
    _draw_view(glass, large.move(side / 2 - x, side / 2 - y), frame)

    spot = pygame.Vector2(picture.x + x / zoom, picture.y + y / zoom)
    centre = pygame.Vector2(picture.centerx + (165 if across < 0.5 else -165), picture.centery + 44)
    towards, spot_radius = (centre - spot).normalize(), _LOUPE_RADIUS / _LOUPE_ZOOM
    start, end = spot + towards * spot_radius, centre - towards * _LOUPE_RADIUS
    stage.stroke([(start.x, start.y), (end.x, end.y)], theme.dim(theme.GOLD, 0.6), 1.4)
    stage.disc(spot, spot_radius, theme.GOLD, 1.4)
    place = stage.rect(FRect(0, 0, 2 * _LOUPE_RADIUS, 2 * _LOUPE_RADIUS).move_to(center=centre))
    lens = _lens(place.size).copy()
    lens.blit(pygame.transform.smoothscale(glass, place.size), (0, 0), special_flags=pygame.BLEND_RGB_MULT)
    stage.glow(centre, 1.5 * _LOUPE_RADIUS, theme.GOLD, 0.9)
    stage.surface.blit(lens, place)
    stage.disc(centre, _LOUPE_RADIUS + 1, theme.GOLD, 3)


@lru_cache(maxsize=1)
def _lens(size: tuple[int, int]) -> pygame.Surface:
    lens = pygame.Surface(size, pygame.SRCALPHA)
    pygame.draw.ellipse(lens, theme.WHITE, lens.get_rect())
    return lens
