"""What needs no opponent: solo, the guide and the settings."""

from statistics import median

import pytest
from playwright.sync_api import expect

from deadheat_client.profile import Profile
from tests.rigs.browser import DESKTOP, wait_in_play
from tests.rigs.processes import ServerProcess, run_client, wait_until
from tests.rigs.site import HOSTILE

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser alone")]

KICK_PEAK = 0.4
"""No other drum is this loud."""


@pytest.fixture(scope="module")
def server():
    with ServerProcess() as server:
        yield server


def to_the_menu(tab):
    expect(tab.button("Find a match")).to_be_visible()
    tab.page.keyboard.press("Escape")
    expect(tab.button("Play online")).to_be_visible()


def test_solo_starts_from_the_guide_with_its_drums_on_the_beat_and_is_paused_and_ended(new_tab, server):
    tab = new_tab(server)
    tab.record_sounds()
    to_the_menu(tab.open(name="Ada"))
    tab.check("menu")
    tab.press("How to play")
    tab.press("Groove Grid")
    tab.check("guide")
    tab.press("Play solo")
    tab.check("solo-start")
    tab.ask("top.profile.update(audio_offset_ms=80)")
    tab.press("Start")
    wait_in_play(tab, 1300)
    zero_ms = tab.ask("(now := top.platform.now_ms()) - top.source.time(now)")
    tab.press("Pause")
    beat_ms = tab.ask("top.frame.view.beats(top.frame.step.state, 0, 9999)[0].length_ms")
    kicks_ms = [sound["at_ms"] - zero_ms for sound in tab.sounds() if sound["at_ms"] and sound["peak"] > KICK_PEAK]
    early_ms = [round(at_ms / beat_ms) * beat_ms - at_ms for at_ms in kicks_ms]
    assert median(early_ms) == pytest.approx(80, abs=10)
    tab.check("solo-paused")
    tab.press("End game")
    expect(tab.button("Play again")).to_be_visible()
    tab.check("solo-over")


def test_a_name_and_a_key_binding_are_set_by_keyboard_and_outlast_a_reload(new_tab, server):
    tab = new_tab(server, DESKTOP).open(name="Ada")
    page, keyboard = tab.page, tab.page.keyboard
    to_the_menu(tab)
    tab.press("Settings")
    tab.press("Playing as Ada")
    tab.app.get_by_label("Name", exact=True).fill("")
    tab.settle()
    keyboard.press("Enter")
    tab.wait_text("at least one visible character")
    tab.check("rename")
    keyboard.type(HOSTILE)
    keyboard.press("Enter")
    expect(tab.button(HOSTILE, exact=False)).to_be_visible()
    tab.settle()
    tab.app.get_by_role("slider", name="Volume").press("ArrowLeft")
    tab.app.get_by_role("switch", name="Reduced flashing").click()
    tab.check("settings")
    tab.press("Calibrate by tapping")
    tab.press("Tap along")
    tab.check("calibration")
    wait_until(lambda: keyboard.press("Space") or tab.ask("len(top.tapping)"), "a tap to count")
    keyboard.press("Escape")
    tab.press("Key bindings")
    tab.press("Pendulum Hit")
    tab.press("Space", exact=False)
    tab.wait_text("Press a key for")
    keyboard.press("j")
    tab.check("bindings")

    page.reload()
    tab.wait_started()
    tab.wait_text(HOSTILE)
    assert page.locator(".app img, .app script").count() == 0
    kept = tab.ask("top.profile.preferences")
    assert (kept["name"], kept["volume"], kept["reduced_flashing"]) == (HOSTILE, 65, True)
    tab.press("Pendulum Hit", exact=False)
    tab.settle()
    keyboard.press("Enter")
    wait_in_play(tab)
    keyboard.press("Space")
    assert tab.ask("top.solo.timeline.move_count") == 0
    keyboard.press("j")
    assert tab.ask("top.solo.timeline.move_count") == 1


def test_a_saved_key_still_leads_to_its_player(new_tab, server, tmp_path):
    tab = new_tab(server).open(name="Ada")
    tab.press("I have played here before")
    expect(tab.app.get_by_role("dialog")).to_be_visible()
    tab.settle()
    window, chosen = Profile(), tmp_path / "key.pem"
    assert run_client("account", server.url).returncode == 0
    chosen.write_text("a shopping list")
    tab.app.get_by_label("I saved a key file from this page").set_input_files(chosen)
    tab.wait_text("not a Dead Heat key")
    # As Notepad would save it.
    chosen.write_text((window.folder / "key.pem").read_text(), "utf-16", newline="\r\n")
    tab.app.get_by_label("I saved a key file from this page").set_input_files(chosen)
    tab.press("Use it")
    wait_until(lambda: window.player_id in [p["id"] for p in server.get("/api/server")["players"]], "the key's player")
    assert tab.faults == []
