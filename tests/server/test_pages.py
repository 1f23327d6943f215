"""What the pages say, and where their links lead."""

import re
from html import unescape
from time import time

import pytest
from msgspec.structs import replace

from deadheat_protocol import CATALOG
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.text import figures
from deadheat_protocol.text.figures import off_the_mark
from deadheat_protocol.text.results import rating_change
from deadheat_server.web import live_cards
from tests.rigs.records import GAME, player, record
from tests.rigs.site import ADA, CROWD, HOSTILE, LIVE, MALLORY, OTHER_ADA, Visitor, played
from tests.rigs.stores import opened, store_settings


@pytest.fixture
async def visitor(tmp_path):
    with store_settings("sqlite", tmp_path) as settings:
        async with opened(settings) as store:
            yield Visitor(store)


async def words(visitor, target):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", await visitor.html(target))).split())


async def report(visitor, match):
    await visitor.store.record_result(match)
    return await words(visitor, f"/matches/{match.result.match}")


def with_players(match, *changes):
    players = tuple(replace(each, **change) for each, change in zip(match.result.players, changes, strict=True))
    return replace(match, result=replace(match.result, players=players))


async def test_a_running_match_has_a_page_and_its_card_stays_to_name_the_winner(visitor, monkeypatch):
    assert f"{HOSTILE} – Ada" in await words(visitor, f"/matches/{LIVE.match}")
    assert f'href="/matches/{LIVE.match}">Watch' in await visitor.html("/live")
    visitor.present.matches = ()
    assert "Waiting for the result" in await words(visitor, "/live")
    ended = record(ADA, MALLORY)
    assert "Ada wins" in await report(visitor, replace(ended, result=replace(ended.result, match=LIVE.match)))
    monkeypatch.setattr(live_cards, "_STORE_PATIENCE_S", 60)
    assert "Ada wins" in await words(visitor, "/live")
    monkeypatch.setattr(live_cards, "STAYS_MS", 0)
    assert "Nobody is playing" in await words(visitor, "/live")


@pytest.mark.parametrize("kept", [True, False], ids=["today's story", "a released server's story"])
async def test_a_pendulum_report_gives_each_taps_error(visitor, kept):
    match = played("pendulum", ADA, MALLORY)
    calls = match.story.calls
    bare = [
        replace(call, stage=0, inputs=tuple(replace(tap, timing_ms=None, points=0) for tap in call.inputs))
        for call in calls
    ]
    text = await report(visitor, match if kept else replace(match, story=replace(match.story, calls=tuple(bare))))
    assert calls
    for call in calls:
        winner, other = (tap.timing_ms for tap in call.inputs)
        assert abs(other) - abs(winner) == call.margin_ms
        assert f"{off_the_mark(winner)}, against {off_the_mark(other)}" in text
    assert ("Average tap" in text, "arrived at" in text) == (True, False)


async def test_a_call_in_groove_grid_says_who_was_sooner_and_what_that_was_worth(visitor):
    text = await report(visitor, played("groove", ADA, MALLORY))
    assert "won by" not in text
    assert re.search(r"hit it \d+ ms sooner, and scored \d+ to \d+", text)


@pytest.mark.parametrize("said", [True, False], ids=["today's result", "a released server's result"])
async def test_a_leader_who_left_is_marked(visitor, said):
    three = record(*CROWD[:3], rated=False, places=(3, 1, 2))
    match = with_players(three, {"score": 900, "left": said}, {"score": 500}, {"score": 400})
    assert (await report(visitor, match)).count("Left before the end") == 1
    assert "left 900" in await words(visitor, "/matches")


def test_a_ratings_change_adds_up():
    placing = replace(record(ADA, MALLORY).result.players[0], rating_before=2035.4, rating_after=1988.6)
    assert figures.signed(rating_change(placing)) == "−46"


async def test_a_page_past_the_end_is_the_last_and_a_player_is_found_by_name_or_rank(visitor):
    duels = [record(player(f"Guest {n}"), player(f"Visitor {n}"), at_s=int(time())) for n in range(35)]
    await visitor.store.record_results(duels)
    assert "61–70 of 70" in await words(visitor, "/?offset=500")
    assert "21–35 of 35" in await words(visitor, "/matches?offset=35")
    (line,) = (await visitor.json(f"/api/rankings?game={GAME}&offset=66&limit=1"))["players"]
    assert f"{line['name']} #{line['id'][:4]} 67th in Breakpoint" in await words(visitor, "/players?search=+67")
    assert f"/?game={GAME}&amp;offset=60#archive" in await visitor.html(f"/players/{line['id']}")
    found = await visitor.json("/api/players?search=" + line["name"].upper().replace(" ", "+"))
    assert found["players"][0] == {"id": line["id"], "name": line["name"], "bot": False}
    assert await visitor.json("/api/players?search=") == {"players": []}
    assert await visitor.refusal("/api/players?search=" + "a" * 101) == (400, "bad_parameter")
    assert "<b>" not in await visitor.html("/players?search=%3Cb%3E%00%ff")


async def test_a_held_player_is_shown_as_held(visitor):
    await visitor.store.record_result(record(ADA, MALLORY))
    await visitor.store.hold(ADA.id, int(time()))
    assert [(await visitor.json(f"/api/players/{each.id}"))["held"] for each in (ADA, MALLORY)] == [True, False]
    assert "Held for review" in await words(visitor, f"/players/{ADA.id}")


async def test_the_home_page_leads_with_play_and_says_what_each_game_is(visitor):
    text = await words(visitor, "/")
    assert all(traits_of(game).about and traits_of(game).about in text for game in CATALOG)
    assert text.index("Play") < text.index("Python 3.11") < text.index("deadheat join")


async def test_every_link_has_a_preview_in_which_names_stay_text(visitor):
    quoted = record(player('"><b>'), OTHER_ADA)
    await visitor.store.record_result(quoted)
    code = visitor.open_room()
    previews = {
        "/play?game=groove": "Groove Grid",
        f"/rooms/{code.lower()}": code,
        f"/matches/{LIVE.match}": HOSTILE,
        f"/matches/{quoted.result.match}": '"><b> wins',
        f"/players/{OTHER_ADA.id}": "Ada",
    }
    for target, title in previews.items():
        tags = dict(re.findall(r'<meta property="og:(\w+)" content="([^"<>]+)">', await visitor.html(target)))
        assert title in unescape(tags["title"]), target
        assert tags["description"].strip().endswith("."), target


@pytest.mark.parametrize("root", ["/heat", "/games/Heat"])
async def test_under_a_path_every_link_stays_under_it_whether_or_not_the_proxy_takes_it_off(visitor, root):
    visitor = Visitor(visitor.store, public_url=f"wss://example.org{root}")
    match = record(ADA, MALLORY)
    await visitor.store.record_result(match)
    waiting, seen = ["/", f"/rooms/{visitor.open_room()}", "/players"], set()
    while waiting:
        seen.add(target := waiting.pop())
        passed, stripped = await visitor.get(root + target), await visitor.get(target)
        assert (passed.status, stripped.status, passed.content_type) == (200, 200, stripped.content_type), target
        html = passed.body.decode() if "html" in passed.content_type else ""
        for link in re.findall(r'(?:href|src|action|data-source)="(/[^"#]*)', html):
            assert link.startswith(f"{root}/"), (target, link)
            waiting += {unescape(link).removeprefix(root)} - seen
    assert f"/api/matches/{match.result.match}/replay" in seen
    assert f"https://example.org{root}/matches/" in await visitor.html(f"/matches/{match.result.match}")


async def test_the_home_page_shows_the_owners_welcome_as_text(visitor, monkeypatch):
    info = replace(visitor.present.info(), welcome="Fridays at <b>eight</b>.")
    monkeypatch.setattr(visitor.present, "info", lambda: info)
    assert "Fridays at &lt;b&gt;eight" in await visitor.html("/")
