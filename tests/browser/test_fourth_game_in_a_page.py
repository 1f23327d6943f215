"""A game is a rules module, a bot and a view. Given those, it plays in a browser."""

import os
import sys

import pytest

from deadheat_client.presentation import theme
from tests.rigs.browser import finish_match, wait_in_play
from tests.rigs.bundle import ROOT, USERS_ENVIRONMENT, copy_of_source
from tests.rigs.processes import ServerProcess, run, start_client, wait_until

pytestmark = pytest.mark.linux

RULES = "deadheat_protocol.games.snap"
LISTINGS = {
    "protocol/deadheat_protocol/catalog.py": f"from {RULES} import Snap\nCATALOG = {{**CATALOG, 'snap': Snap()}}",
    "protocol/deadheat_protocol/bots/__init__.py": f"from {RULES} import SnapBot\nBOTS['snap'] = lambda _: SnapBot(99)",
    "client/deadheat_client/presentation/views/__init__.py": "from .snap import SnapView\nVIEWS['snap'] = SnapView()",
}

MIDDLE_PIXEL = """canvas => {
    const pixel = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1);
    return [...pixel.data.slice(0, 3)];
}"""


def with_snap(source):
    """The environment in which the commands are those of a copy of Dead Heat with Snap added, in Python alone."""
    rules, view = ((ROOT / "tests" / "rigs" / name).read_text("utf-8") for name in ("snap.py", "snap_view.py"))
    (source / "protocol/deadheat_protocol/games/snap.py").write_text(
        rules.replace("protocol import", "protocol.rules import").replace(
            ", between", "\nfrom deadheat_protocol.randomness import between"
        )
    )
    (source / "client/deadheat_client/presentation/views/snap.py").write_text(view.replace("tests.rigs.snap", RULES))
    for path, lines in LISTINGS.items():
        with (source / path).open("a") as listing:
            listing.write(lines)
    built = run(sys.executable, source / "scripts" / "bundle", env=USERS_ENVIRONMENT)
    assert built.returncode == 0, built.stderr
    return {"PYTHONPATH": os.pathsep.join(str(source / part) for part in ("protocol", "server", "client"))}


def test_a_fourth_game_is_queued_drawn_and_played_by_touch_with_no_javascript_added(new_tab, tmp_path):
    environment = with_snap(copy_of_source(tmp_path))
    with (
        ServerProcess("--match-seconds", 6, env=environment) as server,
        start_client("bot", server.url, "--game", "snap", env=environment),
    ):
        tab = new_tab(server).open("/play?game=snap", name="Ada")
        tab.press("Accept")
        canvas = tab.app.locator(".playfield canvas")
        # The countdown has the lamp's colour and place.
        wait_in_play(tab)
        wait_until(lambda: tuple(canvas.evaluate(MIDDLE_PIXEL)) == theme.ORANGE, "the lamp")
        tab.page.touchscreen.tap(195, 420)
        result = finish_match(tab, server)
    assert result["game"] == "snap"
    assert {player["name"]: player["moves"] + player["voided"] for player in result["players"]}["Ada"] == 1
    assert tab.faults == []
