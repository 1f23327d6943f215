"""A return visit starts from the snapshot that the first one kept."""

import pytest
from playwright.sync_api import expect

from tests.rigs.processes import ServerProcess, wait_until

pytestmark = pytest.mark.linux

IN_STORE = """work => new Promise(done => { indexedDB.open("deadheat").onsuccess = ({ target }) => {
    const store = target.result.transaction("snapshot", "readwrite").objectStore("snapshot");
    store.openCursor().onsuccess = ({ target: { result: kept } }) => {
        if (work === "spoil") kept.update({ ...kept.value, heap: new Uint8Array(kept.value.heap.length) });
        store.transaction.oncomplete = () => done(kept?.value?.heap.length ?? 0);
    };
} })"""
"""Gives the snapshot's size."""
FRESH_FACTS = "hash('a process has one hash seed'), __import__('random').random()"


def test_the_snapshot_is_used_with_new_random_numbers_and_one_that_is_damaged_or_never_comes_is_done_without(new_tab):
    with ServerProcess() as server:
        tab = new_tab(server).open(name="Ada")
        wait_until(lambda: tab.page.evaluate(IN_STORE, "look"), "the snapshot")
        visits = [tab.ask(FRESH_FACTS), tab.open().ask(FRESH_FACTS), tab.open().ask(FRESH_FACTS)]
        assert [len(set(each)) for each in zip(*visits, strict=True)] == [1, 3]
        expect(tab.button("Find a match")).to_be_visible()
        assert tab.faults == []

        tab.page.evaluate(IN_STORE, "spoil")
        tab.page.reload()
        tab.page.get_by_role("button", name="Try again").click()
        expect(tab.button("Find a match")).to_be_visible()

        tab.page.add_init_script("IDBObjectStore.prototype.get = () => ({})")
        expect(tab.open().button("Find a match")).to_be_visible()
