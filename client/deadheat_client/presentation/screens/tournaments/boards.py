"""A tournament as its table, its bracket and its podium. `you` is a player's id, or None for a spectator."""

from deadheat_client.presentation.boards.bracket import Bracket, Round, Side, Tie
from deadheat_client.presentation.boards.podium import Podium
from deadheat_client.presentation.boards.table import BoardRow, BoardTable
from deadheat_protocol.features.tournament_shape import final_size
from deadheat_protocol.features.tournaments import Fixture, Standing, Tournament
from deadheat_protocol.language import tr, trn
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import Name, listed
from deadheat_protocol.text.tournament_words import attendance, entered, podium, points_heading, round_name

Board = BoardTable | Bracket | Podium


def boards_of(tournament: Tournament, you: str | None) -> list[Board]:
    """A tournament's boards. The one that matters most just now comes first."""
    table = _table(tournament, you)
    boards: list[Board] = [table]
    if tournament.format == "knockout" and tournament.fixtures:
        boards.insert(0, _bracket(tournament, you))
    if tournament.state == "finished":
        boards.insert(0, _podium(tournament, table))
    return boards


def names_of(tournament: Tournament) -> dict[str, Name]:
    return {name.id: name for name in listed(tournament.standings)}


def this_round(tournament: Tournament) -> list[Fixture]:
    return [fixture for fixture in tournament.fixtures if fixture.round == tournament.round]


def between_rounds(tournament: Tournament) -> bool:
    return all(fixture.state not in ("waiting", "live") for fixture in this_round(tournament))


def finalists(tournament: Tournament) -> list[str | None]:
    """Who plays the final of heats, or would if it began now."""
    if tournament.format != "heats" or tournament.state != "running" or not tournament.matches:
        return []
    if tournament.round == tournament.rounds:
        return [*tournament.fixtures[-1].players]
    present: list[str | None] = [standing.id for standing in tournament.standings if standing.attendance == "here"]
    return present[: final_size(len(present))]


def _table(tournament: Tournament, you: str | None) -> BoardTable:
    names, standings, leading = names_of(tournament), tournament.standings, finalists(tournament)
    notes = {
        player: f"+{score}" if heat.kind == "heat" else tr("finalist")
        for heat in this_round(tournament)
        if tournament.format == "heats" and heat.state == "played"
        for player, score in zip(heat.players, heat.scores, strict=False)
    }
    ranked = bool(tournament.matches) or tournament.state == "finished"

    def row(standing: Standing) -> BoardRow:
        here = standing.attendance == "here"
        return BoardRow(
            standing.place if ranked else None,
            names[standing.id],
            str(standing.points) if ranked else "",
            notes.get(standing.id, "") if here else attendance(standing),
            you=standing.id == you,
            lit=standing.id in leading,
            faded=not here,
        )

    through = trn("the top {count} plays the final", "the top {count} play the final", len(leading)) if leading else ""
    heading = figures.joined(tr("Table") if ranked else entered(tournament), through)
    return BoardTable(
        heading, points_heading(tournament) if ranked else "", [*map(row, standings)], tr("Nobody has entered yet.")
    )


def _podium(tournament: Tournament, table: BoardTable) -> Podium:
    def note(row: BoardRow) -> str:
        if tournament.format == "knockout":
            return figures.wins(int(row.figure))
        scores = {p: s for f in this_round(tournament) if f.matches for p, s in zip(f.players, f.scores, strict=False)}
        return (
            tr("{score} in the final", score=scores[row.name.id])
            if row.name.id in scores
            else figures.points(int(row.figure))
        )

    return Podium(tr("Podium"), [row._replace(note=note(row)) for row in table.rows[: len(podium(tournament))]])


def _bracket(tournament: Tournament, you: str | None) -> Bracket:
    names = names_of(tournament)

    def tie(fixture: Fixture) -> Tie:
        scored, bye = bool(fixture.matches) or fixture.state == "live", fixture.state == "bye"
        sides = [
            Side(
                names.get(player or ""),
                str(wins) if scored else tr("w/o") if fixture.state == "awarded" and place == 1 else "",
                won=place == 1 and not bye,
                lost=place == 2,
                you=player is not None and player == you,
            )
            for player, wins, place in zip(fixture.players, fixture.scores, fixture.places, strict=False)
        ]
        return Tie(sides, fixture.state == "live", bye)

    ties: dict[int, list[Tie]] = {}
    third = None
    for fixture in tournament.fixtures:
        if fixture.kind == "third":
            third = Round(tr("Third place"), [tie(fixture)])
        else:
            ties.setdefault(fixture.round, []).append(tie(fixture))
    rounds = [Round(round_name(tournament, number), each) for number, each in ties.items()]
    return Bracket(tr("Bracket"), rounds, third, tournament.round + between_rounds(tournament) - 1)
