"""Results, rankings, tournaments and servers as lines of text for a person."""

import unicodedata
from collections.abc import Sequence

from deadheat_protocol import CATALOG
from deadheat_protocol.features.tournaments import Standing, Tournament
from deadheat_protocol.match.results import Placing, Player, Result
from deadheat_protocol.names import printable, shown_names
from deadheat_protocol.text.tournament_words import FINAL_NOTE
from deadheat_protocol.text.wording import rating_status
from deadheat_protocol.wire.api import Ranked, Rankings


def result_lines(result: Result) -> list[str]:
    names = _names(result.players)
    if result.daily:
        heading = f"{_title(result.game)}, daily challenge of {result.daily}, match {result.match}: {result.end}"
        tries = [(name, p.score, p.moves, p.voided, p.rtt_ms) for name, p in zip(names, result.players, strict=True)]
        return [heading, *table(("Player", "Score", "Moves", "Void", "Ping ms"), tries, left={0})]
    rows = [
        (player.place or "-", names[seat], player.score, player.moves, player.voided, player.rtt_ms, _rating(player))
        for seat, player in sorted(enumerate(result.players), key=lambda entry: entry[1].place or 0)
    ]
    heading = f"{_title(result.game)}, match {result.match}: {result.end}, {rating_status(result)}"
    return [heading, *table(("Place", "Player", "Score", "Moves", "Void", "Ping ms", "Rating"), rows, left={1})]


def ranking_lines(rankings: Rankings) -> list[str]:
    title = _title(rankings.game)
    if not rankings.total:
        return [f"Nobody is ranked in {title} yet. Play a match from the queue to be the first."]
    rows = [
        (player.rank, name, f"{player.rating:.0f}{'?' if player.provisional else ' '}", *_record(player))
        for player, name in zip(rankings.players, _names(rankings.players), strict=True)
    ]
    lines = table(("Rank", "Player", "Rating ", "Played", "Won", "Drawn", "Lost"), rows, left={1})
    note = ["? marks a provisional rating."] if any(player.provisional for player in rankings.players) else []
    return [f"{title} rankings: {len(rows)} of {rankings.total}", *lines, *note]


def tournament_lines(tournament: Tournament) -> list[str]:
    games = ", ".join(map(_title, tournament.games))
    heading = f"{tournament.title}, code {tournament.tournament}: {tournament.format} of {games}; {tournament.state}"
    rows = [
        (standing.place, name, standing.points, standing.attendance * (standing.attendance != "here"))
        for standing, name in zip(tournament.standings, _names(tournament.standings), strict=True)
    ]
    heads = "Place", "Player", "Points" if tournament.format == "heats" else "Wins", ""
    by_final = tournament.format == "heats" and tournament.state == "finished"
    return [heading, *(table(heads, rows, left={1, 3}) if rows else ()), *[FINAL_NOTE] * by_final]


def table(heads: Sequence[str], rows: Sequence[Sequence[object]], left: set[int]) -> list[str]:
    """Columns that line up in any script. Those not in `left` are set to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in [heads, *rows]]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - _width(cell))
        return cell + gap if column in left else gap + cell

    return ["  ".join(padded(column, cell) for column, cell in enumerate(row)).rstrip() for row in cells]


def _names(players: Sequence[Player | Ranked | Standing]) -> list[str]:
    return [name + " (bot)" * player.bot for player, name in zip(players, shown_names(players), strict=True)]


def _rating(player: Placing) -> str:
    if player.rating_before is None or player.rating_after is None:
        return "-"
    return f"{player.rating_after:.0f} ({round(player.rating_after) - round(player.rating_before):+})"


def _record(player: Ranked) -> tuple[int, ...]:
    return player.played, player.won, player.drawn, player.lost


def _title(game: str) -> str:
    return CATALOG[game].title if game in CATALOG else game


def _width(text: str) -> int:
    spacing = (character for character in text if unicodedata.category(character) not in {"Mn", "Me", "Cf"})
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in spacing)
