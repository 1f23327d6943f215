"""The lobby when it is empty, with one friend and with a crowd, and the screens of friends and the inbox."""

import pytest

from deadheat_client.presentation.screens.room import RoomModel
from deadheat_protocol.features.friends import AddFriend, Around, FollowPeople
from tests.rigs.town import Town
from tests.rigs.visitor import Visitor


@pytest.fixture
def visitor(desk, monkeypatch):
    return Visitor(desk, monkeypatch, Town(name="Friday night at the library"))


def test_a_request_is_accepted_from_the_inbox_and_the_friend_invited_in_one_press(visitor, desk):
    visitor.check("lobby-empty")
    assert not desk.says("Inbox")
    mira = visitor.town.arrive("Mira")
    mira.ask(AddFriend(visitor.visit.your_id))
    mira.ask(FollowPeople())
    visitor.run(1000)
    visitor.click("inbox")
    visitor.check("inbox")
    visitor.click("Accept", "Back")
    visitor.run(5000)
    visitor.check("lobby-one-friend")
    visitor.click("friends")
    visitor.check("friends")
    visitor.click("Invite")
    assert isinstance(desk.top, RoomModel)
    assert mira.session.news.latest(Around).friends[0].room == desk.top.room.code
    visitor.click("Invite friends")
    visitor.check("invite")


def test_the_lobby_names_only_a_few_of_two_hundred(visitor, desk):
    for number in range(200):
        visitor.town.arrive(f"Player {number}")
    visitor.town.run(1500)
    visitor.check("lobby-crowd")
    assert desk.says("See more (200)")
    assert not desk.says("Player 195")
    visitor.click("all_others")
    visitor.check("friends-crowd")
    assert desk.says("and 176 others")
