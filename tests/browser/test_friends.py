"""Two phones become friends by a personal link, and one invites the other to a room."""

import pytest

from tests.rigs.browser import UPRIGHT
from tests.rigs.processes import ServerProcess

pytestmark = pytest.mark.linux


def test_two_phones_become_friends_by_a_link_and_meet_in_a_room(new_tab):
    with ServerProcess() as server:
        ada = new_tab(server).open(name="Ada")
        ada.wait_text("Find a match")
        ada.check("lobby-empty", [UPRIGHT])
        (player,) = server.get("/api/server")["players"]
        bob = new_tab(server).open(f"/play?player={player['id']}", name="Bob")
        bob.press("Add friend")
        bob.wait_text("Withdraw friend request")
        bob.check("profile-asked", [UPRIGHT])
        bob.press("Back")
        ada.press("Inbox: 1 new")
        ada.check("inbox", [UPRIGHT])
        ada.press("Accept")
        ada.press("Back")
        ada.wait_text("Friends online")
        ada.check("lobby-one-friend", [UPRIGHT])
        ada.press("Friends")
        ada.check("friends", [UPRIGHT])
        ada.press("Invite")
        bob.press("Join their room")
        bob.wait_text("By link or code only")
