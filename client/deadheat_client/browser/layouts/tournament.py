"""One tournament."""

from collections.abc import Sequence

from deadheat_client.browser.elements import Child, Element, html
from deadheat_client.browser.layout import layout, link_to
from deadheat_client.browser.layouts.menu import player_buttons
from deadheat_client.browser.widgets import (
    absence,
    accent,
    actions,
    button,
    choice,
    headline,
    muted,
    name,
    page,
    panel,
    picture,
    stack,
    symbol,
    text,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.bracket import Bracket, Round, Tie
from deadheat_client.presentation.boards.podium import Podium
from deadheat_client.presentation.boards.table import MEDALS, Table, TableRow
from deadheat_client.presentation.models.tournaments.tournament import TournamentModel
from deadheat_client.presentation.qr import draw_qr
from deadheat_protocol.text.wording import ordinal


@link_to.register
def tournament_link(model: TournamentModel) -> str:
    return f"/tournaments/{model.code}"


@layout.register
def tournament(model: TournamentModel, now_ms: float) -> Element:
    if model.tournament is None:
        return page(model.title, model.back, absence(model.lookup), colour=theme.GOLD)
    words, detail, colour = model.outlook(now_ms)
    outlook = panel(html("h2", html("bdi", words), aria_live="polite"), bool(detail) and text(detail), colour=colour)
    board = model.board
    shown = (
        _table(board) if isinstance(board, Table) else _podium(board) if isinstance(board, Podium) else _bracket(board)
    )
    tabs = choice("Show", model.tabs, model.chosen, model.choose) if len(model.tabs) > 1 else html("h2", board.heading)
    buttons = [
        *(
            each and button(*each, colour=theme.GREEN, primary=each.label != "Pause")
            for each in (model.entry, model.control)
        ),
        *(each and button(*each) for each in (model.organise, model.watch or model.guide)),
        model.results_url and html("a.control.results", model.results_label, href=model.results_url),
    ]
    sharing = stack(_sharing(model), player_buttons(model))
    body = html(".tournament" + ".open" * (model.tournament.state == "open"), outlook, stack(tabs, shown), sharing)
    return page(model.title, model.back, body, actions(buttons), note=model.note, colour=theme.GOLD)


def _sharing(model: TournamentModel) -> Element:
    url = model.link.url
    code = url is not None and picture("A QR code of the link", lambda stage, box: draw_qr(stage, box, url), (200, 200))
    words = stack(muted("Code"), headline(model.code, theme.GOLD), button(*model.link.copy), centred=True)
    return html(".box.sharing", code, words)


def _table(table: Table) -> Element:
    if not table.rows:
        return muted(table.empty)
    return html("ol.standings", map(_standing, table.rows), aria_label=f"{table.heading} {table.figures}")


def _standing(each: TableRow) -> Element:
    place = each.place is not None and _tinted("b.place", str(each.place), MEDALS.get(each.place, theme.MUTED))
    cells = place, _tinted("span.player", name(each.name), each.ink), html("small", each.note), html("b", each.figure)
    marked = ".marked" * (each.you or each.lit)
    return html(f"li.box{marked}", cells, style=accent(theme.GREEN if each.you else theme.GOLD))


def _podium(podium: Podium) -> Element:
    def step(each: TableRow) -> Element:
        place = each.place or 3
        block = html(".box.lit", html("b.tinted", ordinal(place)), muted(each.note))
        who = _tinted("b", html("bdi", str(each.name)), each.ink)
        return html(f"li.step-{place}", place == 1 and symbol(icons.CROWN), who, block, style=accent(MEDALS[place]))

    return html("ol.podium", map(step, podium.rows), aria_label=podium.heading)


def _bracket(bracket: Bracket) -> Element:
    """A phone has room for two rounds: the current one and the one before. The rest are beside them, or below."""
    first = max(0, min(bracket.current, len(bracket.rounds) - 1) - 1)
    tree = html(".bracket", map(_round, bracket.rounds[first:]), role="group", aria_label="Rounds", tabindex=0)
    below: Sequence[Round | None] = [bracket.third, *reversed(bracket.rounds[:first])]
    return stack(tree, html(".other-rounds.stack", (_round(each) for each in below if each)))


def _round(each: Round) -> Element:
    return html("div", html("h2", each.heading), html("ol", map(_tie, each.ties)))


def _tie(tie: Tie) -> Element:
    sides = (
        _tinted("p", [name(side.name), html("b", side.wins)], side.ink) if side.name else muted(tie.nobody)
        for side in tie.sides
    )
    return html("li", html(".box.tie" + ".lit" * tie.live + ".bye" * tie.bye, sides, style=accent(theme.MAGENTA)))


def _tinted(selector: str, child: Child, colour: theme.Colour) -> Element:
    return html(f"{selector}.tinted", child, style=accent(colour))
