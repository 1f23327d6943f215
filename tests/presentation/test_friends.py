"""Adding friends from a link, a search, a room and a result, and what can then be done with them."""

import pytest

from deadheat_client import links
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.challenge import ChallengeModel
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.player import PlayerModel
from deadheat_client.presentation.screens.room import RoomModel
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_protocol.features.daily import Board
from deadheat_protocol.features.friends import InviteFriend
from deadheat_protocol.features.social import Inbox
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.api import Players, Rankings
from tests.rigs.friends import befriend
from tests.rigs.models import ADDRESS, Player
from tests.rigs.town import Town


@pytest.fixture
def town():
    return Town(match_seconds=3)


@pytest.fixture
def ada(town):
    return Player(town, "Ada")


@pytest.fixture
def bob(town):
    return town.arrive("Bob")


def adds(town, ada, bob):
    assert ada.wait_for(PlayerModel).player == bob.identity.id
    ada.tap("add_friend")
    town.until(lambda: ada.control("withdraw_friend") and bob.session.news.latest(Inbox).items)


def test_a_personal_link_opens_the_profile_to_add(town, ada, bob):
    go_to(ada, ADDRESS, links.destination(links.meet(ADDRESS, bob.identity.id)))
    adds(town, ada, bob)


def test_a_friend_is_added_from_a_search(town, ada, bob):
    ada.platform.answers["/api/players"] = lambda target: Players((bob.session.you,) if "=bo" in target else ())
    ada.enter_lobby()
    ada.tap("friends")
    ada.tap("search", "zz")
    town.until(lambda: ada.says("Nobody here has that name"))
    ada.tap("search", " bo ")
    ada.tap(f"found {bob.identity.id}")
    adds(town, ada, bob)


def test_a_friend_is_added_from_a_result(town, ada, bob):
    ada.enter_lobby()
    ada.tap("find_match")
    town.offered(bob)
    bob.ask(messages.Accept())
    ada.tap("accept")
    versus = ada.wait_for(VersusModel)
    town.until(lambda: versus.report)
    ada.tap(f"player {1 - versus.report.seat}")
    adds(town, ada, bob)


def test_a_friend_is_added_from_a_room(town, ada, bob):
    bob.ask(messages.CreateRoom("groove"))
    town.until(lambda: bob.status.room)
    ada.enter_lobby().join_room(bob.status.room.code)
    ada.tap(f"member {bob.identity.id}")
    adds(town, ada, bob)


def test_a_friend_is_challenged_watched_and_joined_in_one_press_each(town, ada, bob):
    ada.enter_lobby()
    befriend(town, ada.platform.person, bob)
    ada.tap("Challenge")
    ada.wait_for(ChallengeModel)
    ada.tap("withdraw")
    _, cat = town.duel(bob, town.arrive("Cat"))
    ada.tap("watch_friend " + bob.identity.id)
    ada.wait_for(SpectateModel).close()
    town.ended(bob, cat)
    bob.ask(messages.CreateRoom("groove"))
    bob.ask(InviteFriend(ada.profile.player_id))
    ada.tap("Join their room")
    assert ada.wait_for(RoomModel).room.code == bob.status.room.code


@pytest.mark.parametrize(
    ("button", "path", "empty"),
    [
        ("Rankings", "/api/rankings/among", Rankings("breakpoint", 0, ())),
        ("Daily", "/api/daily", Board("breakpoint", "2000-01-01", 0, ())),
    ],
)
def test_a_board_offers_its_friends_view_once_there_is_a_friend(town, ada, bob, button, path, empty):
    asked = []
    ada.platform.answers[path] = lambda target: asked.append(target) or empty
    ada.enter_lobby()
    ada.tap(button)
    assert not ada.control("whose")
    befriend(town, ada.platform.person, bob)
    ada.tap("whose", "1")
    town.until(lambda: ada.says("Neither you nor your friends"))
    assert f"players={ada.profile.player_id}%2C{bob.identity.id}" in asked[-1]


def test_an_older_account_is_asked_once_before_a_public_server_lists_it():
    town = Town(public_url="https://server.test")
    ada = Player(town, "Ada")
    town.host.ratings[ada.profile.player_id] = {}
    ada.enter_lobby()
    ada.tap("hide_me")
    town.until(lambda: not ada.control("list_me"))
    ada.tap("friends")
    assert not ada.control("listed").on
