"""The buttons by which other screens lead to ghosts."""

from functools import partial

from deadheat_client import links
from deadheat_client.address import Address
from deadheat_client.presentation.screens.ghosts.asking import status_of
from deadheat_client.presentation.screens.ghosts.race import RaceModel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.visit import Visit, visit_to
from deadheat_client.presentation.ui.controls import Action, Card, Toggle
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Line, NameTag, Text, Widget, section
from deadheat_protocol.features.ghosts import AllowGhosts, FindGhost, SeeGhost, SendRun, ghost_seats
from deadheat_protocol.language import number, tr
from deadheat_protocol.match.results import Result
from deadheat_protocol.text.people import listed


def open_race(app: App, visit: Visit, match_id: str, seat: int, *, start: bool = False) -> None:
    app.push(RaceModel(app, visit, lambda asked: SeeGhost(asked, match_id, seat), start=start))


def race_action(model: Model, address: Address | None, result: Result) -> Action | None:
    """The button on a result or a replay. It offers the others' ghosts, or else the player's own."""
    seats = ghost_seats(result)
    seats = [seat for seat in seats if result.players[seat].id != model.profile.player_id] or seats
    if address is None or not seats:
        return None
    choose = model.opener(ChooseGhostModel, address, result, seats)
    go = choose if len(seats) > 1 else partial(_go_to_race, model, address, result.match, seats[0])
    return Action("race_ghost", tr("Race a ghost"), go)


def profile_actions(model: Model, address: Address, player_id: str, game: str) -> list[Action]:
    """The buttons on a profile. There are none unless the player is logged in to that server."""
    if (visit := visit_to(model.app, address)) is None:
        return []
    race = model.opener(RaceModel, visit, lambda asked: FindGhost(asked, (game,), player_id))
    if player_id == visit.your_id:
        return [Action("race_ghost", tr("Race your ghost"), race)]
    send = Action("send_run", tr("Send a run"), partial(visit.request, SendRun(player_id, game)))
    return [Action("race_ghost", tr("Race their ghost"), race), send]


def run_record(visit: Visit | None, player_id: str) -> str:
    """The player's record in the runs that they and this opponent have sent each other, if they have one."""
    for record in status_of(visit).records if visit else ():
        if record.opponent == player_id:
            return tr("{won} won · {drawn} drawn · {lost} lost", won=record.won, drawn=record.drawn, lost=record.lost)
    return ""


def run_record_section(app: App, address: Address, player_id: str) -> Widget | None:
    record = run_record(visit_to(app, address), player_id)
    return section(tr("Your record in runs sent to each other"), record) if record else None


def ghosts_toggle(visit: Visit) -> Toggle:
    label = tr("Let others race your ghosts")
    return Toggle("ghosts", label, status_of(visit).allowed, lambda on: visit.request(AllowGhosts(on)))


class ChooseGhostModel(Model):
    def __init__(self, app: App, address: Address, result: Result, seats: list[int]) -> None:
        super().__init__(app)
        self._address, self._result, self._seats = address, result, seats

    def layout(self, now_ms: float) -> Screen:
        result, names = self._result, listed(self._result.players)
        cards = (
            Card(
                "ghost",
                str(seat),
                partial(_go_to_race, self, self._address, result.match, seat),
                Line(NameTag(names[seat]), Text(number(result.players[seat].score), "bold")),
            )
            for seat in self._seats
        )
        return Page(tr("Race whose ghost?"), self.back, cards)


def _go_to_race(model: Model, address: Address, match_id: str, seat: int) -> None:
    """Open a ghost's screen, after joining its server if the player was only watching."""
    # The lobby's screens import this module.
    from deadheat_client.presentation.screens.arriving import go_to  # noqa: PLC0415

    if visit := visit_to(model.app, address):
        open_race(model.app, visit, match_id, seat)
    elif web := model.platform.web:
        web.leave(links.race(address, match_id, seat).removeprefix(address.http_url))
    else:
        go_to(model.app, address, links.Destination("race", match=match_id, seat=seat))
