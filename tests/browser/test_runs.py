"""The real window and a phone, which are never online together, send each other runs across restarts of the server.

One round is played on each store. Set DEADHEAT_ROUNDS for more.
"""

import os
from contextlib import contextmanager

import pytest

from tests.rigs.browser import Tab, new_device, origin_of
from tests.rigs.processes import ServerProcess, wait_until
from tests.rigs.stores import KINDS, store_settings
from tests.rigs.window import Window

pytestmark = pytest.mark.linux

ROUNDS = int(os.environ.get("DEADHEAT_ROUNDS", "1"))


def click_named(window, control_id):
    """Click the first control with this id, whatever its subject."""
    look = window.wait(lambda look: any(key.startswith(f"{control_id} ") for key in look["controls"]), control_id)
    window.click(next(key for key in look["controls"] if key.startswith(f"{control_id} ")))


@pytest.mark.parametrize("kind", KINDS)
def test_window_and_phone_exchange_runs_without_meeting(chromium, tmp_path, kind):
    with store_settings(kind, tmp_path) as settings, new_device(chromium) as device:
        port = 0

        @contextmanager
        def serving():
            nonlocal port
            with ServerProcess("--store", settings.store, "--match-seconds", 1, "--port", port) as server:
                port = server.port
                yield server
                server.process.terminate()
                server.wait()

        def phone_on(server):
            return Tab(device, origin_of(server)).open("/play", name="Phone")

        for number in range(1, ROUNDS + 1):
            with serving() as server:
                if number == 1:
                    tab = phone_on(server)
                    tab.wait_text("Find a match")
                    phone_id = tab.ask("top.visit.your_id")
                    tab.page.close()
                    wait_until(lambda server=server: server.get("/api/server")["online"] == 0, "the phone to leave")
                with Window("join", server.url, "--name", "Window") as window:
                    window.wait_control("find_match")
                    if number == 1:
                        window.ask(f"app.top.open_player({phone_id!r})")
                        window.click("challenge")
                        window.wait_text("find your run waiting")
                        window.click("send_run")
                    else:
                        window.click("inbox")
                        window.wait_text("tied with your run")
                        click_named(window, "open_letter")
                    window.wait_text("Your run is sent to Phone")
            with serving() as server:
                tab = phone_on(server)
                tab.press("Inbox", exact=False)
                tab.wait_text("left you a run of")
                tab.press("Race it")
                tab.wait_text(f"In runs: 0 won · {number} drawn · 0 lost")
                tab.wait_text("(ghost)")
                if (number, kind) == (1, "sqlite"):
                    tab.check("race-result")
                    raced = tab.ask("top.report.result.raced")
                    tab.open(f"/matches/{raced}/race/0").wait_text("Attempt 2")
                    tab.wait_text("Phone")
                    tab.check("race")
                assert server.get("/api/matches")["total"] == 0
                assert not tab.faults
                tab.page.close()
