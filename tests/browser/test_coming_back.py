"""A phone's page keeps its place and its screen on, allows for Safari, and opens with no network."""

import json
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.test_duels import touch
from tests.rigs.browser import Tab, finish_match, in_play_area, new_device, wait_in_play
from tests.rigs.processes import ServerProcess, start_client, wait_until

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser coming back")]

# The page loses its sockets, and finds its clock two minutes on.
FREEZABLE = """{
    const sockets = [], now = performance.now.bind(performance);
    const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
    let frozenMs = 0;
    window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this) } };
    performance.now = () => now() + frozenMs;
    Object.defineProperty(Event.prototype, "timeStamp", { get() { return get.call(this) + frozenMs } });
    window.freeze = () => {
        for (const socket of sockets.splice(0)) { socket.close(); socket.onclose?.(); socket.onclose = null }
        deadheat.app.update();
        frozenMs += 120000;
        deadheat.app.update();
    };
}"""
VIDEO_PLAYS = "document.querySelector('video')?.paused === false && document.querySelector('video').readyState > 1"
# The copy is made to look as an earlier release would have left it.
AGE_THE_COPY = """caches.open(location.origin + "/").then(async cache => {
    await cache.put("/play", new Response("an old page"));
    await cache.put("/bundle/old.js", new Response(""));
})"""
NOTE_LOCKS = """{
    window.locks = 0;
    WakeLock.prototype.request = async () => {
        locks++;
        return Object.assign(new EventTarget(), { release: () => locks-- });
    };
}"""


@pytest.fixture(scope="module")
def server():
    with ServerProcess("--match-seconds", 4) as server:
        yield server


def reload(tab):
    tab.page.reload()
    tab.wait_started()


def test_the_queue_and_a_result_outlast_a_freeze_and_a_reload_with_the_screen_on(new_tab, server):
    tab = new_tab(server)
    tab.page.add_init_script(FREEZABLE)
    tab.open(name="Ada").press("Find a match")
    tab.wait_text("Looking for an opponent")
    wait_until(lambda: tab.page.evaluate(VIDEO_PLAYS), "the video that keeps the screen on")
    tab.page.evaluate("freeze()")
    tab.wait_text("Looking for an opponent")
    reload(tab)
    tab.wait_text("Looking for an opponent")
    with start_client("bot", server.url, "--game", "groove"):
        tab.press("Accept")
        result = finish_match(tab, server)
        reload(tab)
        assert finish_match(tab, server)["match"] == result["match"]
        expect(tab.button("Replay")).to_be_enabled()
        tab.press("Leave")
    expect(tab.button("Find a match")).to_be_visible()
    expect(tab.page.locator("video")).to_have_count(0)
    assert tab.faults == []


def test_a_secure_page_holds_a_wake_lock_renews_its_copy_and_keeps_a_solo_run_with_no_server(chromium):
    with new_device(chromium) as device:
        with ServerProcess() as server:
            # A browser trusts its own computer as it does HTTPS.
            tab = Tab(device, f"http://127.0.0.1:{server.port}")
            page = tab.page
            page.add_init_script(NOTE_LOCKS)
            tab.open("/play?game=groove").wait_text("Looking for an opponent")
            wait_until(lambda: page.evaluate("locks") == 1, "a wake lock")
            tab.press("Leave the queue")
            wait_until(lambda: page.evaluate("locks") == 0, "the lock's release")
            link = page.locator("link[rel=manifest]").evaluate("link => link.href")
            manifest = json.loads(server.fetch("/app.webmanifest"))
            assert (urljoin(link, manifest["start_url"]), manifest["display"]) == (f"{tab.origin}/play", "fullscreen")
            assert all(server.fetch(icon["src"][1:]).startswith(b"\x89PNG") for icon in manifest["icons"])
            assert device.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []
            wait_until(lambda: page.evaluate("caches.match('/play').then(Boolean)"), "the offline copy")
            page.evaluate(AGE_THE_COPY)
            reload(tab)
            wait_until(lambda: page.evaluate("caches.match('/bundle/old.js').then(old => !old)"), "old files to go")
        device.new_cdp_session(page).send("Network.clearBrowserCache")
        tab.open("/rooms/KRMX").wait_text("No connection")
        assert page.url.endswith("/rooms/KRMX")
        tab.faults.clear()
        tab.press("Practise solo")
        tab.press("Breakpoint", exact=False)
        tab.press("Start")
        wait_in_play(tab, 100)
        touch(tab, in_play_area(tab, 0.5, 0.5))
        reload(tab)
        expect(tab.button("Start")).to_be_visible()
        assert tab.ask("[played.mode for played in app.platform.history.everything()]") == ["solo"]
