"""Scheduling a tournament, the season and trophies, in the window's own loop on a simulated server."""

from datetime import UTC, datetime

from deadheat_protocol.features.seasons import PodiumPlace, Season, SeasonLine, SeasonPlace, Trophies
from deadheat_protocol.wire.api import Matches, PlayerPage
from deadheat_server.records import Moderation
from tests.rigs.tournaments import Hall
from tests.rigs.visitor import Visitor

TITLE = "The Wednesday Winter Warmer, second year"


def test_the_clubs_screens_fit(desk, monkeypatch):
    hall = Hall(lan=True)
    hall.host.set_clock(datetime.now(UTC).isoformat())
    visitor = Visitor(desk, monkeypatch, hall)
    hall.host.lobby.moderate(Moderation(moderators=frozenset([visitor.visit.your_id])), 0)
    visitor.click("tournaments", "new", "scheduled")
    visitor.check("club-form")
    desk.app.top.create(TITLE)
    visitor.check("club-scheduled")
    assert desk.says("among those who are here then")
    desk.app.top.back()
    hall.run(30_000)
    visitor.check("club-lobby")
    assert desk.says("Official")

    lines = tuple(
        SeasonLine(n, f"p{n}", "W" * 20 if n == 2 else "Sam", False, 900 - n, 200, 400, 300 - n) for n in range(1, 9)
    )
    podiums = (PodiumPlace("KRMX", TITLE, 1, official=True),) * 5
    visitor.platform.answers |= {
        "/api/seasons": Season("2026-09", 30, lines, over=True),
        "/api/matches": Matches(0, ()),
        "/api/players/p1": PlayerPage("p1", "Sam", False, "breakpoint", None, None, (), None),
        "/api/players/p1/trophies": Trophies(5, podiums, 3, (SeasonPlace("2026-09", 1, 899, over=True),)),
    }
    visitor.click("season")
    visitor.check("club-season")
    visitor.click("player p1")
    visitor.check("club-profile")
    assert desk.says("5 podiums")
