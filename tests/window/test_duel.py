"""The queue and its matches, in the real window against a real server."""

from functools import partial

import pytest

from deadheat_client.address import parse_address
from deadheat_client.profile import Profile
from deadheat_protocol.games.breakpoint import FINE, HEIGHT, WIDTH, Leg, dot_at
from tests.rigs.cable import Cable
from tests.rigs.processes import ServerProcess, children_of, start_client, wait_until
from tests.rigs.window import RESULT, SMALL, Window

pytestmark = pytest.mark.linux

DOT = """seen.scene and seen.scene.now_ms > 0 and (
    seen.scene.now_ms, seen.scene.state.round.lit_ms, seen.scene.state.round.number,
    [[getattr(leg, field) for field in leg.__struct_fields__] for leg in seen.scene.state.path],
    tuple(seen.view.pointing_area(seen.rect, 2)))"""
PHASE = "app.top.match and app.top.match.phase"


def rival(server, game="breakpoint", matches=1):
    return start_client("bot", server.url, "--game", game, "--name", "Rival", "--skill", "easy", "--matches", matches)


def accept(window):
    window.wait_screen("OfferScreen")
    window.press("Return")
    window.wait_screen("GhostVersusScreen")


def stored(server, match):
    return next((result for result in server.get("/api/matches")["matches"] if result["match"] == match), None)


def shoot_until_the_result(window):
    """Click the dot once in each round, soon after it lights."""
    used = set()

    def shoot():
        if dot := window.ask(DOT):
            now_ms, lit_ms, number, legs, (left, top, width, height) = dot
            # The picture is drawn ahead of the clock, so a click on the first lit frame would be a false start.
            if now_ms >= lit_ms + 100 and number not in used:
                used.add(number)
                x, y = dot_at([Leg(*leg) for leg in legs], now_ms + 10)
                window.click_at(left + width * x / FINE / WIDTH, top + height * y / FINE / HEIGHT)
        return window.ask(RESULT)

    return wait_until(shoot, "the result")


def test_a_player_queues_clicks_the_dot_and_finds_the_result_and_rating_in_the_store():
    you = Profile().identity().id
    with (
        ServerProcess("--match-seconds", 4) as server,
        rival(server, matches=0),
        Window("--name", "Ada", size=SMALL) as window,
    ):
        window.click("Join a server")
        window.wait_screen("JoinScreen")
        window.type(f"localhost:{server.port}")
        window.press("Return")
        window.wait_text("1 waiting")
        # On a busy machine the dot may have moved on before a click lands.
        for _ in range(6):
            window.click("find_match")
            accept(window)
            match = shoot_until_the_result(window)
            result = wait_until(partial(stored, server, match), "the store")
            own = next(player for player in result["players"] if player["id"] == you)
            if own["score"]:
                break
            window.click("Leave")
        assert own["name"] == "Ada"
        assert own["score"] > 0
        assert (result["end"], result["rated"]) == ("finished", True)

        ranked = next(row for row in server.get("/api/rankings?game=breakpoint")["players"] if row["id"] == you)
        assert ranked["rating"] == own["rating_after"]
        assert ranked["deviation"] < 350
        window.click("Leave")
        window.click("Rankings")
        window.wait_text(f"{ranked['rating']:.0f}?")
        window.click(you)
        window.click(result["match"])
        window.wait_screen("ViewerScreen")


def test_a_found_match_stops_practice_against_a_bot():
    with ServerProcess() as server, Window("join", server.url, "--game", "groove", size=SMALL) as window:
        window.click("Play a bot")
        window.click("play pendulum")
        window.wait_screen("BotMatchScreen")
        assert children_of(window.process.process.pid) == []
        with rival(server, "groove"):
            look = window.wait_text("Time to accept")
            assert look["screens"][-2:] == ["LobbyScreen", "OfferScreen"]
            assert "Rated" in look["texts"]
            window.press("Escape")
            window.wait(lambda look: "Find a match" in look["texts"] and "find_match" in look["controls"], "the lobby")


def test_the_match_outlasts_a_blocked_event_pump_a_minimised_window_and_a_pulled_cable():
    with (
        ServerProcess("--max-pair-matches", 1) as server,
        Cable(server.port) as cable,
        rival(server, matches=0),
        Window("join", cable.address, "--game", "breakpoint", size=SMALL) as window,
    ):
        accept(window)
        wait_until(lambda: window.ask(DOT), "play to start")

        def answers_pings():
            before = cable.sends
            wait_until(lambda: cable.sends >= before + 4, "answers to pings")

        with window.held():
            answers_pings()
        window.xdotool("windowunmap", "--sync", window.id)
        answers_pings()
        window.xdotool("windowmap", "--sync", window.id)
        window.focus()
        wait_until(lambda: window.ask(PHASE) == "live", "the match to be live")

        cable.pull()
        window.wait_text("reconnecting")
        cable.plug()
        wait_until(lambda: window.ask(PHASE) == "live", "the seat to come back")
        assert not server.get("/api/matches")["matches"]

        window.press("Escape")
        window.click("Forfeit")
        window.wait_text("you lose")
        assert wait_until(partial(stored, server, window.ask(RESULT)))["end"] == "forfeit"

        # That was the one rated match that this server allows the pair.
        window.click("Leave")
        window.click("find_match")
        window.wait_screen("OfferScreen")
        window.wait_text("Unrated. ")


def test_a_window_that_is_killed_in_mid_match_takes_its_seat_again_without_waiting_for_the_lobby():
    with ServerProcess() as server, rival(server):
        with Window("join", server.url, "--game", "breakpoint", size=SMALL) as window:
            accept(window)
            wait_until(lambda: window.ask(PHASE) == "live", "the match to begin")
        held = Profile().held_seat([parse_address(server.url)])
        with Window("join", server.url, size=SMALL) as window:
            window.wait_screen("GhostVersusScreen")
            wait_until(lambda: window.ask(PHASE) == "live", "the seat to come back")
            assert window.ask("app.top.match.id") == held.seat.match
            window.press("Escape")
            window.click("Forfeit")
            wait_until(lambda: Profile().held_seat([held.address]) is None, "the seat to be forgotten")


def test_the_queue_is_taken_up_again_after_the_lobby_was_out_of_reach():
    with (
        ServerProcess() as server,
        Cable(server.port) as cable,
        Window("join", cable.address, "--game", "groove", size=SMALL) as window,
    ):
        window.wait_text("Looking for an opponent")
        cable.pull()
        window.wait_text("Reconnecting to")
        cable.plug()
        with rival(server, "groove"):
            window.wait_screen("OfferScreen")
