"""A tournament's screens and its TV at their fullest, in the window's own loop on a simulated server."""

import pytest

from deadheat_client.presentation.screens.tournaments.listing import TournamentsPart
from deadheat_client.presentation.screens.watching.director import PAGE_MS
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from tests.presentation.test_tv import Routes, two_bots
from tests.rigs.models import ADDRESS
from tests.rigs.tournaments import Hall
from tests.rigs.visitor import Visitor

TITLE = "The Wednesday Winter Warmer, second year"
LONG_NAMES = "Wolfgang Amadeus Moz", "WWWWWWWWWWWWWWWWWWWW", "Sam", "Sam"


@pytest.mark.parametrize(("kind", "entrants"), [("heats", 64), ("knockout", 64), ("knockout", 13)])
def test_every_name_is_on_tv_and_nothing_overlaps(desk, monkeypatch, kind, entrants):
    hall = Hall(match_seconds=2, lan=True)
    visitor = Visitor(desk, monkeypatch, hall)
    hall.create(kind, title=TITLE, rounds=2, first_to=1, pause_s=5)
    hall.enter(*LONG_NAMES)
    hall.organise("add_bots", "hard", entrants - len(LONG_NAMES))
    visitor.platform.answers[f"/api/tournaments/{hall.code}"] = lambda _: hall.view
    hall.organise("start")
    hall.playing()
    hall.organise("pause")
    hall.until(lambda: hall.view.matches and not hall.view.live, step_ms=250)
    visitor.catch_up()

    visitor.lobby.part(TournamentsPart).open(hall.code)
    visitor.run(500)
    assert desk.says("Paused")
    visitor.check(f"{kind}-{entrants}")

    tv = desk.open(SpectateModel(desk.app, ADDRESS, tv=True, tournament=hall.code))
    visitor.run(500)
    shown = set()
    for page in range(tv.intermission.pages):
        hall.run(PAGE_MS)
        visitor.catch_up()
        visitor.check(f"{kind}-{entrants}-tv-{page}")
        shown |= {string for string, _ in desk.look()}
    assert {standing.name for standing in hall.view.standings if standing.bot and standing.alive} <= shown


def test_the_photo_finish_on_tv_has_no_pings(desk, monkeypatch):
    hall = Hall(match_seconds=6)
    visitor = Visitor(desk, monkeypatch, hall)
    visitor.platform.answers = Routes(hall)
    two_bots(hall)
    tv = desk.open(SpectateModel(desk.app, ADDRESS, tv=True))
    hall.until(lambda: visitor.catch_up() or tv.director.scene == "photo", step_ms=500)
    visitor.check("tv-photo")
    assert (desk.says("arrived after"), desk.says("round trip")) == (True, False)
