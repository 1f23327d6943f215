"""What is painted above and over a game's view: the scoreboard, the clock and the countdown."""

from typing import NamedTuple

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Anchor, Point, Rect, columns, rows
from deadheat_client.presentation.lines import fit
from deadheat_client.presentation.match.frame import Conditions, Frame
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.progress.pace import Pace
from deadheat_protocol.language import number, tr
from deadheat_protocol.match.results import Player
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import seat_names
from deadheat_protocol.text.results import input_name

HEADER_HEIGHT = 68
EDGE = 12

_SIDE_WIDTH = 170
_LEAST_HEIGHT_FOR_A_HEADER = 640
_SEAT_HEIGHT = 54
_CLOCK_WIDTH = 128
_WIDEST_SEAT = 420
_NARROWEST_SEAT = 110
_HURRY_MS = 10_000


class _Scoreboard(NamedTuple):
    players: tuple[Player, ...]
    seat: int | None
    scores: tuple[int, ...]
    forfeited: frozenset[int]
    connection: Conditions


class _Entry(NamedTuple):
    seat: int
    name: str
    score: int
    leads: bool
    mine: bool
    note: str
    note_colour: Colour


def split(box: Rect, *, seated: bool) -> tuple[Rect, Rect]:
    """The boxes of the scoreboard and of the game. On a sideways phone, a player's scoreboard stands at the side."""
    if seated and box.height < _LEAST_HEIGHT_FOR_A_HEADER and box.width > 1.3 * box.height:
        return box.move_to(width=_SIDE_WIDTH), box.move_to(x=box.x + _SIDE_WIDTH, width=box.width - _SIDE_WIDTH)
    return box.move_to(height=HEADER_HEIGHT), box.move_to(y=box.y + HEADER_HEIGHT, height=box.height - HEADER_HEIGHT)


def draw_clock(stage: Stage, box: Rect, frame: Frame) -> None:
    """The time left or, in a game with no fixed end, the time played."""
    if frame.ends_ms is None:
        shown, hurry = figures.clock(frame.now_ms), False
    else:
        left_ms = frame.ends_ms - max(0, frame.now_ms)
        shown, hurry = figures.clock(left_ms + 999), left_ms <= _HURRY_MS
    stage.part(_draw_time, box.move_to(height=HEADER_HEIGHT), shown, hurry)


def _draw_time(stage: Stage, box: Rect, shown: str, hurry: bool) -> None:
    stage.text(shown, box.center, 36, theme.GOLD if hurry else theme.TEXT, "center", bold=True, glow=hurry)


def draw_scoreboard(stage: Stage, box: Rect, frame: Frame) -> None:
    """Paint every seat's score. Seats keep their places, half on either side of the clock."""
    if len(frame.players) == 1:
        draw_solo_header(stage, box, frame)
        return
    draw_clock(stage, box, frame)
    connection = frame.connection or Conditions()
    links = Conditions(tuple(connection.rtt_ms), tuple(connection.away_ms))
    stage.part(_draw_seats, box, _Scoreboard(frame.players, frame.seat, tuple(frame.scores), frame.forfeited, links))


def _seat_cells(box: Rect, count: int) -> list[Rect]:
    """A cell for each seat, or for as many as fit."""
    if box.upright:
        count = min(count, max(2, int((box.height - HEADER_HEIGHT) / (_SEAT_HEIGHT + 4))))
        return rows((box.x + 6, box.y + HEADER_HEIGHT, box.width - 12, count * (_SEAT_HEIGHT + 4) - 4), count, 4)
    a_side = min((count + 1) // 2, max(1, int((box.width - _CLOCK_WIDTH) / 2 / _NARROWEST_SEAT)))
    width = min((box.width - _CLOCK_WIDTH) / 2 - EDGE, _WIDEST_SEAT * a_side)
    side = Rect(0, box.y + 7, width, box.height - 14)
    left = side.move_to(right=box.centerx - _CLOCK_WIDTH / 2)
    right = side.move_to(x=box.centerx + _CLOCK_WIDTH / 2)
    return columns(left, a_side, 6) + columns(right, a_side, 6)


def _draw_seats(stage: Stage, box: Rect, board: _Scoreboard) -> None:
    cells = _seat_cells(box, len(board.players))
    seats = _seats_shown(board, len(cells))
    best = max(1, *board.scores)
    names = seat_names(board.players)
    for seat, cell in zip(seats, cells, strict=False):
        name, score = names[seat], board.scores[seat]
        entry = _Entry(seat, name, score, score == best, seat == board.seat, *_seat_note(board, seat))
        stage.painter.layer(stage.rect(cell), _draw_seat, stage.scale, entry)


def draw_countdown(stage: Stage, box: Rect, frame: Frame, controls: str) -> None:
    """Paint the countdown. Before play it also gives a player the one rule that matters, and their controls."""
    card, view = Rect.at(box.center, min(860, box.width - 24), 380), frame.view
    if frame.now_ms < 0:
        stage.panel(card, theme.mix(theme.BLACK, theme.PANEL, 0.5), view.accent)
        stage.text(frame.title.upper(), (card.centerx, card.y + 40), theme.LARGE, theme.TEXT, "center", bold=True)
        if len(frame.players) > 1:
            _draw_players(stage, card, frame)
        words = Rect(card.x + 20, card.bottom - 156, card.width - 40, 90)
        if frame.seat is not None:
            rule = tr(view.guide.first_rule(len(frame.players)))
            stage.paragraph(rule, words, colour=theme.TEXT, centred=True)
            below = words.move_to(y=words.bottom, height=54)
            stage.paragraph(controls, below, theme.SMALL, centred=True)
    fade = 0.35 + 0.65 * ((frame.wait_ms - 1) % 1000) / 1000
    number = str(frame.count), (card.centerx, card.y + 154)
    stage.text(*number, 140, frame.view.accent, "center", bold=True, glow=True, alpha=fade)


def _draw_players(stage: Stage, card: Rect, frame: Frame) -> None:
    """Paint each player's name, any rating, and their input. A name may be cut short, but not its rating."""
    players = frame.players
    cells = columns((card.x + 16, card.y + 72, card.width - 32, 0), len(players), 6)
    for seat, (name, cell) in enumerate(zip(seat_names(players), cells, strict=True)):
        rating = f" ({frame.ratings[seat]})" if len(frame.ratings) == len(players) else ""
        named = fit(stage.painter.text_width, name, theme.SMALL, cell.width - stage.width(rating, theme.SMALL))
        stage.text(named + rating, cell.center, theme.SMALL, theme.GOLD, "center")
        stage.text(input_name(players[seat]), cell.move(0, 20).center, 15, theme.MUTED, "center", max_width=cell.width)


def draw_banner(stage: Stage, box: Rect, message: str, colour: Colour) -> None:
    """One line across the top of the view."""
    banner = Rect.at((box.centerx, box.y + 10), min(stage.width(message) + 48, box.width - 16, 1100), 44, "midtop")
    stage.panel(banner, theme.mix(theme.BLACK, colour, 0.18), colour)
    stage.text(message, banner.center, theme.BODY, theme.TEXT, "center", max_width=banner.width - 24)


def draw_solo_header(
    stage: Stage, box: Rect, frame: Frame, pace: Pace | None = None, best: tuple[str, int | None] = ("", None)
) -> None:
    """The score and the pace, on either side of the clock. `best` has a label, and is shown where there is room."""
    wide, accent = box.width >= 1000, frame.view.accent
    left: tuple[Point, Anchor]
    right: tuple[Point, Anchor]
    if box.upright:
        left, right = ((box.centerx, box.y + 120), "center"), ((box.centerx, box.y + 200), "center")
        room = box.width - EDGE
    else:
        apart = _CLOCK_WIDTH / 2 + (EDGE if wide else 0)
        left, right = ((box.centerx - apart, box.centery), "midright"), ((box.centerx + apart, box.centery), "midleft")
        room = 250 if wide else box.width / 2 - apart - 4
    draw_clock(stage, box, frame)
    stage.part(_draw_figure, *left, tr("Score"), number(frame.scores[0]), accent, room)
    if wide:
        stage.text(frame.title.upper(), (box.x + 2 * EDGE, box.centery), theme.LARGE, accent, bold=True, glow=True)
    if pace:
        stages, score = frame.view.stages_cleared(frame.step.state), frame.scores[0]
        lead = pace.lead_at(frame.now_ms, score) if stages is None else pace.lead_after(stages, score)
        colour = theme.GREEN if lead > 0 else theme.ORANGE if lead < 0 else theme.MUTED
        said = (
            tr("{points} ahead", points=lead)
            if lead > 0
            else tr("{points} behind", points=-lead)
            if lead
            else tr("level")
        )
        label = tr("vs {run}: {score}", run=pace.whose, score=pace.score) if wide else tr("vs {run}", run=pace.whose)
        stage.part(_draw_figure, *right, label, said, colour, room, 24 if wide else 22)
    if best[1] and wide:
        stage.part(
            _draw_figure, (box.right - 2 * EDGE, box.centery), "midright", best[0], number(best[1]), theme.GOLD, room
        )
    elif best[1] and not pace:
        stage.part(_draw_figure, *right, best[0], number(best[1]), theme.GOLD, room)


def _draw_figure(
    stage: Stage, at: Point, anchor: Anchor, label: str, value: str, colour: Colour, room: float, size: float = 30
) -> None:
    stage.text(label.upper(), (at[0], at[1] - 18), 14, theme.MUTED, anchor, bold=True, max_width=room)
    stage.text(value, (at[0], at[1] + 9), size, colour, anchor, bold=True, max_width=room)


def _seats_shown(board: _Scoreboard, room: int) -> list[int]:
    """The seats to show: all of them or, where they do not fit, the player's own and the leaders."""
    wanted = sorted(range(len(board.players)), key=lambda seat: (seat != board.seat, -board.scores[seat]))
    return sorted(wanted[:room])


def _draw_seat(painter: Painter, scale: float, entry: _Entry) -> None:
    stage = Stage(painter, scale)
    cell = stage.window
    painter.fill(painter.area, theme.BLACK)
    seat, name, score, leads, mine, note, note_colour = entry
    colour = theme.MUTED if note_colour == theme.RED else painter.seat_colour(seat)
    stage.panel(
        cell, theme.mix(theme.PANEL, colour, 0.16 * mine), colour if mine else theme.mix(theme.LINE, colour, 0.2)
    )
    upper, lower = cell.y + 15, cell.bottom - 17
    if cell.width > 250:
        stage.seat(seat, (cell.x + 26, cell.centery), 13, colour)
        at = cell.right - 14, cell.centery
        drawn = stage.text(number(score), at, 32, colour, "midright", bold=True, max_width=150)
        room = drawn.x - cell.x - 84
        stage.text(name, (cell.x + 50, upper + 3 if note else cell.centery), theme.BODY, max_width=room)
        stage.text(note, (cell.x + 50, lower + 5), 15, note_colour, max_width=room)
        if leads:
            stage.icon(icons.CROWN, (drawn.x - 18, cell.centery), 10, theme.GOLD)
    else:
        stage.seat(seat, (cell.x + 17, lower), 9, colour)
        urgent = note_colour != theme.MUTED
        label = (note, note_colour) if urgent else (tr("You") if mine else name, theme.TEXT)
        stage.text(label[0], (cell.x + 9, upper), 15, label[1], bold=mine, max_width=cell.width - 16 - 18 * leads)
        stage.text(number(score), (cell.right - 9, lower), 22, colour, "midright", bold=True, max_width=cell.width - 38)
        if leads:
            stage.icon(icons.CROWN, (cell.right - 15, upper), 7, theme.GOLD)


def _seat_note(board: _Scoreboard, seat: int) -> tuple[str, Colour]:
    if seat in board.forfeited:
        return tr("forfeited"), theme.RED
    if (away_ms := board.connection.away_of(seat)) is not None:
        return tr("away · {seconds} s", seconds=-(-away_ms // 1000)), theme.ORANGE
    rtt_ms = board.connection.rtt_of(seat)
    who = tr("you") if seat == board.seat else tr("bot") if board.players[seat].bot else ""
    return figures.joined(
        who, input_name(board.players[seat]), None if rtt_ms is None else figures.milliseconds(rtt_ms)
    ), theme.MUTED
