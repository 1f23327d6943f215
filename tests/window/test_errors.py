"""What goes wrong gives one clear line, and leaves the window usable."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pygame
import pytest

from deadheat_client.profile import Profile
from deadheat_client.window.display import Display, DisplayError
from tests.rigs.processes import SERVER, ServerProcess, refusing_port, run, run_client
from tests.rigs.window import SMALL, Window

pytestmark = pytest.mark.linux


@contextmanager
def newer_server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"protocol": 99}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port
        server.shutdown()


def dial(window, address):
    window.wait_screen("JoinScreen")
    window.press("ctrl+a")
    window.type(address)
    window.press("Return")


def test_bad_addresses_are_explained_and_a_good_one_still_works():
    with (
        refusing_port() as refusing,
        socket.create_server(("127.0.0.1", 0)) as silent,
        newer_server() as newer,
        ServerProcess() as server,
        Window(size=SMALL) as window,
    ):
        window.click("Join a server")
        dial(window, "300.1.1")
        window.wait_text("an IPv4 address is four numbers")
        dial(window, f"127.0.0.1:{refusing}")
        window.wait_text("refused the connection")
        dial(window, f"127.0.0.1:{newer}")
        window.wait_text("protocol version 99")
        dial(window, f"127.0.0.1:{silent.getsockname()[1]}")
        window.wait_text("Connecting to 127.0.0.1")
        window.click("Cancel")
        window.wait_screen("JoinScreen")

        window.ask(f"pygame.scrap.put_text({f' listening on {server.url}' + chr(10)!r})")
        window.click("Paste")
        window.click("address", across=0.97)
        window.click("room_code")
        window.wait(lambda look: look["focus"] == "room_code", "the field")
        window.type("kkkk")
        window.press("Return")
        window.wait_text("no room with that code")
        window.press("Escape")
        window.wait_control(f"recent 127.0.0.1:{server.port}")


def test_a_second_window_takes_over_and_a_ban_ends_that_one_too():
    with ServerProcess() as server, Window("join", server.url, size=SMALL) as older:
        older.wait_control("find_match")
        with Window("join", server.url, size=SMALL) as newer:
            newer.wait_control("find_match")
            older.wait_text("logged in from another window")
            assert run(*SERVER, "admin", "ban", Profile().identity().id).returncode == 0
            newer.wait_text("You are banned")
        older.click("OK")
        older.press("Return")
        older.wait_text("You are banned")
        older.press("Escape")
        older.wait_screen("JoinScreen")
        older.press("Escape")
        assert older.wait_screen("MenuScreen")["screens"] == ["MenuScreen"]


def test_a_damaged_profile_is_reported_over_the_menu(tmp_path):
    (tmp_path / "profile.json").write_text("{ not json")
    with Window("--profile", tmp_path, size=SMALL) as window:
        assert window.wait_text("Your profile")["screens"] == ["MenuScreen", "NoticeScreen"]
        window.press("Return")
        window.wait_screen("MenuScreen")


@pytest.mark.parametrize("environment", [{}, {"SDL_VIDEODRIVER": "no-such-driver"}])
def test_with_no_display_it_says_so_in_one_line(environment):
    ended = run_client(env={"DISPLAY": None, "WAYLAND_DISPLAY": None, "SDL_VIDEODRIVER": None} | environment)
    assert ended.returncode == 1
    (line,) = ended.stderr.splitlines()
    assert "no display" in line


def test_a_window_that_the_system_refuses_is_a_plain_error(monkeypatch):
    def refuse(*_, **__):
        raise pygame.error("Couldn't create window")

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pygame, "Window", refuse)
    with pytest.raises(DisplayError, match=r"no display.*Couldn't create window"):
        Display()
    pygame.display.quit()
