"""What both renderers owe every screen."""

import inspect

import pytest
from playwright.sync_api import expect

from tests.rigs import own_screen
from tests.rigs.browser import DESKTOP, in_play_area, wait_in_play
from tests.rigs.processes import ServerProcess, wait_until
from tests.rigs.window import SMALL, Window

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser screens")]

OPEN_TALLY = "exec({source!r}, names := {{}}) or {app}.push(names['TallyModel']({app}))"

# A browser's translation puts each text node in elements of its own.
TRANSLATE = """() => {
    const walker = document.createTreeWalker(document.querySelector(".app"), NodeFilter.SHOW_TEXT), nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    for (const node of nodes)
        node.replaceWith(Object.assign(document.createElement("font"), { textContent: node.data }));
}"""


@pytest.fixture(scope="module")
def server():
    with ServerProcess() as server:
        yield server


def test_a_screen_of_one_file_works_in_the_window():
    with Window(size=SMALL) as window:
        window.ask(OPEN_TALLY.format(source=inspect.getsource(own_screen), app="app"))
        window.click("more")
        window.wait_text("1 of sheep")
        window.tab_to("things")
        window.type("goats")
        window.press("Return")
        window.wait_text("1 of goats")


def test_the_same_file_works_in_a_page_and_goes_on_changing_once_the_browser_translates_it(new_tab, server):
    tab = new_tab(server).open()
    tab.ask(OPEN_TALLY.format(source=inspect.getsource(own_screen), app="app.navigator"))
    tab.press("One more")
    tab.wait_text("1 of sheep")
    tab.check("own-screen")
    tab.page.evaluate(TRANSLATE)
    tab.app.get_by_label("What to count").fill("goats")
    tab.press("Change")
    tab.press("One more")
    tab.wait_text("2 of goats")
    assert tab.faults == []


def test_a_right_click_is_a_click_a_closed_question_is_no_and_space_presses_nothing_on_the_result(new_tab, server):
    tab = new_tab(server, DESKTOP).open(name="Ada")
    page = tab.page
    for button in ("Back", "Play a bot"):
        tab.press(button)
    tab.press("Breakpoint", exact=False)
    wait_in_play(tab, 100)
    page.keyboard.press("Escape")
    tab.wait_text("Forfeit the match?")
    page.evaluate("document.querySelector('dialog').close()")
    wait_until(lambda: tab.ask("app.navigator.playing"), "the match to take presses again")
    page.mouse.click(*in_play_area(tab, 0.5, 0.5), button="right")
    page.keyboard.press("Escape")
    tab.press("Forfeit")
    expect(tab.button("Rematch")).to_be_focused()
    tab.settle()
    page.keyboard.press("Space")
    assert tab.ask("top.report.result.players[0].moves") == 1
    assert not {"Ping", "Rating", "Report"} & set(tab.app.inner_text().title().split())


def test_a_bound_key_keeps_its_character_after_a_reload(new_tab, server):
    tab = new_tab(server, DESKTOP).open(name="Ada")

    def open_bindings():
        for button in ("Settings", "Key bindings", "Pendulum Hit"):
            tab.press(button)

    open_bindings()
    tab.press("Space", exact=False)
    tab.wait_text("Press a key for")
    tab.page.keyboard.press(";")
    tab.page.reload()
    tab.wait_started()
    open_bindings()
    expect(tab.button(";", exact=False)).to_be_visible()


def test_the_moderators_page_shows_its_form_whatever_follows_its_hash(new_tab):
    with ServerProcess(env={"DEADHEAT_MODERATOR_SECRET": "a secret that is long enough"}) as server:
        tab = new_tab(server)
        tab.page.goto(f"{tab.origin}/moderate#%")
        expect(tab.page.locator("form input[type=password]")).to_be_visible()
