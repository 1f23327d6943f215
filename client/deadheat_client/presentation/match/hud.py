"""What is painted above and over a game's view: the scoreboard, the clock and the countdown."""

from collections.abc import Mapping
from typing import NamedTuple

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Anchor, Point, Rect, columns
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

HEADER_HEIGHT = 68
EDGE = 12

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


def draw_clock(stage: Stage, box: Rect, frame: Frame) -> None:
    """The time left or, in a game with no fixed end, the time played."""
    if frame.ends_ms is None:
        shown, hurry = figures.clock(frame.now_ms), False
    else:
        left_ms = frame.ends_ms - max(0, frame.now_ms)
        shown, hurry = figures.clock(left_ms + 999), left_ms <= _HURRY_MS
    stage.part(_draw_time, box, shown, hurry)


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


def _draw_seats(stage: Stage, box: Rect, board: _Scoreboard) -> None:
    seats = _seats_shown(board, box.width)
    a_side = (len(seats) + 1) // 2
    width = min((box.width - _CLOCK_WIDTH) / 2 - EDGE, _WIDEST_SEAT * a_side)
    side = Rect(0, box.y + 7, width, box.height - 14)
    left = side.move_to(right=box.centerx - _CLOCK_WIDTH / 2)
    right = side.move_to(x=box.centerx + _CLOCK_WIDTH / 2)
    cells = columns(left, a_side, 6) + columns(right, a_side, 6)
    best = max(1, *board.scores)
    names = seat_names(board.players)
    for seat, cell in zip(seats, cells, strict=False):
        name, score = names[seat], board.scores[seat]
        entry = _Entry(seat, name, score, score == best, seat == board.seat, *_seat_note(board, seat))
        stage.painter.layer(stage.rect(cell), _draw_seat, stage.scale, entry)


def draw_countdown(stage: Stage, box: Rect, frame: Frame, key_labels: Mapping[str, str]) -> None:
    """Paint the countdown. Before play it also gives a player the one rule that matters, and their own keys."""
    card, view = Rect.at(box.center, min(860, box.width - 24), 380), frame.view
    if frame.now_ms < 0:
        stage.panel(card, theme.mix(theme.BLACK, theme.PANEL, 0.5), view.accent)
        stage.text(frame.title.upper(), (card.centerx, card.y + 40), theme.LARGE, theme.TEXT, "center", bold=True)
        if len(frame.ratings) == len(frame.players):
            _draw_ratings(stage, card, frame)
        words = Rect(card.x + 20, card.bottom - 156, card.width - 40, 90)
        if frame.seat is None:
            stage.paragraph(" – ".join(seat_names(frame.players)), words.move(0, 20), centred=True)
        else:
            rule = tr(view.guide.first_rule(len(frame.players)))
            stage.paragraph(rule, words, colour=theme.TEXT, centred=True)
            below = words.move_to(y=words.bottom, height=54)
            stage.paragraph(view.controls(key_labels), below, theme.SMALL, centred=True)
    fade = 0.35 + 0.65 * ((frame.wait_ms - 1) % 1000) / 1000
    number = str(frame.count), (card.centerx, card.y + 154)
    stage.text(*number, 140, frame.view.accent, "center", bold=True, glow=True, alpha=fade)


def _draw_ratings(stage: Stage, card: Rect, frame: Frame) -> None:
    """Paint each player's name and rating. A name may be cut short, but not its rating."""
    cells = columns((card.x + 16, card.y + 76, card.width - 32, 0), len(frame.players))
    for name, rating, cell in zip(seat_names(frame.players), frame.ratings, cells, strict=True):
        named = fit(stage.painter.text_width, name, theme.SMALL, cell.width - stage.width(f" ({rating})", theme.SMALL))
        stage.text(f"{named} ({rating})", cell.center, theme.SMALL, theme.GOLD, "center")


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
    left, right = box.centerx - _CLOCK_WIDTH / 2 - EDGE * wide, box.centerx + _CLOCK_WIDTH / 2 + EDGE * wide
    room = 250 if wide else box.right - right - 4
    draw_clock(stage, box, frame)
    stage.part(_draw_figure, (left, box.centery), tr("Score"), number(frame.scores[0]), accent, "midright", room)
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
        stage.part(_draw_figure, (right, box.centery), label, said, colour, "midleft", room, 24 if wide else 22)
    if best[1] and wide:
        stage.part(
            _draw_figure, (box.right - 2 * EDGE, box.centery), best[0], number(best[1]), theme.GOLD, "midright", room
        )
    elif best[1] and not pace:
        stage.part(_draw_figure, (right, box.centery), best[0], number(best[1]), theme.GOLD, "midleft", room)


def _draw_figure(
    stage: Stage, at: Point, label: str, value: str, colour: Colour, anchor: Anchor, room: float, size: float = 30
) -> None:
    stage.text(label.upper(), (at[0], at[1] - 18), 14, theme.MUTED, anchor, bold=True, max_width=room)
    stage.text(value, (at[0], at[1] + 9), size, colour, anchor, bold=True, max_width=room)


def _seats_shown(board: _Scoreboard, width: float) -> list[int]:
    """The seats to show: all of them or, where they do not fit, the player's own and the leaders."""
    room = max(2, int((width - _CLOCK_WIDTH) / 2 / _NARROWEST_SEAT) * 2)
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
    return figures.joined(who, None if rtt_ms is None else figures.milliseconds(rtt_ms)), theme.MUTED
