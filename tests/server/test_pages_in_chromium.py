"""The server's own pages in a real browser, from a real server on which bots are playing."""

import asyncio
import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from bundler.tools import developer_packages
from deadheat_protocol import CATALOG
from deadheat_protocol.formats import codec
from deadheat_protocol.names import tag
from deadheat_protocol.palette import SEAT_COLOURS
from deadheat_protocol.text.close_calls import call_words
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from tests.rigs.browser import PICTURES, launch_chromium
from tests.rigs.processes import PATIENCE_S, ServerProcess, start_client, wait_until
from tests.rigs.site import ADA, CROWD, HOSTILE, MALLORY, OTHER_ADA, played, season
from tests.rigs.sockets import new_identity
from tests.rigs.stores import opened, store_settings

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("page")]

SIZES = {"phone": (360, 800), "desktop": (1440, 900)}
if PICTURES:
    SIZES |= {"phone": (390, 844), "sideways": (844, 390)}


def viewport(size):
    return {"width": size[0], "height": size[1]}


def duel(game):
    return played(game, ADA, MALLORY)


def crowded():
    return played("breakpoint", *CROWD, limit_ms=20_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    async def fill(settings):
        async with opened(settings) as store:
            await store.record_results([*season(160), *map(duel, CATALOG), crowded()])

    with store_settings("sqlite", tmp_path_factory.mktemp("server")) as settings:
        asyncio.run(fill(settings))
        with ServerProcess("--store", settings.store, "--name", "Friday <b>night</b>") as server:
            yield server


@pytest.fixture(scope="module")
def browser(server):
    """After the server, whose store cannot be filled once Playwright runs its own loop in this thread."""
    with launch_chromium() as chromium:
        yield chromium


class Tab:
    """A page that notes everything that should never happen on it."""

    def __init__(self, page, server):
        self.page, self.origin, self.faults = page, f"http://127.0.0.1:{server.port}", []
        # These tests are of the HTML that is there before the game has loaded.
        page.route("**/bundle/app.*.js", lambda route: route.fulfill(content_type="text/javascript"))
        page.set_default_timeout(PATIENCE_S * 1000)
        page.expose_function("x", lambda: self.faults.append("a name ran as a script"))
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        page.on("pageerror", lambda error: self.faults.append(error.message))
        page.on("request", lambda sent: sent.url.startswith(self.origin) or self.faults.append(sent.url))

    def check(self, picture, showing=HOSTILE):
        """Set DEADHEAT_PICTURES to a folder to keep a picture of each page that is checked."""
        page = self.page
        page.wait_for_load_state()
        expect(page.locator("main").get_by_text(showing).first).to_be_visible()
        assert page.locator("body script, body img, h1 b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
        assert self.faults == []
        if page.viewport_size["width"] < 800 or PICTURES:
            self.assert_accessible()
        if PICTURES:
            page.screenshot(path=Path(PICTURES, f"{picture}-{page.viewport_size['width']}.png"), full_page=True)

    def assert_accessible(self):
        page = self.page
        page.evaluate((developer_packages() / "axe-core/axe.min.js").read_text())
        violations = page.evaluate("axe.run({rules: {'label-content-name-mismatch': {enabled: true}}})")["violations"]
        assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in violations] == []


@pytest.fixture(params=SIZES)
def tab(request, browser, server):
    with browser.new_context(viewport=viewport(SIZES[request.param])) as context:
        yield Tab(context.new_page(), server)


def test_a_visitor_goes_from_the_rankings_to_a_player_and_on_to_a_match(tab):
    page = tab.page
    response = page.goto(tab.origin)
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "'unsafe" not in response.headers["content-security-policy"]
    expect(page).to_have_title("Friday <b>night</b>")
    page.get_by_role("link", name="Breakpoint", exact=True).click()
    rankings = page.get_by_role("table")
    expect(rankings).to_contain_text(f"Ada#{tag(ADA.id)}")
    expect(rankings).to_contain_text(f"Ada#{tag(OTHER_ADA.id)}")
    tab.check("home")

    page.get_by_role("link", name="Next").click()
    expect(page.locator("td.rank").first).to_have_text("21")
    page.get_by_role("link", name="Back").click()
    page.get_by_role("searchbox").fill("ada")
    page.keyboard.press("Enter")
    expect(page.locator(".found a")).to_have_count(2)
    tab.check("search", "Ada")
    page.go_back()
    rankings.get_by_text(HOSTILE).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    expect(page.get_by_role("img", name="The rating after each match")).to_be_visible()
    assert page.title().startswith(HOSTILE)
    tab.check("player")

    page.locator(f"a[href$='{crowded().result.match}']").click()
    expect(page.locator(".trace")).to_have_count(8)
    colours = page.locator(".trace").evaluate_all("lines => lines.map(line => getComputedStyle(line).stroke)")
    assert colours == [f"rgb{colour}" for colour in SEAT_COLOURS]
    tab.check("eight-seats")

    page.get_by_role("link", name="Results").click()
    expect(page.locator("a.card")).to_have_count(20)
    tab.check("results")


def test_each_games_report_shows_its_close_calls_and_gives_its_replay(tab):
    for game in CATALOG:
        match = duel(game)
        tab.page.goto(f"{tab.origin}/matches/{match.result.match}")
        assert match.story.calls
        expect(tab.page.locator(".verdict")).to_contain_text(
            [call_words(call, match.result) for call in match.story.calls]
        )
        tab.check(game)
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Download the replay").click()
    assert download.value.suggested_filename == f"{match.result.match}.dhr"
    assert download.value.path().read_bytes() == match.replay


def test_the_other_pages_are_in_order_too(tab):
    for page, words in {"play": "Play", "tv": "projector", "daily": "Daily", "tournaments": "Tournaments"}.items():
        tab.page.goto(f"{tab.origin}/{page}")
        tab.check(page, words)
    tab.page.goto(f"{tab.origin}/rooms/FFFF")
    tab.faults.clear()
    tab.check("refusal", "No room has that code")


def test_so_are_a_rooms_and_a_tournaments(tab, server):
    def hear(kind):
        return next(heard for data in lobby if isinstance(heard := messages.decode(data, messages.FROM_SERVER), kind))

    tournament = "tournament", server.url, "--format", "heats", "--game", "groove", "--title", HOSTILE, "--json"
    with start_client(*tournament) as organiser:
        tab.page.goto(f"{tab.origin}/tournaments/{wait_until(organiser.objects)[0]['tournament']}")
        tab.check("tournament")
    with connect(server.url, proxy=None) as lobby:
        lobby.send(codec.pack(messages.Hello(PROTOCOL_VERSION)))
        lobby.send(codec.pack(new_identity(HOSTILE).login(hear(messages.Nonce).nonce, "127.0.0.1", CATALOG)))
        hear(messages.Welcome)
        lobby.send(codec.pack(messages.CreateRoom("groove")))
        tab.page.goto(f"{tab.origin}/rooms/{wait_until(lambda: hear(messages.Status).room).code}")
        tab.check("room")


def test_a_matchs_link_is_its_scores_while_it_runs_and_then_its_report_even_if_the_game_cannot_load(browser):
    with ExitStack() as stack:
        server = stack.enter_context(ServerProcess("--match-seconds", "4"))
        tab = Tab(stack.enter_context(browser.new_context()).new_page(), server)
        tab.page.goto(tab.origin)
        for name in (HOSTILE, "Metronome"):
            stack.enter_context(start_client("bot", tab.origin, "--game", "groove", "--name", name, "--matches", "0"))
        tab.page.get_by_role("link", name="Watch").click()
        expect(tab.page.locator("#scores")).to_contain_text(HOSTILE)
        expect(tab.page.get_by_role("heading", level=1)).to_contain_text(re.compile("wins|dead heat"))


def test_bots_that_join_by_the_pages_command_appear_on_it_live_and_then_among_its_results(browser):
    with ExitStack() as stack:
        server = stack.enter_context(ServerProcess("--match-seconds", "5"))
        context = stack.enter_context(browser.new_context(permissions=["clipboard-read", "clipboard-write"]))
        tab = Tab(context.new_page(), server)
        page = tab.page
        page.goto(f"{tab.origin}/?game=groove")
        page.evaluate("window.neverReloaded = true")
        page.locator("#join").get_by_role("button", name="Copy").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        *command, address = page.evaluate("navigator.clipboard.readText()").split()
        assert command == ["deadheat", "join"]

        for name in (HOSTILE, "Metronome"):
            stack.enter_context(start_client("bot", address, "--game", "groove", "--name", name, "--matches", "0"))
        live = page.locator("#live")
        expect(live.get_by_text(HOSTILE).first).to_be_visible()
        expect(live.locator(".entry b").first).not_to_have_text("0")
        for size in SIZES.values():
            page.set_viewport_size(viewport(size))
            tab.check("live")
        expect(live.locator(".outcome").first).to_contain_text(re.compile("wins|dead heat"))
        expect(page.get_by_role("table").get_by_text(HOSTILE)).to_be_visible()
        tab.check("ended")
        page.locator("footer").scroll_into_view_if_needed()
        server.kill()
        expect(page.get_by_role("status").get_by_text("does not answer")).to_be_in_viewport()
        assert page.evaluate("window.neverReloaded")
