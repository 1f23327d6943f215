"""Results, rankings, tournaments and servers as lines of text for a person."""

import unicodedata
from collections.abc import Sequence
from datetime import datetime

from deadheat_client.cli.start_time import read_zone
from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.match.results import Result
from deadheat_protocol.names import TextError, printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import Name, listed
from deadheat_protocol.text.results import game_title, place_lines, rating_status
from deadheat_protocol.text.tournament_words import FINAL_NOTE, attendance, points_heading, why_called_off
from deadheat_protocol.wire.api import Rankings

_PLAIN_DASHES = str.maketrans("−–", "--")
"""A terminal that knows only ASCII would print a minus sign as a question mark."""


def result_lines(result: Result, *, of_replay: bool = False) -> list[str]:
    """A replay is written before the ratings are known, so its lack of them does not mean that it waits for a store."""
    lines, game = place_lines(result), game_title(result.game)
    heads = ["Place", "Player", "Score", "Moves", "Void", "Ping ms", "Rating"]
    rows = [
        (
            line.place,
            _named(line.name),
            line.score,
            line.player.moves,
            line.player.voided,
            line.player.rtt_ms,
            line.rating or "-",
        )
        for line in lines
    ]
    if result.daily:
        heading = f"{game}, daily challenge of {result.daily}, match {result.match}: {result.end}"
        return [heading, *table(heads[1:-1], [row[1:-1] for row in rows], left={0})]
    status = "rated" if of_replay and result.rated else rating_status(result)
    return [f"{game}, match {result.match}: {result.end}, {status}", *table(heads, rows, left={1})]


def ranking_lines(rankings: Rankings) -> list[str]:
    title = game_title(rankings.game)
    if not rankings.total:
        return [f"Nobody is ranked in {title} yet. Play a match from the queue to be the first."]
    rows = [
        (line.rank, _named(name), figures.rating(line), line.played, figures.record(line.won, line.drawn, line.lost))
        for line, name in zip(rankings.players, listed(rankings.players), strict=True)
    ]
    lines = table(("Rank", "Player", "Rating", "Played", "Won–drawn–lost"), rows, left={1})
    note = [figures.provisional_note()] if any(line.provisional for line in rankings.players) else []
    return [f"{title} rankings: {len(rows)} of {rankings.total}", *lines, *note]


def tournament_lines(tournament: Tournament) -> list[str]:
    games = ", ".join(map(game_title, tournament.games))
    heading = f"{tournament.title}, code {tournament.tournament}: {tournament.format} of {games}; {tournament.state}"
    if tournament.starts_at and tournament.state == "open":
        heading += f"; starts {_start(tournament.starts_at, tournament.zone)}"
        if tournament.repeat:
            heading += f", and then {tournament.repeat}"
    if tournament.called_off:
        heading += f". {why_called_off(tournament)}"
    rows = [
        (standing.place, _named(name), standing.points, attendance(standing))
        for standing, name in zip(tournament.standings, listed(tournament.standings), strict=True)
    ]
    lines = table(("Place", "Player", points_heading(tournament), ""), rows, left={1, 3}) if rows else []
    by_final = tournament.format == "heats" and tournament.state == "finished"
    return [heading, *lines, FINAL_NOTE] if by_final else [heading, *lines]


def _start(starts_at: str, zone: str) -> str:
    """A start and its time zone: the one that it was scheduled in, or else this computer's."""
    try:
        own = None if zone == "UTC" else read_zone(zone)
        at = datetime.fromisoformat(starts_at).astimezone(own)
    except (TextError, ValueError, OverflowError, OSError):
        return starts_at
    return f"{figures.moment(at, with_year=True)} {zone if own else at.tzname()}"


def table(heads: Sequence[str], rows: Sequence[Sequence[object]], left: set[int]) -> list[str]:
    """Columns that line up in any script. Those not in `left` are set to the right."""
    cells = [[printable(str(cell)).translate(_PLAIN_DASHES) for cell in row] for row in [heads, *rows]]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - _width(cell))
        return cell + gap if column in left else gap + cell

    return ["  ".join(padded(column, cell) for column, cell in enumerate(row)).rstrip() for row in cells]


def _named(name: Name) -> str:
    return f"{name} (bot)" if name.bot else str(name)


def _width(text: str) -> int:
    spacing = (character for character in text if unicodedata.category(character) not in {"Mn", "Me", "Cf"})
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in spacing)
