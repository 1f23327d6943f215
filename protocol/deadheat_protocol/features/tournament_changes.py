"""News of a tournament as changes to the news before, since the whole of a large one is too much to send each time.

Both sides keep a tournament as named columns: one for each field of its standings, fixtures and live matches, with
players given by their number in `entrants`. A change rewrites each column that differs as runs of its old cells and new
cells. docs/tournaments.md describes the columns.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import Meta, to_builtins
from msgspec.structs import replace

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.features.tournaments import Fixture, Tournament
from deadheat_protocol.formats import codec
from deadheat_protocol.wire.messages import FromServer, register

Columns = dict[str, list[Any]]
Index = Annotated[int, Meta(ge=0)]
Run = tuple[Index, Index, list[Any]]
"""One run of a column's change: a start and a count of cells to take from the old column, and then new cells to add."""

_STANDING_FIELDS = "place", "points", "seed", "attendance", "alive"
_LONGEST_COLUMN = 20_000
_SHORTEST_COPY = 3
"""The shortest run of cells that is copied from the old column. Naming a shorter one costs more than sending it again.
"""


@register
class TournamentChange(FromServer, tag="tournament_change", frozen=True):
    """The followed tournament, as the columns that differ from the last such message."""

    whole: bool
    """True if the client's columns begin empty, as they do when it starts to follow a tournament."""
    columns: Annotated[dict[str, list[Run]], Meta(max_length=100)]


def columns_of(tournament: Tournament, entry_order: Iterable[str]) -> Columns:
    """The tournament as columns. `entry_order` has every entrant's id, in an order that seldom changes."""
    numbers = {player_id: number for number, player_id in enumerate(entry_order)}
    standings, live = tournament.standings, tournament.live
    by_number = sorted(standings, key=lambda standing: numbers[standing.id])
    details = to_builtins(replace(tournament, standings=(), fixtures=(), matches=(), live=()))
    columns: Columns = {
        "details": [*details.items()],
        "entrants": [(standing.id, standing.name, standing.bot) for standing in by_number],
        "matches": [*tournament.matches],
        "standings.entrant": [numbers[standing.id] for standing in standings],
        "live.match": [(match.match, match.game, tuple(numbers[p.id] for p in match.players)) for match in live],
        "live.scores": [tuple(player.score for player in match.players) for match in live],
        "live.spectators": [match.spectators for match in live],
    }
    for name in _STANDING_FIELDS:
        columns[f"standings.{name}"] = [getattr(standing, name) for standing in standings]
    for name in Fixture.__struct_fields__:
        columns[f"fixtures.{name}"] = [getattr(fixture, name) for fixture in tournament.fixtures]
    columns["fixtures.players"] = [tuple(map(numbers.get, players)) for players in columns["fixtures.players"]]
    return columns


def change_between(old: Columns | None, new: Columns) -> TournamentChange:
    before = old or {}
    changed = {name: _runs(before.get(name, []), cells) for name, cells in new.items() if cells != before.get(name)}
    return TournamentChange(old is None, changed)


def _runs(old: Sequence[Any], new: Sequence[Any]) -> list[Run]:
    """The runs that turn an old column into a new one. Comparing from both ends finds replaced cells, and one
    insertion.
    """
    runs: list[Run] = []
    at = 0
    while at < len(new):
        start, count = max(((s, _same(old, s, new, at)) for s in (at, at + len(old) - len(new))), key=lambda r: r[1])
        if count >= _SHORTEST_COPY or (count and not isinstance(new[at], int | None)):
            runs.append((start, count, []))
            at += count
        else:
            runs = runs or [(0, 0, [])]
            runs[-1][2].append(new[at])
            at += 1
    return runs


def _same(old: Sequence[Any], start: int, new: Sequence[Any], at: int) -> int:
    """How many cells of `old` from `start` on equal those of `new` from `at` on."""
    count, most = 0, min(len(old) - start, len(new) - at) if start >= 0 else 0
    while count < most and old[start + count] == new[at + count]:
        count += 1
    return count


class TournamentCopy:
    """A client's columns of the tournament that it follows."""

    def __init__(self) -> None:
        self._columns: Columns = {}

    def apply(self, change: TournamentChange) -> Tournament:
        """The tournament after the change. Raises `MalformedError` if the columns make none."""
        if change.whole:
            self._columns = {}
        for name, runs in change.columns.items():
            old, cells = self._columns.get(name, []), []
            for start, count, added in runs:
                cells += old[start : start + count] + added
                if len(cells) > _LONGEST_COLUMN:
                    raise MalformedError("a tournament that is too large")
            self._columns[name] = cells
        try:
            return codec.convert(self._fields(), Tournament)
        except (LookupError, TypeError, ValueError) as error:
            raise MalformedError("a tournament whose columns do not add up") from error

    def _fields(self) -> dict[str, Any]:
        entrants = [{"id": id_, "name": name, "bot": bot} for id_, name, bot in self._columns["entrants"]]
        fixtures = self._rows("fixtures")
        for fixture in fixtures:
            fixture["players"] = [None if number is None else entrants[number]["id"] for number in fixture["players"]]
        live = []
        for row in self._rows("live"):
            match, game, numbers = row["match"]
            players = [
                entrants[number] | {"score": score} for number, score in zip(numbers, row["scores"], strict=True)
            ]
            live.append({"match": match, "game": game, "players": players, "spectators": row["spectators"]})
        standings = [entrants[row["entrant"]] | row for row in self._rows("standings")]
        lists = {"standings": standings, "fixtures": fixtures, "live": live, "matches": self._columns["matches"]}
        return dict(self._columns["details"]) | lists

    def _rows(self, table: str) -> list[dict[str, Any]]:
        columns = {
            name.partition(".")[2]: cells for name, cells in self._columns.items() if name.startswith(f"{table}.")
        }
        return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
