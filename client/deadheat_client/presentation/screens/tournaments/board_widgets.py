"""A tournament's boards as widgets, for its own screen. TV mode paints the same boards by hand."""

from collections.abc import Callable

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.bracket import Bracket, Tie
from deadheat_client.presentation.boards.podium import Podium
from deadheat_client.presentation.boards.table import MEDALS, BoardRow
from deadheat_client.presentation.screens.tournaments.boards import Board
from deadheat_client.presentation.ui.controls import Card, TableRow
from deadheat_client.presentation.ui.widgets import (
    Child,
    Columns,
    Line,
    NameTag,
    Panel,
    Rounds,
    Stack,
    Symbol,
    Table,
    Text,
    muted,
)
from deadheat_protocol.language import number
from deadheat_protocol.text import figures


def board_widget(board: Board, page: int, profile: Callable[[str], Callable[[], object]]) -> Child:
    """`profile` gives what opens a player's profile, by their id."""
    if isinstance(board, Podium):
        return Columns((_step(row, profile(row.name.id)) for row in board.rows), least_em=9)
    if isinstance(board, Bracket):
        rounds = ((each.heading, map(_tie, each.ties)) for each in board.rounds_on(page))
        third = (
            board.third
            and board.shows_final
            and Rounds(board.third.heading, [(board.third.heading, map(_tie, board.third.ties))])
        )
        return Rounds(board.heading, rounds), third
    rows = [_standing(row, profile(row.name.id)) for row in board.rows_on(page)]
    return Table(board.heading, ("", "", "", board.figures), rows, keep=4) if rows else muted(board.empty)


def _standing(row: BoardRow, open_profile: Callable[[], object]) -> TableRow:
    place = row.place is not None and Text(number(row.place), "bold", MEDALS.get(row.place, theme.MUTED))
    cells = place, NameTag(row.name, row.ink), muted(row.note), Text(row.figure, "bold", theme.GOLD)
    return TableRow(
        "player", row.name.id, open_profile, cells, colour=theme.GREEN if row.you else theme.GOLD if row.lit else None
    )


def _step(row: BoardRow, open_profile: Callable[[], object]) -> Card:
    colour = MEDALS[row.place or 3]
    crown = row.place == 1 and Symbol(icons.CROWN, theme.GOLD)
    place = Text(figures.ordinal(row.place or 3), "headline", colour)
    words = Stack(place, NameTag(row.name, row.ink), muted(row.note), crown, centred=True)
    return Card("player", row.name.id, open_profile, words, colour=colour)


def _tie(tie: Tie) -> Panel:
    sides = (
        Line(NameTag(side.name, side.ink), Text(side.wins, "bold", side.ink))
        if side.name
        else Text(tie.nobody, colour=theme.MUTED)
        for side in tie.sides
    )
    return Panel(Stack(sides, tight=True), colour=theme.MAGENTA if tie.live else None)
