"""A return visit starts from the snapshot that the first one kept."""

import pytest
from playwright.sync_api import expect

from tests.rigs.processes import ServerProcess, wait_until
from tests.rigs.scanner import scan

pytestmark = pytest.mark.linux

IN_STORE = """work => new Promise(done => { indexedDB.open("deadheat").onsuccess = ({ target }) => {
    const store = target.result.transaction("snapshot", "readwrite").objectStore("snapshot");
    store.openCursor().onsuccess = ({ target: { result: kept } }) => {
        if (work === "spoil") kept.update({ ...kept.value, heap: new Uint8Array(kept.value.heap.length) });
        store.transaction.oncomplete = () => done(kept?.value?.heap.length ?? 0);
    };
} })"""
"""Gives the snapshot's size."""
READ_BY_THE_PAGE = "performance.getEntriesByType('resource').filter(({ name }) => name.includes('/memory.')).length"
"""What a worker fetches is not among these."""
FRESH_FACTS = "hash('a process has one hash seed'), __import__('random').random()"


def test_the_snapshot_is_used_with_new_random_numbers_and_one_that_is_damaged_or_never_comes_is_done_without(new_tab):
    with ServerProcess() as server:
        tab = new_tab(server).open(name="Ada")
        wait_until(lambda: tab.page.evaluate(IN_STORE, "look"), "the snapshot")
        visits = [tab.ask(FRESH_FACTS), tab.open().ask(FRESH_FACTS), tab.open().ask(FRESH_FACTS)]
        assert [len(set(each)) for each in zip(*visits, strict=True)] == [1, 3]
        expect(tab.button("Find a match")).to_be_visible()
        assert tab.faults == []

        assert tab.page.evaluate(READ_BY_THE_PAGE) == 0
        tab.page.route("**/unpacker.*.js", lambda route: route.abort())
        expect(tab.open().button("Find a match")).to_be_visible()
        assert tab.page.evaluate(READ_BY_THE_PAGE) == 1
        tab.page.unroute("**/unpacker.*.js")

        tab.page.evaluate(IN_STORE, "spoil")
        tab.page.reload()
        tab.page.get_by_role("button", name="Try again").click()
        expect(tab.button("Find a match")).to_be_visible()

        tab.page.add_init_script("IDBObjectStore.prototype.get = () => ({})")
        expect(tab.open().button("Find a match")).to_be_visible()


def test_the_lobbys_code_is_painted_once_it_is_in_sight_and_an_error_in_python_is_named(new_tab, tmp_path):
    with ServerProcess() as server:
        tab = new_tab(server).open(name="Ada")
        wait_until(lambda: tab.page.evaluate(IN_STORE, "look"), "the snapshot")
        tab.page.set_viewport_size({"width": 390, "height": 400})
        code = tab.open().app.locator("canvas")
        expect(code).not_to_be_in_viewport()
        code.scroll_into_view_if_needed()
        assert scan(lambda path: tab.page.screenshot(path=path), tmp_path / "code.png") == f"{tab.origin}/play"
        tab.ask("setattr(top, 'update', lambda now_ms: top.update(now_ms))")
        expect(tab.page.get_by_role("alert")).to_contain_text("The game stopped on an error. (RecursionError")
