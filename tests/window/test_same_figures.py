"""A stored match, player, tournament and day have the same figures on the page, in the client and in the terminal."""

import re
from html import unescape

import pytest

from deadheat_client.address import parse_address
from deadheat_client.links import Destination
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.menu import MenuModel
from deadheat_client.presentation.screens.player import PlayerModel
from deadheat_client.presentation.screens.rankings import RankingsModel
from tests.rigs.processes import ServerProcess, run_client, start_client, wait_until
from tests.rigs.trees import words_in

pytestmark = pytest.mark.xdist_group("same figures")


@pytest.fixture(scope="module")
def server():
    with ServerProcess("--match-seconds", 4) as server:
        yield server


def on_page(server, path):
    return unescape(re.sub(r"<[^>]*>", " ", server.fetch(path).decode()))


def in_client(desk, awaited):
    return desk.wait(lambda: awaited in (text := " ".join(words_in(desk.top.layout(0)))) and text, awaited)


def assert_all_show(figures, *texts):
    """Each text has the figures as whole words, in this order."""
    assert figures
    pattern = ".*".join(rf"(?<![\w,]){re.escape(figure).replace('–', '[–-]')}(?![\w,])" for figure in figures)
    assert [text for text in texts if not re.search(pattern, text, re.DOTALL)] == [], figures


def test_a_match_and_its_players(desk, server):
    address, duel = parse_address(server.url), ("bot", server.url, "--game", "breakpoint", "--skill", "hard")
    desk.open(MenuModel(desk.app))
    with start_client(*duel, "--name", "Left") as left, start_client(*duel, "--name", "Right") as right:
        [live] = wait_until(lambda: server.get("/api/live")["matches"], "a match")
        go_to(desk.app, address, Destination("match", match=live["match"]))
        client = in_client(desk, "Rating")
        assert (left.wait(), right.wait()) == (0, 0)
        terminal = left.stdout
    players = sorted(server.get(f"/api/matches/{live['match']}")["players"], key=lambda player: player["place"])
    figures = [each for player in players for each in (f"{player['score']:,}", f"{player['rating_after']:.0f}")]
    assert_all_show(figures, on_page(server, f"/matches/{live['match']}"), client, terminal)

    lines = server.get("/api/rankings?game=breakpoint")["players"]
    figures = [each for line in lines for each in (f"{line['rating']:.0f}?", "{won}–{drawn}–{lost}".format(**line))]
    desk.open(RankingsModel(desk.app, address, "breakpoint", None))
    terminal = run_client("rankings", server.url, "--game", "breakpoint").stdout
    assert_all_show(figures, on_page(server, "/?game=breakpoint"), in_client(desk, "Left"), terminal)
    desk.open(PlayerModel(desk.app, address, lines[0]["id"], "breakpoint", None))
    profile = on_page(server, f"/players/{lines[0]['id']}?game=breakpoint")
    assert_all_show([figures[0], f"{lines[0]['deviation']:.0f}"], profile, in_client(desk, "Rank "))


def test_a_tournament(desk, server):
    plan = "--format", "heats", "--rounds", 1, "--players", 3, "--bots", 3, "--pause-seconds", 1
    terminal = run_client("tournament", server.url, "--game", "breakpoint", *plan).stdout
    code = re.search(r"code (\w{4})", terminal)[1]
    standings = server.get(f"/api/tournaments/{code}")["standings"]
    desk.open(MenuModel(desk.app))
    go_to(desk.app, parse_address(server.url), Destination("play", tournament=code))
    in_client(desk, "Podium")
    desk.click("board", across=0.9)
    figures = [each for line in standings for each in (line["name"], str(line["points"]))]
    assert_all_show(figures, on_page(server, f"/tournaments/{code}"), in_client(desk, "Points"), terminal)


def test_a_day(desk, server):
    terminal = run_client("bot", server.url, "--game", "breakpoint", "--daily", "--skill", "hard").stdout
    [line] = wait_until(lambda: server.get("/api/daily?game=breakpoint")["players"], "the board")
    desk.open(MenuModel(desk.app))
    go_to(desk.app, parse_address(server.url), Destination("daily", game="breakpoint"))
    figures = line["name"], f"{line['score']:,}"
    assert_all_show(figures, on_page(server, "/daily?game=breakpoint"), in_client(desk, line["name"]), terminal)
