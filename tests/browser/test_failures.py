"""Whatever goes wrong, the page says what, and offers a way on."""

import json

import pytest
from playwright.sync_api import expect

from tests.rigs.browser import Tab
from tests.rigs.processes import ServerProcess

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser failures")]

NEWER_MANIFEST = json.dumps({"files": {"app.js": "app.newer.js"}})


@pytest.fixture(scope="module")
def server():
    with ServerProcess() as server:
        yield server


def fails_with(tab, words):
    tab.page.goto(f"{tab.origin}/play")
    alert = tab.page.get_by_role("alert")
    expect(alert).to_contain_text(words)
    tab.assert_accessible()
    return alert


def test_a_failed_download_can_be_tried_again_and_what_was_typed_and_pressed_meanwhile_counts(new_tab, server):
    tab = new_tab(server)
    page, held = tab.page, []
    page.route("**/pyodide.*.wasm", lambda route: route.abort())
    alert = fails_with(tab, "The game could not be downloaded.")

    page.unroute("**/pyodide.*.wasm")
    page.route("**/pyodide.*.wasm", lambda route, _: held.append(route))
    with page.expect_request("**/pyodide.*.wasm"):
        alert.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_label("Your name").fill("Early <b>bird")
    page.get_by_role("button", name="Find a match").click()
    held[0].continue_()
    tab.wait_text("Looking for an opponent")
    tab.wait_text("Early <b>bird")
    assert [player["name"] for player in server.get("/api/server")["players"]] == ["Early <b>bird"]


def test_a_name_that_is_still_being_typed_is_waited_for(new_tab, server):
    tab = new_tab(server)
    page, held = tab.page, []
    page.route("**/pyodide.*.wasm", lambda route, _: held.append(route))
    with page.expect_request("**/pyodide.*.wasm"):
        page.goto(f"{tab.origin}/play")
    page.get_by_label("Your name").press_sequentially("Slow ")
    held[0].continue_()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    page.keyboard.type("typist\n")
    tab.wait_text("Looking for an opponent")
    tab.wait_text("Playing as Slow typist")


@pytest.mark.parametrize(
    ("manifest", "words"), [(NEWER_MANIFEST, "The server has been updated"), (None, "The server is not answering")]
)
def test_a_download_that_fails_because_of_the_server_says_so(new_tab, server, manifest, words):
    tab = new_tab(server)
    tab.page.route("**/packages.*", lambda route: route.fulfill(status=404))
    tab.page.route("**/manifest.json", lambda route: route.fulfill(body=manifest) if manifest else route.abort())
    fails_with(tab, words)


@pytest.mark.parametrize("file", ["memory.*.bin", "stdlib.*.bin"])
def test_a_file_that_the_interpreter_waits_for_is_named_as_a_failed_download(new_tab, server, file):
    tab = new_tab(server)
    tab.page.route(f"**/{file}", lambda route: route.abort())
    fails_with(tab, "The game could not be downloaded.")


@pytest.mark.parametrize(
    "lack",
    [
        "delete window.WebAssembly",
        "WebAssembly.compileStreaming = async () => { throw new WebAssembly.CompileError('opcode') }",
    ],
    ids=["none", "too old"],
)
def test_a_browser_without_webassembly_is_told_what_to_use(new_tab, server, lack):
    tab = new_tab(server)
    tab.page.add_init_script(lack)
    expect(fails_with(tab, "WebAssembly")).to_contain_text("Safari or iOS 16.4")


def test_with_storage_refused_the_player_is_warned_and_plays_on(new_tab, server):
    tab = new_tab(server)
    tab.page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw Error('refused') }})")
    tab.open().wait_text("does not let the game store anything")
    tab.check("no-storage")
    tab.press("OK")
    tab.press("Find a match")
    tab.wait_text("Looking for an opponent")


def test_a_second_tab_takes_over_and_the_first_can_take_back(new_tab, server):
    first = new_tab(server).open(name="Ada")
    expect(first.button("Find a match")).to_be_visible()
    second = Tab(first.page.context, first.origin).open()
    expect(second.button("Find a match")).to_be_visible()
    first.page.bring_to_front()
    first.wait_text("another window, which takes over")
    first.press("OK")
    first.press("Play online")
    expect(first.button("Find a match")).to_be_visible()


def test_a_server_that_goes_away_is_waited_for_and_offers_a_reload_if_it_comes_back_newer(new_tab):
    with ServerProcess() as server:
        tab = new_tab(server).open()
        expect(tab.button("Find a match")).to_be_visible()
    tab.wait_text("Reconnecting")
    tab.page.route("**/manifest.json", lambda route: route.fulfill(body=NEWER_MANIFEST))
    with ServerProcess("--port", server.port):
        expect(tab.button("Find a match")).to_be_visible()
        tab.wait_text("The server has been updated.")
        tab.press("Playing as", exact=False)
        expect(tab.app.get_by_role("dialog")).to_contain_text("The server has been updated.")
        with tab.page.expect_navigation():
            tab.press("Reload")
