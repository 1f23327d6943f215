"""The menus, in the real window."""

import signal

import pygame
import pytest

from deadheat_client.presentation.views import VIEWS
from deadheat_client.profile import Profile
from tests.rigs.processes import children_of
from tests.rigs.window import SMALL, Window

pytestmark = pytest.mark.linux


def test_two_clicks_start_a_match_against_a_bot_which_needs_no_other_process():
    with Window(size=SMALL) as window:
        assert not {"urllib3", "websockets", "zeroconf"} & set(window.ask("[*__import__('sys').modules]"))
        window.click("Play a bot")
        window.click("play breakpoint")
        window.wait_screen("BotMatchScreen")
        window.wait_text("Easy Bot")
        assert children_of(window.process.process.pid) == []
        window.close()
        window.wait_text("You are in a match")
        window.click("Quit")
        assert window.process.wait() == 0
        assert window.process.stderr == ""


def test_the_keyboard_opens_every_menu_and_escape_or_the_mouse_comes_back():
    opens = {
        "Play a bot": "ChooseBotScreen",
        "Join a server": "JoinScreen",
        "rename": "RenameScreen",
        "guide": "GuideScreen",
        "Replays": "ReplaysScreen",
        "Settings": "SettingsScreen",
    }
    with Window(size=SMALL) as window:
        for control, screen in opens.items():
            window.tab_to(control)
            window.press("Return")
            window.wait_screen(screen)
            window.press("Escape")
            window.wait_screen("MenuScreen")
            window.click(control)
            window.click("Cancel" if screen == "RenameScreen" else "Back")
            window.wait_screen("MenuScreen")
        window.process.signal(signal.SIGTERM)
        assert window.process.wait() == 0


def test_settings_persist_and_a_taken_key_is_swapped():
    first, second, *_ = VIEWS["groove"].keys
    with Window(size=SMALL) as window:
        window.click("Settings")
        window.wait_screen("SettingsScreen")
        window.click("rename")
        window.wait_screen("RenameScreen")
        window.press("BackSpace", "Return")
        window.wait_text("at least one visible character")
        window.type("ada 99")
        window.press("Return")
        window.click("Reduced flashing")
        window.click("frame_cap", across=0.95)
        window.tab_to("Volume")
        window.press("Left", "Left", "Down", "Return", "Down", "Right")
        window.click("Key bindings")
        window.click("game", across=0.9)
        for key in ("2", "j"):
            window.click(first.name)
            window.wait_text("Press a key")
            window.press(key)
            window.wait_screen("BindingsScreen")
        window.wait(lambda look: "J" in look["texts"], "the new key")
    saved = Profile().preferences
    assert (saved.name, saved.volume, saved.muted, saved.audio_offset_ms) == ("ada 99", 60, True, 5)
    assert (saved.frame_cap, saved.reduced_flashing) == (240, True)
    assert saved.bindings == {first.name: pygame.KSCAN_J, second.name: first.scancode}


def test_the_picture_and_the_clicks_follow_a_resize():
    with Window(size=(1600, 1000)) as window:
        wide = window.wait_control("Settings")["controls"]["Settings"]
        window.resize((800, 600))
        window.wait(lambda look: look["controls"]["Settings"][2] < wide[2] * 0.6, "smaller controls")
        window.click("Settings")
        window.wait_screen("SettingsScreen")
