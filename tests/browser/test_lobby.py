"""The lobby, a challenge and a room, between two phones."""

import pytest
from playwright.sync_api import expect

from tests.rigs.browser import UPRIGHT
from tests.rigs.processes import ServerProcess, wait_until

pytestmark = pytest.mark.linux

PRESS_DECLINE_AS_IT_APPEARS = """() => new MutationObserver((_, observer) => {
    const decline = [...document.querySelectorAll("dialog button")].find((button) => button.textContent === "Decline");
    if (!decline) return;
    observer.disconnect();
    decline.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    decline.click();
    window.pressedDecline = true;
}).observe(document.body, { childList: true, subtree: true })"""
"""What a press that was meant for the dot does, if the offer opens under it."""


def wait_for_charts(*tabs):
    """A result's buttons move down once they are there."""
    charted = "bool(getattr(top, 'report', None) and top.report.review)"
    wait_until(lambda: all(tab.ask(charted) for tab in tabs), "the result")


def test_two_phones_meet_in_the_queue_play_again_and_then_race_in_a_room(new_tab):
    with ServerProcess("--match-seconds", 1) as server:
        ada, bob = (new_tab(server).open(name=name) for name in ("Ada", "Bob"))
        ada.press("Find a match")
        ada.wait_text("Looking for an opponent")
        ada.check("lobby")
        ada.press("Settings")
        ada.check("privacy")
        ada.press("Back")

        ada.press("Practise solo")
        ada.press("Breakpoint", exact=False)
        ada.press("Start", exact=False)
        ada.page.evaluate(PRESS_DECLINE_AS_IT_APPEARS)
        bob.press("Find a match")
        ada.wait_text("Time to accept")
        assert ada.page.evaluate("pressedDecline")
        ada.check("offer", [UPRIGHT])
        for tab in (ada, bob):
            tab.press("Accept")
        wait_for_charts(ada, bob)
        bob.press("Say…")
        bob.check("phrases")
        bob.press("So close")
        ada.wait_text("Bob: So close")
        ada.press("Rematch")
        bob.wait_text("They want a rematch")
        bob.press("Rematch")
        wait_until(lambda: len(server.get("/api/matches")["matches"]) == 2, "the rematch")
        for tab in (ada, bob):
            tab.wait_text("Series 0–0 (2 drawn)")
        wait_for_charts(ada, bob)
        ada.press("Leave")
        bob.press("Leave")

        ada.press("Bob")
        ada.press("Challenge")
        bob.wait_text("their rating is 1500")
        bob.check("challenge")
        bob.press("Decline")
        ada.wait_text("Bob declined your challenge")
        ada.press("Back")

        ada.press("Create a room")
        ada.press("Options")
        ada.app.get_by_role("switch", name="Groove Grid").tap()
        ada.press("2")
        ada.check("room-options")
        ada.press("Done")
        code = wait_until(lambda: ada.page.url.partition("/rooms/")[2], "the room's link")
        bob.app.get_by_label("Room code").fill(code.lower())
        bob.press("Join")
        bob.wait_text("First to 2")
        ada.press("Hard")
        bob.wait_text("Hard Bot 1")
        ada.check("room-owner")
        bob.check("room-guest")
        ada.press("Hard Bot 1", exact=False)
        ada.check("room-member")
        ada.press("Remove")
        expect(bob.app).not_to_contain_text("Hard Bot 1")
        bob.press("Back")
        bob.wait_text("Leave the room?")
        bob.press("Stay")
        ada.press("Pause")
        for tab in (ada, bob):
            tab.press("Ready")
        bob.wait_text("The owner has paused the room")
        ada.press("Resume")
        ada.wait_text("Next: Groove Grid")
