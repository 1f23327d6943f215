"""One player on a phone and a laptop, who loses the phone's storage and then its cookie."""

import json
from urllib.parse import urlsplit

import pytest

from tests.rigs.browser import Tab, new_device, origin_of
from tests.rigs.processes import ServerProcess, run_client, wait_until
from tests.rigs.stores import KINDS, store_settings
from tests.rigs.window import SMALL, Window

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser account")]


def you(tab):
    return tab.ask("hasattr(top, 'parts') and top.visit.now.you and [top.visit.now.you.id, top.visit.now.you.name]")


def wipe_storage(tab):
    tab.page.goto(f"{tab.origin}/api/server")
    tab.page.evaluate("localStorage.clear()")


@pytest.mark.parametrize("kind", KINDS)
def test_phone_adds_a_laptop_and_returns_by_its_cookie_and_then_by_a_recovery_link(chromium, tmp_path, kind):
    with (
        store_settings(kind, tmp_path) as settings,
        ServerProcess("--store", settings.store, "--data-dir", settings.data_dir) as server,
        new_device(chromium) as device,
    ):
        phone, urls = Tab(device, origin_of(server)), []
        phone.page.on("request", lambda request: urls.append(urlsplit(request.url)._replace(fragment="").geturl()))
        phone.open()
        ada = wait_until(lambda: you(phone))
        (cookie,) = wait_until(device.cookies)
        assert (cookie["httpOnly"], cookie["sameSite"], cookie["path"]) == (True, "Strict", "/api/device")
        phone.ask("top.profile.record_best('groove', 900)")
        phone.ask("top.visit.request(__import__('deadheat_protocol.features.progress', fromlist='_').ShowProgress())")
        for step in ("Settings", "Account"):
            phone.press(step)
        phone.wait_text("Chrome")
        phone.check("account", sizes=[(320, 500)])
        phone.press("Add a device")
        code = wait_until(lambda: phone.ask("getattr(top, 'code', '')"))
        phone.check("add-a-device", sizes=[(320, 500)])
        with Window("join", server.url, size=SMALL) as laptop:
            laptop.click("played_before")
            laptop.wait_control("account_code")
            laptop.type(code.lower().replace("-", " "))
            laptop.press("Return")
            laptop.wait_text(f"Playing as {ada[1]}")
            wait_until(lambda: laptop.ask("app.profile.best('groove')") == 900, "the phone's best on the laptop")
        (account,) = map(json.loads, run_client("account", server.url, "--json").stdout.splitlines())
        assert ([account["id"], account["name"]], len(account["devices"])) == (ada, 2)
        recovery = json.loads(run_client("account", server.url, "--recovery", "--json").stdout)["code"]

        wipe_storage(phone)
        phone.open()
        assert wait_until(lambda: you(phone)) == ada
        wait_until(lambda: phone.ask("top.profile.best('groove')") == 900, "the best")
        assert [each["value"] for each in device.cookies()] != [cookie["value"]]

        wipe_storage(phone)
        device.clear_cookies()
        phone.open(f"/link#{recovery}")
        phone.press("Add this device")
        wait_until(lambda: you(phone) == ada, "the recovered player")
        seen = " ".join([*urls, phone.page.url, server.stdout, server.stderr])
        assert [secret for secret in (code, recovery, cookie["value"]) if secret in seen] == []
        assert phone.faults == []
