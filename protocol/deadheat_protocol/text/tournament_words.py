"""The words for a tournament that its page, the screens and the terminal share. `titles` are the games', by id."""

from collections.abc import Mapping

from deadheat_protocol.features.tournaments import Fixture, Tournament

FINAL_NOTE = "The final gives the top places, and points the rest."

_KNOCKOUT_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")


def summary(tournament: Tournament, titles: Mapping[str, str]) -> str:
    games = ", ".join(titles.get(game, game) for game in dict.fromkeys(tournament.games))
    if tournament.format == "heats":
        return f"Heats · {games}"
    return f"Knockout · {games}" + (f" · first to {tournament.first_to}" if tournament.first_to > 1 else "")


def progress(tournament: Tournament) -> str:
    if tournament.state != "running":
        return {"open": "Open for entries", "finished": "Finished", "cancelled": "Cancelled"}[tournament.state]
    if tournament.paused:
        return "Paused"
    return round_name(tournament, tournament.round) if tournament.round else "About to start"


def round_name(tournament: Tournament, number: int) -> str:
    later = tournament.rounds - number
    if tournament.format == "heats":
        return f"Round {number} of {tournament.rounds - 1}" if later else "Final"
    return _KNOCKOUT_ROUNDS[later] if 0 <= later < len(_KNOCKOUT_ROUNDS) else f"Round of {2 ** (later + 1)}"


def fixture_name(tournament: Tournament, fixture: Fixture) -> str:
    if fixture.kind == "heat":
        heats = [heat for heat in tournament.fixtures if heat.round == fixture.round]
        return f"Round {fixture.round}" + (f", heat {heats.index(fixture) + 1}" if len(heats) > 1 else "")
    return "Third place" if fixture.kind == "third" else round_name(tournament, fixture.round).removesuffix("s")


def fixture_note(tournament: Tournament, fixture: Fixture, titles: Mapping[str, str]) -> str:
    """A note on a fixture: how it was settled if not by play, and otherwise its game, if it has just one."""
    if fixture.state == "awarded":
        return "awarded" if fixture.matches else "walkover"
    if fixture.state == "waiting" and tournament.over:
        return "not played"
    several = tournament.format == "knockout" and tournament.first_to > 1 and len(set(tournament.games)) > 1
    return "" if several and fixture.state != "live" else titles.get(fixture.game, fixture.game)


def fixture_lines(fixture: Fixture) -> list[tuple[str | None, int, int | None]]:
    """Each player of a fixture with their score and place. A heat is in order of place, and a tie as in the bracket."""
    lines = list(zip(fixture.players, fixture.scores, fixture.places, strict=False))
    return lines if len(lines) == 2 and fixture.kind != "heat" else sorted(lines, key=lambda line: line[2] or 99)
