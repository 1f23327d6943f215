"""What must hold of a finished tournament. The table is worked out afresh, with none of the server's code."""

from collections import Counter
from collections.abc import Collection, Mapping
from fractions import Fraction
from math import floor

from deadheat_protocol.features.tournaments import Fixture, Plan, Tournament
from deadheat_protocol.match.results import Result

Merits = dict[str, tuple[int, ...]]


def require(condition: object, fault: str) -> None:
    if not condition:
        raise AssertionError(fault)


def check_fixtures(tournament: Tournament, steady: Collection[str]) -> None:
    """`steady` are those who entered before the start, and to whom nothing happened."""
    require(all(f.state not in ("waiting", "live") for f in tournament.fixtures), "a fixture was never settled")
    for number in range(1, tournament.rounds + 1):
        fixtures = [fixture for fixture in tournament.fixtures if fixture.round == number]
        drawn = [player for fixture in fixtures for player in fixture.players if player]
        require(len(drawn) == len(set(drawn)), f"someone is drawn twice in round {number}")
        if tournament.format == "heats" and number < tournament.rounds:
            sizes = [len(fixture.players) for fixture in fixtures] or [0]
            require(max(sizes) - min(sizes) <= 1 and max(sizes) <= 8, f"round {number} has heats of {sizes}")
            require(set(steady) <= set(drawn), f"someone who was there sat out round {number}")
    for fixture in tournament.fixtures:
        if fixture.state == "awarded" and not fixture.matches:
            require(len(set(steady) & set(fixture.players)) < 2, "two who were there never got their match")


def check_table(tournament: Tournament, plan: Plan, results: Mapping[str, Result]) -> None:
    """Results give everything, except who had a walkover and whom the organiser removed."""
    work_out = _heats if plan.format == "heats" else _knockout
    points, merits = work_out(tournament, plan, results)
    played = {player.id for match in tournament.matches for player in results[match].players}
    ranked = {s.id: (s.attendance != "removed", s.id in played, *merits[s.id]) for s in tournament.standings}
    afresh = {p: (1 + sum(other > merit for other in ranked.values()), points[p]) for p, merit in ranked.items()}
    require({s.id: (s.place, s.points) for s in tournament.standings} == afresh, "the table differs from the results")
    places = [standing.place for standing in tournament.standings]
    require(places == sorted(places), "the table is out of order")


def check_absence(tournament: Tournament, results: Mapping[str, Result], put_out: Collection[str]) -> None:
    """`put_out` are those who were held or banned while it ran."""
    played = {player.id for match in tournament.matches for player in results[match].players}
    removed = {standing.id for standing in tournament.standings if standing.attendance == "removed"}
    require(all(s.id in removed for s in tournament.standings if s.id in put_out), "a barred player was left in")
    worst = max((s.place for s in tournament.standings if s.id in played - removed), default=0)
    for standing in tournament.standings:
        if standing.id not in played - removed:
            require(standing.place > worst, "someone who was removed or never played is above someone who played")


def _heats(tournament: Tournament, plan: Plan, results: Mapping[str, Result]) -> tuple[Counter[str], Merits]:
    points: Counter[str] = Counter()
    final: dict[str, int] = {}
    for fixture in tournament.fixtures:
        places = {p.id: p.place or 0 for match in fixture.matches for p in results[match].players}
        require(len(fixture.matches) <= 1, "a heat counts twice")
        if fixture.state == "awarded":
            places = dict.fromkeys(_winners(fixture), 1)
        if fixture.kind == "final":
            final = places
            continue
        for player, place in places.items():
            others = [theirs for other, theirs in places.items() if other != player]
            beaten = sum(1 if place < theirs else Fraction(1, 2) if place == theirs else 0 for theirs in others)
            points[player] += floor(100 * Fraction(beaten) / len(others) + Fraction(1, 2)) if others else 100
    return points, {s.id: (-final.get(s.id, 99), points[s.id]) for s in tournament.standings}


def _knockout(tournament: Tournament, plan: Plan, results: Mapping[str, Result]) -> tuple[Counter[str], Merits]:
    wins: Counter[str] = Counter()
    merits: Merits = {}
    through = {standing.id for standing in tournament.standings}
    for number in range(1, tournament.rounds + 1):
        ties = [tie for tie in tournament.fixtures if tie.round == number]
        drawn = {player for tie in ties if tie.kind != "third" for player in tie.players if player}
        require(drawn == through, f"round {number} is not the winners of the one before")
        for tie in ties:
            firsts = [[p.id for p in results[match].players if p.place == 1] for match in tie.matches]
            won = Counter(first[0] for first in firsts if len(first) == 1)
            wins += won
            winners = [p for p in won if won[p] >= plan.first_to] if tie.state == "played" else _winners(tie)
            require(len(winners) == 1 or (tie.state == "awarded" and not winners), "a tie has no single winner")
            if tie.kind == "third":
                merits |= dict.fromkeys(winners, (number - 1, 1))
                continue
            for player in filter(None, tie.players):
                merits[player] = (number + (player in winners), 0)
            through -= set(tie.players) - set(winners)
    return wins, merits


def _winners(fixture: Fixture) -> list[str]:
    return [player for player, place in zip(fixture.players, fixture.places, strict=True) if player and place == 1]
