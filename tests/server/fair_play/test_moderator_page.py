"""The moderator's page, on a real server: who can reach it, and its buttons in a real browser."""

import asyncio
from datetime import UTC, datetime
from itertools import repeat
from urllib.parse import urlencode

import pytest
import urllib3
from msgspec.structs import replace
from playwright.sync_api import expect

from deadheat_client.hosting.children import ServerChild
from deadheat_protocol.features.fair_play import owner_pass
from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import read_replay
from deadheat_protocol.names import plain_name
from deadheat_server import Server
from deadheat_server.features.fair_play.cases import CASES_STREAM, Reported
from deadheat_server.features.fair_play.routes import GUESSES
from tests.rigs.browser import DESKTOP, Tab, launch_chromium, new_device, origin_of
from tests.rigs.pressers import SUSPECT, record_of, replays_by
from tests.rigs.processes import PATIENCE_S, ServerProcess, wait_until
from tests.rigs.records import GAME, NOON_S, record
from tests.rigs.site import ADA, HOSTILE, MALLORY
from tests.rigs.stores import opened

SECRET = "correct horse battery stäple"


def daily_try(replay):
    return record_of(replay, rated=False, daily=datetime.now(UTC).date().isoformat())


async def fill(settings):
    async with opened(settings) as store:
        await store.record_results([*map(record_of, replays_by(GAME, repeat(1), 2, players=(SUSPECT, ADA)))])
        await store.record_results([*map(daily_try, replays_by("pendulum", repeat(0), 1, players=(SUSPECT,)))])
        met = await store.record_result(record(MALLORY, ADA))
        for target, complaint, match in ((MALLORY, "name", met.match), (SUSPECT, "cheating", "breakpoint1")):
            await store.append(CASES_STREAM, complaint, codec.pack(Reported(target.id, NOON_S, ADA, complaint, match)))


def post(port, headers=None, method="POST", **fields):
    url, body = f"http://127.0.0.1:{port}/moderate", urlencode(fields) or None
    return urllib3.request(method, url, body=body, headers=headers, timeout=PATIENCE_S)


async def ask(server, method, headers=None, **fields):
    response = await asyncio.to_thread(post, server.port, headers, method, **fields)
    return response.status, response.data.decode()


@pytest.fixture
async def server(settings):
    await fill(settings)
    async with Server(replace(settings, moderator_secret=SECRET)) as server:
        yield server


async def test_without_a_secret_or_a_moderator_there_is_no_page(settings):
    async with Server(settings) as server:
        assert [(await ask(server, "GET"))[0], (await ask(server, "POST", secret=""))[0]] == [404, 404]


async def test_nobody_without_the_secret_sees_or_does_anything(server, store):
    ban = {"action": "ban", "player": ADA.id}
    answers = [await ask(server, "GET")]
    answers += [await ask(server, "POST", **ban, **given) for given in ({}, {"secret": SECRET[:-1]})]
    answers += [
        await ask(server, "POST", {"Origin": origin}, **ban, secret=SECRET) for origin in ("http://other.test", "null")
    ]
    assert [status for status, _ in answers] == [200, 403, 403, 403, 403]
    assert not any(SUSPECT.id in text or MALLORY.id in text or SECRET in text for _, text in answers)
    assert (await ask(server, "POST", replay="pendulum0"))[0] == 403
    assert not (await store.moderation()).players
    assert (await ask(server, "POST", **ban, secret=f"{SECRET} "))[0] == 200
    assert (await store.moderation()).players == {ADA.id}


async def test_guessing_is_cut_short_and_the_right_secret_costs_no_guess(server):
    assert {(await ask(server, "POST", secret=SECRET))[0] for _ in range(GUESSES + 1)} == {200}
    assert {(await ask(server, "POST", secret=n))[0] for n in range(GUESSES)} == {403}
    assert (await ask(server, "POST", secret=SECRET))[0] == 429


@pytest.mark.parametrize(
    ("action", "player", "status"), [("kick", ADA.id, 400), ("ban", "nobody", 404), ("ban", "\0", 404)]
)
async def test_action_that_makes_no_sense_is_refused(server, action, player, status):
    assert (await ask(server, "POST", secret=SECRET, action=action, player=player))[0] == status


@pytest.mark.linux
def test_moderator_signs_in_holds_clears_resets_a_name_and_bans_and_it_is_all_logged(settings):
    asyncio.run(fill(settings))
    with (
        ServerProcess("--store", settings.store, env={"DEADHEAT_MODERATOR_SECRET": SECRET}) as server,
        launch_chromium() as chromium,
    ):
        wait_until(lambda: b"daily try" in post(server.port, secret=SECRET).data, "the audit")
        tab = Tab(new_device(chromium, DESKTOP), origin_of(server))
        page = tab.page
        page.on("dialog", lambda question: question.accept())

        def press(label, player, outcome):
            page.locator(f"[data-player={player.id!r}]", has_text=label).first.click()
            expect(page.locator("#outcome")).to_contain_text(outcome)
            return server.get(f"/api/players/{player.id}")

        page.goto(f"{tab.origin}/moderate")
        page.get_by_label("The moderator's secret").fill("a wrong secret")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("alert")).to_contain_text("not this server's secret")
        tab.faults.clear()

        page.goto(f"{tab.origin}/moderate#{owner_pass(SECRET, 'once')}")
        expect(page.locator("#waiting .name bdi")).to_have_text([SUSPECT.name, HOSTILE])
        assert (page.url, page.context.cookies()) == (f"{tab.origin}/moderate", [])
        expect(page.get_by_role("link", name="Breakpoint replay").first).to_have_attribute(
            "href", "/matches/breakpoint0"
        )
        tab.check("moderator-cases")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save the daily try").click()
        assert read_replay(saved.value.path().read_bytes()).result.match == "pendulum0"

        assert press("Hold", SUSPECT, "1 refund given")["held"]
        assert not press("Clear", SUSPECT, "1 refund taken back")["held"]
        assert press("Reset name", MALLORY, HOSTILE)["name"] == plain_name(MALLORY.id)
        page.get_by_role("searchbox").fill(MALLORY.id)
        page.get_by_role("button", name="Find").click()
        assert press("Restore name", MALLORY, "back the name")["name"] == HOSTILE
        page.get_by_role("searchbox").fill("ada")
        page.get_by_role("button", name="Find").click()
        assert press("Ban", ADA, "banned Ada")["rank"] is None

        page.reload()
        expect(page.locator("#log li")).to_contain_text(["banned", "took the name", "cleared", "held"])
        assert press("Unban", ADA, "unbanned Ada")["rank"]
        tab.check("moderator-log")
        page.get_by_role("button", name="Sign out").click()
        page.reload()
        expect(page.get_by_label("The moderator's secret")).to_be_visible()
        assert SUSPECT.name not in page.content()


def test_server_that_the_client_starts_takes_its_secret_from_the_client_alone(monkeypatch):
    monkeypatch.setenv("DEADHEAT_MODERATOR_SECRET", "meant for a server run by hand")
    child = ServerChild(["--port=0", "--temporary"], SECRET)
    try:
        port = child.wait_ready().port
        assert [post(port, secret=each).status for each in (SECRET, "meant for a server run by hand")] == [200, 403]
    finally:
        child.stop()
