"""Every scene of a final on TV fits the window."""

from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from tests.presentation.test_tv import Routes
from tests.rigs.models import ADDRESS
from tests.rigs.tournaments import Hall
from tests.rigs.visitor import Visitor


def test_each_scene_of_a_final_fits(desk, monkeypatch):
    hall = Hall(match_seconds=5).create("knockout", first_to=3, title="Friday Cup")
    hall.organise("add_bots", "hard", 2)
    visitor = Visitor(desk, monkeypatch, hall)
    visitor.platform.answers = Routes(hall)
    tv = desk.open(SpectateModel(desk.app, ADDRESS, tv=True))
    scenes = {
        "countdown": lambda: tv.frame and tv.frame.count,
        "match-point": lambda: tv.frame and tv.frame.now_ms > 2000 and tv.billing.match_point,
        "champion": lambda: tv.report and tv.billing.champion,
        "podium": lambda: tv.director.scene == "board",
    }
    visitor.check("tv-entries")
    hall.organise("start")
    for name, is_shown in scenes.items():
        hall.until(lambda is_shown=is_shown: visitor.catch_up() or is_shown(), limit_ms=200_000, step_ms=400)
        visitor.check(f"tv-{name}")
