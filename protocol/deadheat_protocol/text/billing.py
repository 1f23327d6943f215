"""What a broadcast says of a match beyond its score: the event, the round, the series, match point and the champion."""

from collections.abc import Iterable

from msgspec import Struct

from deadheat_protocol.features.tournaments import Fixture, Tournament
from deadheat_protocol.language import tr
from deadheat_protocol.names import shown_names
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import isolated
from deadheat_protocol.text.tournament_words import fixture_name, progress, title_of
from deadheat_protocol.wire.api import RoomView

LINGER_MS = 60_000
"""How long a broadcast stays with a tournament that it chose by itself, after that has ended."""

_LEADERS_NAMED = 3
_SOON_MS = 30 * 60_000


class Billing(Struct, frozen=True):
    """Each part is empty where it does not apply."""

    title: str = ""
    round: str = ""
    series: str = ""
    match_point: str = ""
    champion: str = ""

    def __str__(self) -> str:
        return figures.joined(self.title, self.round, self.series, self.champion or self.match_point)


def featured(tournaments: Iterable[Tournament]) -> Tournament | None:
    """The tournament that a broadcast follows by itself: a running one before an open one, and then the largest."""
    current = (each for each in tournaments if not each.over and (each.next_in_ms or 0) <= _SOON_MS)
    return max(current, key=lambda each: (each.state == "running", len(each.standings)), default=None)


def fixture_of(tournament: Tournament, match_id: str) -> Fixture | None:
    return next((each for each in tournament.fixtures if match_id == each.live or match_id in each.matches), None)


def final_of(tournament: Tournament) -> Fixture | None:
    """The tournament's final, once its first match has begun."""
    begun = (each for each in tournament.fixtures if each.state == "live" or each.matches)
    return next((each for each in begun if each.kind == "final"), None)


def tournament_billing(tournament: Tournament, fixture: Fixture | None) -> Billing:
    title = title_of(tournament)
    if fixture is None:
        return Billing(title, progress(tournament))
    ids = (standing.id for standing in tournament.standings)
    named = dict(zip(ids, shown_names(tournament.standings), strict=True))
    names = [isolated(named.get(player or "", "")) for player in fixture.players]
    is_final, series, match_point = fixture.kind == "final", "", ""
    if tournament.format == "knockout" and tournament.first_to > 1 and len(fixture.scores) == len(names) == 2:
        series = _series(names, fixture.scores, tournament.first_to)
        if fixture.state in ("waiting", "live") and not tournament.over:
            match_point = _match_point(names, fixture.scores, tournament.first_to, is_final=is_final)
    winners = [name for name, place in zip(names, fixture.places, strict=False) if place == 1]
    champion = tr("{name} is the champion", name=winners[0]) if is_final and len(winners) == 1 else ""
    return Billing(title, fixture_name(tournament, fixture), series, match_point, champion)


def room_billing(room: RoomView) -> Billing:
    """A room's billing leaves out its code, which would let a stream's whole audience in."""
    lines = [
        (isolated(name), member.points if room.by_place else member.wins)
        for member, name in zip(room.members, shown_names(room.members), strict=True)
        if member.seated or member.wins or member.points
    ]
    if len(lines) < 2 or not (room.played or room.first_to):
        return Billing()
    leaders = lines if len(lines) == 2 else sorted(lines, key=lambda line: -line[1])[:_LEADERS_NAMED]
    names, scores = [name for name, _ in leaders], tuple(score for _, score in leaders)
    series = _series(names, scores, room.first_to)
    if room.winner:
        return Billing(series=series, champion=tr("{name} is the champion", name=isolated(room.winner.name)))
    counts_wins = room.first_to > 1 and not room.by_place
    return Billing(series=series, match_point=_match_point(names, scores, room.first_to) if counts_wins else "")


def _series(names: list[str], scores: tuple[int, ...], first_to: int) -> str:
    if len(names) == 2:
        standing = f"{names[0]} {scores[0]}–{scores[1]} {names[1]}"
    else:
        standing = ", ".join(f"{name} {score}" for name, score in zip(names, scores, strict=True))
    return figures.joined(standing, tr("first to {wins}", wins=first_to) if first_to else "")


def _match_point(names: list[str], wins: tuple[int, ...], first_to: int, *, is_final: bool = False) -> str:
    close = [name for name, won in zip(names, wins, strict=True) if won == first_to - 1]
    if len(close) != 1:
        return tr("Deciding match") if len(close) == len(names) else tr("Match point") if close else ""
    if is_final:
        return tr("Championship point for {name}", name=close[0])
    return tr("Match point for {name}", name=close[0])
