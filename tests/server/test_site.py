"""The routes, over a real store."""

import json
import subprocess
import sys
from itertools import product
from time import time

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import differences, read_replay, recompute
from deadheat_protocol.match.story import Story
from deadheat_protocol.names import plain_name
from deadheat_protocol.wire import api
from deadheat_server.config.settings import Settings
from deadheat_server.core.lobby.guesses import WRONG_CODES
from deadheat_server.store.ratings.standings import DAY_S
from deadheat_server.web import charts
from deadheat_server.web.pages import join_address
from tests.rigs.records import GAME, player, record
from tests.rigs.redis import RedisServer
from tests.rigs.site import ADA, CROWD, HOSTILE, LIVE, MALLORY, OTHER_ADA, Visitor, played
from tests.rigs.stores import KINDS, opened, store_settings


@pytest.fixture(params=KINDS[:1])
async def visitor(request, tmp_path):
    with store_settings(request.param, tmp_path) as settings:
        async with opened(replace(settings, keep_replays=3)) as store:
            yield Visitor(store)


async def test_rankings_have_the_fields_that_scripts_rely_on(visitor):
    await visitor.store.record_result(record(ADA, MALLORY, at_s=int(time())))
    line = {"rank": 2, "id": MALLORY.id, "name": HOSTILE, "bot": False, "rating": 1337.7, "deviation": 290.3}
    line |= {"provisional": True, "played": 1, "won": 0, "drawn": 0, "lost": 1}
    for target in (f"/api/rankings?game={GAME}&offset=1&limit=1", "/api/rankings/?game=+Breakpoint&offset=1&limit=&x"):
        assert await visitor.json(target) == {"game": GAME, "total": 2, "players": [line]}


async def test_the_deviation_on_the_routes_has_grown_with_absence(visitor):
    await visitor.store.record_result(record(ADA, MALLORY, at_s=int(time()) - 100 * DAY_S))
    assert (await visitor.json(f"/api/players/{ADA.id}"))["standing"]["deviation"] == pytest.approx(308.5, abs=0.1)


async def test_a_match_is_listed_found_and_downloaded_but_a_locked_rooms_is_only_found(visitor):
    listed, locked = record(ADA, MALLORY), record(ADA, OTHER_ADA, rated=False, listed=False)
    results = json.loads(msgspec.json.encode(await visitor.store.record_results([listed, locked])))
    assert await visitor.json(f"/api/matches?player={ADA.id}") == {"total": 1, "matches": results[:1]}
    assert await visitor.json(f"/api/matches?player={OTHER_ADA.id}") == {"total": 0, "matches": []}
    assert await visitor.json(f"/api/matches/{locked.result.match.upper()}") == results[1]
    for target in ("/", "/matches", f"/players/{ADA.id}"):
        assert locked.result.match not in await visitor.html(target)
    download = await visitor.get(f"/api/matches/{listed.result.match}/replay")
    assert download.body == listed.replay
    assert dict(download.headers)["Content-Disposition"] == f'attachment; filename="{listed.result.match}.dhr"'


async def test_a_player_is_shown_in_the_game_they_play_most_unless_another_is_asked_for(visitor):
    await visitor.store.record_results([record(ADA, MALLORY, game="groove") for _ in range(2)] + [record(MALLORY, ADA)])
    usual = await visitor.json(f"/api/players/{ADA.id}")
    assert (usual["game"], usual["rank"], len(usual["history"]), usual["against"]) == ("groove", 1, 2, None)
    asked = await visitor.json(f"/api/players/{ADA.id}?game={GAME}&against={MALLORY.id}")
    assert (asked["rank"], asked["against"]) == (2, {"id": MALLORY.id, "won": 0, "drawn": 0, "lost": 1})
    unplayed = await visitor.json(f"/api/players/{ADA.id}?game=pendulum")
    assert (unplayed["rank"], unplayed["standing"], unplayed["history"]) == (None, None, [])


async def test_the_present_is_passed_on(visitor):
    assert msgspec.convert(await visitor.json("/api/live"), api.Live).matches == (LIVE,)
    assert (await visitor.json("/api/server"))["online"] == 2


async def test_a_room_is_found_by_its_code_as_typed_until_an_address_has_guessed_too_often(visitor):
    code = visitor.open_room()
    assert await visitor.json("/api/rooms") == {"rooms": []}
    assert (await visitor.json(f"/api/rooms/{'%20'.join(code.lower())}"))["code"] == code
    assert await visitor.refusal("/api/rooms/abc") == (400, "bad_parameter")
    wrong = [each for each in map("".join, product("FHK", repeat=4)) if each != code][:WRONG_CODES]
    assert {await visitor.refusal(f"/api/rooms/{each}") for each in wrong} == {(404, "not_found")}
    assert await visitor.refusal(f"/api/rooms/{code}") == (429, "too_many_guesses")


async def test_bad_parameters_and_unknown_things_get_a_stable_code(visitor):
    paging = ("offset=-1", "offset=1e3", "offset=" + "9" * 5000, "offset=٣", "limit=0", "limit=201", "limit=%ff")
    bad = ["rankings", "rankings?game=chess", "matches?player=../x", f"players/{ADA.id}?against=%00"]
    for target in bad + [f"{route}&{query}" for route in (f"rankings?game={GAME}", "matches?") for query in paging]:
        assert await visitor.refusal(f"/api/{target}") == (400, "bad_parameter"), target
    for target in ("", "nothing", "matches/x", "matches/x/replay", "matches/%ed%a0%80", "players/x"):
        assert await visitor.refusal(f"/api/{target}") == (404, "not_found"), target
    for target in ("/nothing", "/matches/%3Cb%3E", "/players/x", "/static/..%2fsite.py"):
        assert "<b>" not in await visitor.html(target, 404)
    assert "use one of breakpoint" in await visitor.html("/?game=chess", 400)


async def test_a_replay_that_has_expired_says_so_and_its_report_stays(visitor):
    oldest, *_ = await visitor.store.record_results([record(ADA, MALLORY) for _ in range(4)])
    assert await visitor.refusal(f"/api/matches/{oldest.match}/replay") == (404, "replay_expired")
    assert "no longer keeps the replay" in await visitor.html(f"/matches/{oldest.match}")


@pytest.mark.parametrize("visitor", KINDS, indirect=True)
async def test_a_reset_name_is_gone_from_every_route_and_the_replay_still_verifies(visitor):
    rude = player("Rudeword")
    before, running = record(rude, ADA), played(GAME, rude, ADA, limit_ms=8000)
    await visitor.store.record_result(before)
    await visitor.store.take_name(rude.id, rude.name)
    await visitor.store.record_result(running)
    await visitor.store.sign_in(rude, "10.0.0.1", create=False)
    pages = ["matches", f"matches/{before.result.match}", f"matches/{running.result.match}", f"players/{rude.id}"]
    for target in ["", f"api/rankings?game={GAME}", *pages, *(f"api/{page}" for page in pages)]:
        text = (await visitor.get(f"/{target}")).body.decode()
        assert (rude.name in text, plain_name(rude.id) in text) == (False, True), target
    replay = read_replay((await visitor.get(f"/api/matches/{running.result.match}/replay")).body)
    assert [seat.name for seat in replay.result.players] == [plain_name(rude.id), "Ada"]
    assert differences(replay.result, recompute(replay, CATALOG)) == []


async def test_every_kind_of_match_has_a_report(visitor):
    silent = Story(0, ((), ()), record(ADA, MALLORY).story.forms, ())
    headlines = {
        " wins</h1>": record(*CROWD, rated=False),
        "wins by forfeit": record(ADA, MALLORY, end="forfeit"),
        "A dead heat": record(ADA, MALLORY, places=(1, 1)),
        "Aborted": replace(record(ADA, MALLORY, end="aborted", rated=False), story=silent),
        "retired-game · rated": record(ADA, MALLORY, game="retired-game"),
    }
    for headline, match in headlines.items():
        await visitor.store.record_result(match)
        assert headline in await visitor.html(f"/matches/{match.result.match}")
    assert "retired-game" in await visitor.html("/")


async def test_empty_lists_say_what_to_do(visitor):
    assert "Find a match to be the first" in await visitor.html("/")
    assert "Play a match, and it will be the first" in await visitor.html("/matches?offset=500")


@pytest.mark.linux
async def test_while_the_store_is_away_only_its_routes_fail_and_they_say_nothing_of_it(tmp_path):
    with RedisServer(tmp_path) as redis:
        async with opened(Settings(store=redis.url)) as store:
            visitor = Visitor(store)
            redis.stop()
            for target in (f"rankings?game={GAME}", "matches", "matches/x", "matches/x/replay", "players/x"):
                assert await visitor.refusal(f"/api/{target}") == (503, "store_away")
            assert str(redis.port) not in await visitor.html("/matches/x", 503)
            assert "deadheat watch example.test:7457 live1" in await visitor.html("/", 503)
            assert len((await visitor.json("/api/live"))["matches"]) == 1
            redis.start()
            assert (await visitor.json("/api/matches"))["total"] == 0


@pytest.mark.parametrize(
    ("settings", "lan", "host", "address"),
    [
        (Settings(public_url="wss://play.example.org"), (), "10.0.0.5:7457", "wss://play.example.org"),
        (Settings(), ("192.168.1.9:7457",), "localhost:7457", "192.168.1.9:7457"),
        (Settings(), ("192.168.1.9:7457",), "10.8.0.2:7457", "10.8.0.2:7457"),
        (Settings(), (), "127.0.0.1:5000", "127.0.0.1:5000"),
        (Settings(), (), "[fd00::1]:7457", '"[fd00::1]:7457"'),
        (Settings(port=80), (), "Den.local", "den.local:80"),
        (Settings(), (), "x; rm -r ~", "localhost:7457"),
    ],
)
def test_the_join_command_has_an_address_that_works_for_others(settings, lan, host, address):
    assert join_address(settings, lan, host) == address


@given(st.lists(st.lists(st.integers(-(10**6), 10**6), max_size=5), min_size=1, max_size=8), st.integers(0, 3_600_000))
def test_a_score_chart_holds_any_scores_with_few_labels(scores, length_ms):
    series = tuple(tuple((length_ms * n // 4, score) for n, score in enumerate(seat)) for seat in scores)
    chart = charts.score_chart(Story(length_ms, series, (), ()))
    assert all(0 <= value <= 100 for line in chart.lines for point in line.points for value in point)
    assert 2 <= len(chart.up) <= 8
    assert 2 <= len(chart.across) <= 7


def test_a_server_starts_without_importing_redis_or_jinja2():
    code = "import sys, deadheat_server.server; sys.exit(' '.join({'redis', 'jinja2'} & set(sys.modules)) or 0)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).stderr == b""
