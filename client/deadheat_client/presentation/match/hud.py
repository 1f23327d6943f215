"""What is drawn around and over a game's view: scoreboard, clock, countdown and the state of the connection."""

from typing import NamedTuple

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.match.frame import Conditions, Frame
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour

HEADER_HEIGHT = 68
FOOTER_HEIGHT = 46
EDGE = 12

_CLOCK_WIDTH = 128
_WIDEST_SEAT = 420
_NARROWEST_SEAT = 110
_HURRY_MS = 10_000
_GOOD_TRIPS_MS = (400, 250, 120, 60)
"""One more bar of the meter for each of these that the round trip is within."""

_FORFEITED = "forfeited"
_VOID_WARNINGS = {
    "late": "A move did not count: it reached the server too late",
    "early": "A move did not count: your clock ran ahead",
    "rate": "A move did not count: too many in one second",
}


class _Entry(NamedTuple):
    seat: int
    name: str
    score: int
    leads: bool
    mine: bool
    note: str
    note_colour: Colour


def draw_clock(stage: Stage, box: Rect, frame: Frame) -> None:
    """The time left or, in a game with no fixed end, the time played."""
    if frame.ends_ms is None:
        shown, hurry = wording.clock(frame.now_ms), False
    else:
        left_ms = frame.ends_ms - max(0, frame.now_ms)
        shown, hurry = wording.clock(left_ms + 999), left_ms <= _HURRY_MS
    stage.text(shown, box.center, 36, theme.GOLD if hurry else theme.TEXT, "center", bold=True, glow=hurry)


def draw_scoreboard(stage: Stage, box: Rect, frame: Frame) -> None:
    """Seats keep their places, half on either side of the clock."""
    draw_clock(stage, box, frame)
    seats = _seats_shown(frame, box.width)
    a_side = (len(seats) + 1) // 2
    width = min((box.width - _CLOCK_WIDTH) / 2 - EDGE, _WIDEST_SEAT * a_side)
    side = Rect(0, box.y + 7, width, box.height - 14)
    left = side.move_to(right=box.centerx - _CLOCK_WIDTH / 2)
    right = side.move_to(x=box.centerx + _CLOCK_WIDTH / 2)
    cells = columns(left, a_side, 6) + columns(right, a_side, 6)
    best = max(1, *frame.scores)
    names = wording.names(frame.players)
    for seat, cell in zip(seats, cells, strict=False):
        name, score = names[seat], frame.scores[seat]
        entry = _Entry(seat, name, score, score == best, seat == frame.seat, *_seat_note(frame, seat))
        stage.painter.layer(stage.rect(cell), _draw_seat, stage.scale, entry)


def draw_countdown(stage: Stage, box: Rect, frame: Frame) -> None:
    card = Rect.at(box.center, min(860, box.width - 24), 300)
    if frame.now_ms < 0:
        stage.panel(card, theme.mix(theme.BLACK, theme.PANEL, 0.5), frame.view.accent)
        stage.text(frame.title.upper(), (card.centerx, card.y + 40), theme.LARGE, theme.TEXT, "center", bold=True)
        line = " vs ".join(wording.names(frame.players)) if frame.seat is None else frame.view.guide.controls
        stage.paragraph(line, Rect(card.x + 24, card.bottom - 76, card.width - 48, 64), centred=True)
    fade = 0.35 + 0.65 * ((frame.wait_ms - 1) % 1000) / 1000
    number = str(frame.count), (card.centerx, card.centery - 4)
    stage.text(*number, 140, frame.view.accent, "center", bold=True, glow=True, alpha=fade)


def draw_banner(stage: Stage, box: Rect, message: str, colour: Colour) -> None:
    """One line across the top of the view."""
    banner = Rect.at((box.centerx, box.y + 10), min(stage.width(message) + 48, box.width - 16, 1100), 44, "midtop")
    stage.panel(banner, theme.mix(theme.BLACK, colour, 0.18), colour)
    stage.text(message, banner.center, theme.BODY, theme.TEXT, "center", max_width=banner.width - 24)


def draw_connection(stage: Stage, box: Rect, frame: Frame, connection: Conditions) -> None:
    """From the right of the footer: the meter, who watches, and in the middle what most needs saying."""
    right, middle = box.right - EDGE, box.centery
    if frame.seat is not None:
        rtt_ms = None if connection.reconnecting else connection.rtt_of(frame.seat)
        bars = 0 if rtt_ms is None else sum(rtt_ms <= good_ms for good_ms in _GOOD_TRIPS_MS)
        colour = theme.RED if connection.void or not bars else theme.GOLD if bars < 3 else theme.GREEN
        for bar in range(len(_GOOD_TRIPS_MS)):
            pip = Rect(right - 28 + 7 * bar, middle + 4 - 5 * bar, 5, 6 + 5 * bar)
            stage.fill(pip, colour if bar < bars else theme.LINE)
        label = f"{wording.NOTHING if rtt_ms is None else rtt_ms} ms"
        stage.text(label, (right - 38, middle), theme.SMALL, colour, "midright", max_width=84)
        right -= 130
    if connection.spectators:
        label = f"{connection.spectators} watching"
        drawn = stage.text(label, (right, middle), theme.SMALL, theme.MUTED, "midright", max_width=150)
        stage.icon(icons.EYE, (drawn.x - 16, middle), 11, theme.MUTED)
    message, colour = _news(frame, connection)
    stage.text(
        message,
        box.center,
        theme.SMALL,
        colour,
        "center",
        bold=colour != theme.MUTED,
        max_width=min(640, box.width - 360),
    )


def draw_solo_header(stage: Stage, box: Rect, frame: Frame, best: int | None) -> None:
    wide, (left, right) = box.width >= 900, (box.x + 2 * EDGE, box.right - 2 * EDGE)
    size = theme.LARGE if wide else theme.BODY
    stage.text(frame.title.upper(), (left, box.centery), size, frame.view.accent, bold=True, glow=True)
    draw_clock(stage, box, frame)
    if best:
        drawn = stage.text(f"{best:,}", (right, box.centery), size, theme.GOLD, "midright", bold=True, max_width=240)
        stage.caption("Personal best" if wide else "Best", (drawn.x - 14, box.centery + 1), anchor="midright")


def _seats_shown(frame: Frame, width: float) -> list[int]:
    """All of them or, where they do not fit, the player's own and the leaders."""
    room = max(2, int((width - _CLOCK_WIDTH) / 2 / _NARROWEST_SEAT) * 2)
    wanted = sorted(range(len(frame.players)), key=lambda seat: (seat != frame.seat, -frame.scores[seat]))
    return sorted(wanted[:room])


def _news(frame: Frame, connection: Conditions) -> tuple[str, Colour]:
    if connection.void:
        return _VOID_WARNINGS.get(connection.void, "A move did not count"), theme.RED
    for seat, player in enumerate(frame.players):
        away_ms = connection.away_of(seat)
        if away_ms is not None and seat not in frame.forfeited:
            return f"{player.name} is away and forfeits in {-(-away_ms // 1000)} s", theme.ORANGE
    return f"{frame.title} · {'rated' if connection.rated else 'unrated'}", theme.MUTED


def _draw_seat(painter: Painter, scale: float, entry: _Entry) -> None:
    stage = Stage(painter, scale)
    cell = stage.window
    painter.fill(painter.area, theme.BLACK)
    seat, name, score, leads, mine, note, note_colour = entry
    colour = theme.MUTED if note == _FORFEITED else painter.seat_colour(seat)
    stage.panel(
        cell, theme.mix(theme.PANEL, colour, 0.16 * mine), colour if mine else theme.mix(theme.LINE, colour, 0.2)
    )
    upper, lower = cell.y + 15, cell.bottom - 17
    if cell.width > 250:
        stage.seat(seat, (cell.x + 26, cell.centery), 13, colour)
        at = cell.right - 14, cell.centery
        drawn = stage.text(f"{score:,}", at, 32, colour, "midright", bold=True, max_width=150)
        room = drawn.x - cell.x - 84
        stage.text(name, (cell.x + 50, upper + 3 if note else cell.centery), theme.BODY, max_width=room)
        stage.text(note, (cell.x + 50, lower + 5), 15, note_colour, max_width=room)
        if leads:
            stage.icon(icons.CROWN, (drawn.x - 18, cell.centery), 10, theme.GOLD)
    else:
        stage.seat(seat, (cell.x + 17, lower), 9, colour)
        urgent = note_colour != theme.MUTED
        label = (note, note_colour) if urgent else ("You" if mine else name, theme.TEXT)
        stage.text(label[0], (cell.x + 9, upper), 15, label[1], bold=mine, max_width=cell.width - 16 - 18 * leads)
        stage.text(f"{score:,}", (cell.right - 9, lower), 22, colour, "midright", bold=True, max_width=cell.width - 38)
        if leads:
            stage.icon(icons.CROWN, (cell.right - 15, upper), 7, theme.GOLD)


def _seat_note(frame: Frame, seat: int) -> tuple[str, Colour]:
    if seat in frame.forfeited:
        return _FORFEITED, theme.RED
    connection = frame.connection or Conditions()
    if (away_ms := connection.away_of(seat)) is not None:
        return f"away · {-(-away_ms // 1000)} s", theme.ORANGE
    rtt_ms = connection.rtt_of(seat)
    parts = ["you" * (seat == frame.seat), "bot" * frame.players[seat].bot, "" if rtt_ms is None else f"{rtt_ms} ms"]
    return " · ".join(filter(None, parts)), theme.MUTED
