"""One player on a phone and a laptop, from their first match to their deletion."""

import json
from datetime import datetime, timedelta
from urllib.parse import urlsplit

import msgspec
import pytest

from deadheat_client.profile import Profile
from tests.rigs.browser import Tab, finish_match, in_play_area, new_device, origin_of, wait_in_play
from tests.rigs.processes import ServerProcess, start_client, wait_until
from tests.rigs.progress import played
from tests.rigs.stores import KINDS, store_settings
from tests.rigs.window import SMALL, Window

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser account")]

SPOTS = "app.view_of(app.top).hands.spots"
PROGRESS = "[{0}.profile.best('groove'), {0}.platform.history.streak().days]"


def you(tab):
    return tab.ask("hasattr(top, 'parts') and top.visit.now.you and [top.visit.now.you.id, top.visit.now.you.name]")


def wipe_storage(tab):
    tab.page.goto(f"{tab.origin}/api/server")
    tab.page.evaluate("localStorage.clear()")


def check_once(tab, kind, picture):
    """A screen looks the same on either store."""
    if kind == "sqlite":
        tab.check(picture, sizes=[(320, 500)])


def forfeit(tab, server):
    tab.ask("top.match.leave()")
    result = finish_match(tab, server)
    tab.press("Leave")
    return result


def choose(window, *keys):
    """Press controls by the keyboard, which also reaches those that are scrolled out of view."""
    for key in keys:
        window.wait(lambda look, key=key: look["settled"] and window.ask(f"{key!r} in {SPOTS}"), f"the control {key!r}")
        while (focus := window.look()["focus"]) != key:
            window.press("Tab")
            window.wait(lambda look, focus=focus: look["focus"] != focus, "the focus to move")
        before = window.look()["texts"]
        window.press("Return")
        window.wait(lambda look, before=before: look["texts"] != before, f"the answer to {key}")


@pytest.mark.parametrize("kind", KINDS)
def test_player_adds_a_laptop_returns_by_cookie_and_by_recovery_link_removes_it_and_leaves(chromium, tmp_path, kind):
    with (
        store_settings(kind, tmp_path) as settings,
        ServerProcess("--store", settings.store, "--data-dir", settings.data_dir) as server,
        start_client("bot", server.url, "--game", "groove", "--guest", "--matches", 0),
        new_device(chromium) as device,
    ):
        phone, urls = Tab(device, origin_of(server)), []
        phone.page.on("request", lambda request: urls.append(urlsplit(request.url)._replace(fragment="").geturl()))
        yesterday = played(
            at_s=int((datetime.now().replace(hour=12) - timedelta(1)).timestamp()), game="groove", score=900
        )
        phone.open("/play?game=groove")
        (cookie,) = wait_until(device.cookies)
        assert (cookie["httpOnly"], cookie["sameSite"], cookie["path"]) == (True, "Strict", "/api/device")
        phone.ask("top.profile.record_best('groove', 900)")
        line = "msgspec.convert(line, __import__('deadheat_client.progress.played', fromlist='_').Played)"
        phone.ask(f"top.platform.history.add({line}, (), ())", line=msgspec.to_builtins(yesterday))
        phone.press("Accept")
        wait_in_play(phone, 100)
        phone.page.touchscreen.tap(*in_play_area(phone, 0.38, 0.38))
        result = forfeit(phone, server)
        ada = wait_until(lambda: you(phone))
        (rating,) = (each["rating_after"] for each in result["players"] if each["id"] == ada[0])
        assert rating < 1500
        phone.press("Keep your player")
        phone.wait_text("Chrome")
        check_once(phone, kind, "account")
        phone.press("Add a device")
        code = wait_until(lambda: phone.ask("getattr(top, 'code', '')"))
        check_once(phone, kind, "add-a-device")

        with Window("join", server.url, size=SMALL) as laptop:
            laptop.wait_text("Medium Bot")
            laptop.click("played_before")
            laptop.wait_control("account_code")
            laptop.type(code.lower().replace("-", " "))
            laptop.press("Return")
            laptop.wait_text(f"Playing as {ada[1]}")
            wait_until(lambda: laptop.ask(PROGRESS.format("app")) == [900, 2], "the phone's best and streak")
            choose(laptop, "own_profile")
            laptop.wait_text(f"{rating:.0f}")
            laptop.press("Escape")
            choose(laptop, "keep_player", "export")
            laptop.wait_text("Saved as")
            assert json.loads((Profile().folder / "deadheat-account.json").read_text("utf-8"))["id"] == ada[0]
            laptop.press("Escape")
            choose(laptop, "find_match")
            laptop.click("Accept")
            wait_until(lambda: laptop.ask("app.playing"), "the laptop's match")

            wipe_storage(phone)
            phone.open()
            laptop.wait_text("another device")
            wait_in_play(phone)
            forfeit(phone, server)
            assert wait_until(lambda: you(phone)) == ada
            wait_until(lambda: phone.ask(PROGRESS.format("top")) == [900, 2], "the best and the streak")
            assert [each["value"] for each in device.cookies()] != [cookie["value"]]
            phone.press("Keep your player")
            phone.press("Remove")
            phone.page.get_by_role("dialog").get_by_role("button", name="Remove").tap()
            phone.button("Remove").first.wait_for(state="detached")
            choose(laptop, "ok", "address")
            laptop.wait_text("This device has no player")
            laptop.click("begin_afresh")
            laptop.wait_control("played_before")
            fresh = laptop.ask("app.top.visit.your_id")
            choose(laptop, "settings", "account", "delete", "yes")
            laptop.wait_text("has been deleted")
            assert [server.get(f"/api/players/{each}")["deleted"] for each in (ada[0], fresh)] == [False, True]

        phone.press("Get a recovery code")
        recovery = wait_until(lambda: phone.ask("getattr(top, 'code', '')"))
        wipe_storage(phone)
        device.clear_cookies()
        phone.open(f"/link#{recovery}")
        phone.press("Add this device")
        wait_until(lambda: you(phone) == ada, "the recovered player")
        seen = " ".join([*urls, phone.page.url, server.stdout, server.stderr])
        assert [secret for secret in (code, recovery, cookie["value"]) if secret in seen] == []

        phone.press("Keep your player")
        with phone.page.expect_download() as download:
            phone.press("Save your data")
        assert len(json.loads(download.value.path().read_bytes())["matches"]) == 2
        phone.press("Delete this player")
        phone.press("Delete")
        phone.wait_text("has been deleted")
        wait_until(lambda: server.get(f"/api/players/{ada[0]}")["deleted"], "the deletion")
        assert phone.faults == []
