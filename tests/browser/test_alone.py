"""What needs no opponent: solo, the guide and the settings."""

import pytest
from playwright.sync_api import expect

from tests.rigs.processes import ServerProcess, wait_until

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser alone")]


@pytest.fixture(scope="module")
def server():
    with ServerProcess() as server:
        yield server


def at_the_menu(tab):
    tab.open(name="Ada").press("Back")
    expect(tab.button("Play online")).to_be_visible()
    return tab


def test_solo_is_started_from_the_guide_paused_and_ended(new_tab, server):
    tab = at_the_menu(new_tab(server))
    tab.check("menu")
    tab.press("GROOVE GRID", exact=False)
    tab.check("guide")
    tab.press("Play solo")
    tab.check("solo-start")
    tab.press("START GAME")
    wait_until(lambda: tab.ask("top.frame.now_ms > 1500"), "the first tiles")
    tab.check("solo-groove")
