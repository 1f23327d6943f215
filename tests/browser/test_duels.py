"""A phone and the real window play each other as equals."""

import time

import pytest
from playwright.sync_api import expect

from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import differences, read_replay, recompute
from tests.rigs.browser import SIDEWAYS, UPRIGHT, finish_match, in_play_area, wait_in_play
from tests.rigs.processes import ServerProcess, start_client, wait_until
from tests.rigs.window import RESULT, SMALL, Window

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser duels")]

STALL_MS = 300
STALL = f"""setTimeout(() => {{
    const began = performance.now();
    console.info(performance.timeOrigin + began, deadheat.app.navigator.top.source.time(began));
    while (performance.now() < began + {STALL_MS});
}})"""

# A phone that sleeps loses its connections, and its page's clock stands still.
SLEEPY = """{
    window.sockets = [];
    window.sleptMs = 0;
    window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this) } };
    const now = performance.now.bind(performance);
    const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
    performance.now = () => now() - sleptMs;
    Object.defineProperty(Event.prototype, "timeStamp", { get() { return get.call(this) - sleptMs } });
    window.sleep = ms => {
        for (const socket of sockets.splice(0)) socket.close();
        const began = now();
        while (now() < began + ms);
        sleptMs += now() - began;
    };
}"""


@pytest.fixture(scope="module")
def server():
    with ServerProcess("--match-seconds", 6) as server:
        yield server


def touch(tab, *fingers, **when):
    """Put fingers down together, and lift them."""
    screen = tab.page.context.new_cdp_session(tab.page)
    points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points, **when})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def moves_of(name, replay):
    seat = [player.name for player in replay.result.players].index(name)
    return [move for move in (*replay.moves, *replay.voids) if move.seat == seat]


def replay_of(server, result):
    return read_replay(server.fetch(f"/api/matches/{result['match']}/replay"))


@pytest.mark.parametrize(
    ("game", "size", "key"), [("breakpoint", SIDEWAYS, "z"), ("pendulum", UPRIGHT, "space"), ("groove", UPRIGHT, "q")]
)
def test_a_phone_finishes_a_rated_duel_against_the_window(new_tab, server, game, size, key):
    tab = new_tab(server, size).open(f"/play?game={game}", name="Phone")
    with Window("join", server.url, "--game", game, "--name", "Window", size=SMALL) as window:
        window.click("Accept")
        tab.press("Accept")
        wait_in_play(tab, 300)
        # Two fingers at once are two moves, in a game where they can be.
        fingers = [in_play_area(tab, 0.38, 0.38), in_play_area(tab, 0.62, 0.62)][: 1 + (game == "groove")]
        touch(tab, *fingers)
        window.click_at(400, 250) if game == "breakpoint" else window.press(key)
        result = finish_match(tab, server)
        assert wait_until(lambda: window.ask(RESULT), "the window's result") == result["match"]
        assert (tab.ask("top.match.desyncs"), window.ask("app.top.match.desyncs")) == (0, 0)
    replay = replay_of(server, result)
    assert (result["rated"], result["end"], replay.voids) == (True, "finished", ())
    assert differences(replay.result, recompute(replay, CATALOG)) == []
    assert (len(moves_of("Phone", replay)), len(moves_of("Window", replay))) == (len(fingers), 1)
    if game == "groove":
        assert sorted(tuple(move.action) for move in moves_of("Phone", replay)) == [(5,), (10,)]
    assert tab.page.evaluate("[scrollX, scrollY, visualViewport.scale, String(getSelection())]") == [0, 0, 1, ""]
    assert tab.faults == []


def test_a_press_during_a_stall_of_the_page_is_stamped_when_it_was_made(new_tab, server):
    with start_client("bot", server.url, "--game", "groove"):
        tab = new_tab(server).open("/play?game=groove", name="Ada")
        tab.press("Accept")
        wait_in_play(tab, 300)
        tile = in_play_area(tab, 0.38, 0.38)
        with tab.page.expect_console_message(lambda message: message.type == "info") as stalled:
            tab.page.evaluate(STALL)
        began_ms, began_in_match_ms = map(float, stalled.value.text.split())
        # The touch screen's own time goes with the event, as it does on a phone.
        made_ms = began_ms + 20
        time.sleep(max(0, made_ms / 1000 - time.time()))
        touch(tab, tile, timestamp=made_ms / 1000)
        [move] = moves_of("Ada", replay_of(server, finish_match(tab, server)))
    assert move.stamp == pytest.approx(began_in_match_ms + 20, abs=10)


def test_a_hidden_tab_announces_its_offer_and_a_reload_or_a_locked_screen_takes_the_seat_back(new_tab):
    with ServerProcess("--match-seconds", 70) as server:
        tab = new_tab(server)
        page = tab.page
        tab.record_sounds()
        page.add_init_script(SLEEPY)
        tab.open(name="Ada").press("Find a match")
        hide = "hidden => Object.defineProperty(document, 'hidden', {value: hidden, configurable: true})"
        hide = f"hidden => {{ ({hide})(hidden); document.dispatchEvent(new Event('visibilitychange')) }}"
        page.evaluate(hide, True)
        with start_client("bot", server.url, "--game", "groove"):
            expect(page).to_have_title("▶ Match found · Dead Heat")
            assert tab.sounds()[-1]["peak"] > 0.1
            page.evaluate(hide, False)
            tab.press("Accept")
            wait_in_play(tab)
            match, seat = tab.ask("top.match.id, top.frame.seat")

            page.reload()
            tab.wait_started()
            wait_in_play(tab)
            assert tab.ask("top.match.id, top.frame.seat") == [match, seat]
            tab.check("duel")

            asleep_ms = tab.ask("top.frame.now_ms")
            page.evaluate("sleep(1500)")
            wait_until(lambda: page.evaluate("sockets.length") and tab.ask("top.match.phase") == "live", "the seat")
            woken_ms = tab.ask("top.source.time(top.platform.now_ms())")
            assert woken_ms > asleep_ms + 1500
            touch(tab, in_play_area(tab, 0.38, 0.38))
            wait_in_play(tab, woken_ms + 700)

            page.go_back()
            tab.wait_text("Forfeit the match?")
            tab.check("forfeit")
            tab.press("Forfeit")
            tab.wait_text("YOU LOSE")
            expect(tab.button("Replay")).to_be_enabled()
            tab.check("result")
            [move] = moves_of("Ada", replay := replay_of(server, finish_match(tab, server)))
            assert (move.stamp >= woken_ms, replay.voids) == (True, ())
            tab.press("Share")
            tab.wait_text("Copied")
