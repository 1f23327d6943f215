"""Safari's reported quirks, each modelled in Chromium by patching the one API."""

import pytest
from playwright.sync_api import expect

from deadheat_protocol.match.replay import read_replay
from tests.browser.test_duels import moves_of, replay_of, touch
from tests.browser.test_failures import fails_with
from tests.rigs.browser import Tab, finish_match, in_play_area, launch_chromium, new_device, origin_of, wait_in_play
from tests.rigs.compose import deployed
from tests.rigs.processes import ServerProcess, start_client, wait_until

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser safari")]

MATCH_S = 5
BAD_STAMPS = """{
    const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
    Object.defineProperty(Event.prototype, "timeStamp", { get() {
        return this instanceof KeyboardEvent ? 0 : this instanceof PointerEvent ? Date.now() : get.call(this);
    } });
}"""
# The first socket closes at once. The others open late, and fail if another is open by then.
BAD_SOCKETS = """{
    const Real = WebSocket;
    let made = 0, open;
    window.WebSocket = class {
        static OPEN = 1;
        constructor(url) {
            const isFirst = made++ === 0;
            this.timer = setTimeout(() => {
                if (isFirst || open?.readyState < Real.CLOSING) return this.onclose?.();
                open = this.real = Object.assign(new Real(url), { binaryType: "arraybuffer" });
                for (const name of ["onopen", "onmessage", "onclose"]) open[name] = event => this[name]?.(event);
            }, isFirst ? 0 : 5500);
        }
        get readyState() { return this.real?.readyState ?? 0 }
        send(data) { this.real.send(data) }
        close() { clearTimeout(this.timer); this.real?.close() }
    };
}"""
OLD_AUDIO = """{
    const stamp = AudioContext.prototype.getOutputTimestamp, start = AudioBufferSourceNode.prototype.start;
    window.leadsMs = [];
    navigator.audioSession = { type: "auto" };
    AudioContext.prototype.getOutputTimestamp = function () {
        const { contextTime, performanceTime } = stamp.call(this);
        return { contextTime: contextTime / this.sampleRate, performanceTime };
    };
    AudioBufferSourceNode.prototype.start = function (when) {
        window.context = this.context;
        if (when !== undefined) leadsMs.push(1000 * (when - this.context.currentTime));
        start.call(this, when);
    };
}"""


def play_a_duel(tab):
    """One touch and one key, with every quirk at once."""
    for quirk in (BAD_STAMPS, BAD_SOCKETS, OLD_AUDIO):
        tab.page.add_init_script(quirk)
    tab.open("/play?game=groove", name="Phone").press("Accept")
    wait_in_play(tab, 300)
    touch(tab, in_play_area(tab, 0.38, 0.38))
    tab.page.keyboard.press("q")


def assert_counted(result, replay):
    assert (result["rated"], result["end"], replay.voids) == (True, "finished", ())
    assert len(moves_of("Phone", replay)) == 2


def test_a_phone_with_every_quirk_finishes_a_rated_duel():
    with ServerProcess("--match-seconds", MATCH_S) as server, launch_chromium() as chromium:
        tab = Tab(new_device(chromium), origin_of(server))
        with start_client("bot", server.url, "--game", "groove"):
            play_a_duel(tab)
            result = finish_match(tab, server)
        assert_counted(result, replay_of(server, result))
        # A drum is handed over before its beat. On the wrong scale, each would be due at once.
        assert tab.page.evaluate("Math.max(...leadsMs)") > 100
        assert tab.page.evaluate("navigator.audioSession.type") == "playback"

        tab.page.evaluate("Object.defineProperty(context, 'currentTime', { value: 1 }); 0")
        stuck = "dispatchEvent(new Event('touchend')), context.state"
        wait_until(lambda: tab.page.evaluate(stuck) == "closed", "a context that stands still to be replaced")
        assert tab.faults == []


def test_the_same_through_the_compose_topology(tmp_path):
    with (
        deployed(tmp_path, "--match-seconds", MATCH_S, "--rate-same-address") as deployment,
        launch_chromium({"localhost": "127.0.0.1"}) as chromium,
    ):
        tabs = [Tab(new_device(chromium, ignore_https_errors=True), "https" + deployment.url[3:]) for _ in range(2)]
        phone, other = tabs
        other.open("/play?game=groove", name="Other")
        other.page.evaluate("setInterval(() => document.querySelector('[data-key^=accept]')?.click(), 200)")
        play_a_duel(phone)
        other.page.keyboard.press("q")
        result = finish_match(phone, deployment)
        status, replay = deployment.fetch(f"/api/matches/{result['match']}/replay")
        assert status == 200
        assert_counted(result, read_replay(replay))


def test_a_safari_that_cannot_read_pyodide_and_a_server_behind_a_tunnel_are_each_explained():
    with ServerProcess() as server, launch_chromium({"tunnel.example": "127.0.0.1"}) as chromium:
        old = Tab(new_device(chromium), origin_of(server))
        old.page.route("**/pyodide.*.js", lambda route: route.fulfill(body="class {", content_type="text/javascript"))
        expect(fails_with(old, "too old")).to_contain_text("16.4")

        tab = Tab(new_device(chromium), f"http://tunnel.example:{server.port}").open()
        tab.wait_text(f"--public-url {tab.origin}")
        server.wait_for("--public-url")
        tab.faults.clear()
        tab.page.remove_listener("console", tab._on_console)
        tab.check("no-connection")
