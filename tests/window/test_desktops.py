"""The real window among other keyboards, clipboards and sound servers."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pygame
import pytest

from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.presentation.screens.menu import MenuModel
from deadheat_client.profile import Profile
from tests.rigs.processes import Process, wait_until
from tests.rigs.release import STORED
from tests.rigs.window import SMALL, Window, desktop

# X's numbers for keys, which do not depend on the layout.
CONTROL, V, P, M, KEYPAD_RIGHT = "37", "55", "33", "58", "85"


@contextmanager
def on_clipboard(window, data):
    with Process(
        "xclip", "-quiet", "-selection", "clipboard", env=desktop(window.display), stdin=subprocess.PIPE
    ) as xclip:
        xclip.process.stdin.write(data)
        xclip.process.stdin.close()
        xclip.wait_for("Waiting")
        yield


@pytest.mark.linux
def test_latin_1_on_the_clipboard_is_pasted():
    with Window(size=SMALL) as window, on_clipboard(window, "Zoë".encode("latin-1")):
        window.click("rename")
        window.wait_screen("RenameScreen")
        window.press("ctrl+v", "Return")
        window.wait_text("Playing as Zoë")


@pytest.mark.linux
def test_shortcuts_work_on_a_russian_layout():
    with Window("solo", "pendulum", size=SMALL) as window, on_clipboard(window, b"Ada"):
        subprocess.run(["setxkbmap", "ru"], env=os.environ | desktop(window.display), check=True)
        window.click("start")
        wait_until(lambda: window.ask("app.top.in_play"), "play")
        window.press(M, P)
        window.wait_text("Paused")
        assert Profile().preferences.muted
        window.click("Leave")
        window.click("rename")
        window.wait_screen("RenameScreen")
        window.xdotool("keydown", CONTROL, "key", V, "keyup", CONTROL)
        window.wait(lambda look: any("Ada" in text for text in look["texts"]), "the paste")
        window.press(V, "Return")
        assert "Playing as Adaм" in window.wait_screen("MenuScreen")["texts"]


@pytest.mark.linux
def test_the_keypads_arrows_move_the_focus_with_num_lock_off():
    with Window(size=SMALL) as window:
        window.wait_control("Play a bot")
        window.press(KEYPAD_RIGHT)
        window.wait(lambda look: look["focus"] == "join", "the focus to move")


def test_a_replay_dropped_on_the_window_opens_and_another_file_says_what_it_is(desk):
    desk.open(MenuModel(desk.app))
    desk.post(pygame.DROPFILE, file=str(STORED / "routes.json"))
    desk.wait_text("not a Dead Heat replay")
    desk.post(pygame.DROPFILE, file=str(next((STORED / "replays").iterdir())))
    desk.wait(lambda: isinstance(desk.top, ViewerModel), "the viewer")


def test_a_dropped_key_is_used_once_that_is_agreed_and_the_old_one_is_kept(desk, tmp_path):
    old_pem, other = (desk.profile.folder / "key.pem").read_bytes(), Profile(tmp_path / "other")
    (tmp_path / "not a key.pem").write_text("hello")
    desk.open(MenuModel(desk.app))
    desk.post(pygame.DROPFILE, file=str(tmp_path / "not a key.pem"))
    desk.click("Use it")
    assert desk.says("is not a Dead Heat key")
    desk.post(pygame.DROPFILE, file=str(other.folder / "key.pem"))
    assert Profile().player_id != other.player_id
    desk.click("Use it")
    assert desk.profile.player_id == Profile().player_id == other.player_id
    assert (desk.profile.folder / "key.pem.replaced-1").read_bytes() == old_pem


@pytest.mark.linux
def test_sound_comes_when_the_sound_server_starts_late_and_again_when_it_restarts(tmp_path):
    if not shutil.which("pulseaudio"):
        pytest.skip("needs PulseAudio: apt-get install pulseaudio")
    socket = tmp_path / "socket"
    environment = {"PULSE_SERVER": f"unix:{socket}", "SDL_AUDIODRIVER": "pulseaudio", "XDG_RUNTIME_DIR": tmp_path}
    modules = "-L", "module-null-sink", "-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"
    with Window(size=SMALL, env=environment) as window:
        for _ in range(2):
            wait_until(lambda: not window.ask("app.sound.available"), "silence")
            with Process("pulseaudio", "-n", "--use-pid-file=no", "--exit-idle-time=-1", *modules, env=environment):
                streams = ["pactl", "--server", environment["PULSE_SERVER"], "list", "short", "sink-inputs"]
                wait_until(
                    lambda streams=streams: subprocess.run(streams, capture_output=True, check=False).stdout, "a stream"
                )
                wait_until(lambda: window.ask("app.sound.available"), "sound")
