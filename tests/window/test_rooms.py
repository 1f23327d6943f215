"""Rooms, in real windows against a real server."""

import pytest

from tests.rigs.processes import ServerProcess, wait_until
from tests.rigs.window import RESULT, SMALL, Window

pytestmark = pytest.mark.linux


def create_room(window):
    """The code, read off the screen."""
    window.click("Create a room")
    texts = window.wait_control("Options")["texts"]
    return next(text for text in texts if len(text) == 4 and text.isupper() and f"Room {text}" in texts)


def test_two_friends_meet_by_code_play_and_rematch_and_the_room_passes_on(tmp_path):
    with (
        ServerProcess("--match-seconds", 1) as server,
        Window("join", server.url, "--name", "Ada", size=SMALL) as owner,
        Window("join", server.url, "--name", "Grace", "--profile", tmp_path, size=SMALL) as guest,
    ):
        code = create_room(owner)
        guest.click("room_code")
        guest.wait(lambda look: look["focus"] == "room_code", "the field")
        guest.type(" ".join(code.lower()))
        guest.press("Return")
        assert "Options" not in guest.wait_control("ready")["controls"]
        owner.wait_text("Grace")
        owner.click("game")
        guest.wait_text("PENDULUM HIT")

        for window in (owner, guest):
            window.click("ready")
        for window in (owner, guest):
            window.wait_control("replay")
        first = guest.ask(RESULT)
        for window in (owner, guest):
            window.wait(lambda look: look["settled"], "the result to take presses")
            window.press("Return")
        for window in (owner, guest):
            wait_until(lambda window=window: window.ask(RESULT) not in (None, first), "the rematch's result")

        # Nobody tapped, so both matches were dead heats, which count for both.
        owner.click("Leave")
        owner.wait(lambda look: look["texts"].count("2 wins") == 2, "the tally")
        owner.press("Escape")
        owner.click("Leave")
        owner.wait_screen("LobbyScreen")
        guest.click("Leave")
        guest.wait_control("Options")


def test_the_owner_unlocks_adds_a_bot_benches_it_and_removes_it():
    with ServerProcess() as server, Window("join", server.url, size=SMALL) as window:
        code = create_room(window)
        assert not server.get("/api/rooms")["rooms"]
        for control in ("Options", "Listed in the lobby", "Done"):
            window.click(control)
        assert wait_until(lambda: server.get("/api/rooms")["rooms"])[0]["code"] == code

        window.click("Hard")
        window.wait(lambda look: "ready" in look["texts"], "the bot")
        bot = next(member["id"] for member in server.get(f"/api/rooms/{code}")["members"] if member["bot"])
        for action, watching in (("Make a watcher", True), ("Give a seat", False)):
            window.click(bot)
            window.click(action)
            window.wait(lambda look, watching=watching: ("WATCHING" in look["texts"]) == watching, "the move")
        window.click(bot)
        window.click("Remove")
        window.wait_text("A match takes two")
        assert len(server.get(f"/api/rooms/{code}")["members"]) == 1
