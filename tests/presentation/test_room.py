"""A room's models."""

import pytest

from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.match.versus import VersusModel
from deadheat_client.presentation.models.room import RoomModel
from deadheat_protocol.wire import messages
from tests.rigs.models import Player
from tests.rigs.town import Town


@pytest.fixture
def town():
    return Town(match_seconds=5)


@pytest.fixture
def ada(town):
    return Player(town, "Ada")


@pytest.fixture
def room(ada):
    ada.press(ada.enter_lobby().create_room)
    return ada.wait_for(RoomModel)


def join(town, room, name):
    person = town.arrive(name)
    person.ask(messages.JoinRoom(room.room.code))
    town.run(300)
    return person


def test_escape_asks_before_leaving(town, ada, room):
    join(town, room, "Bob")
    room.back()
    assert isinstance(ada.top, Confirm)
    ada.press(ada.top.no)
    town.run(300)
    assert (ada.top, len(room.seated)) == (room, 2)


def test_link_follows_a_new_code_and_can_be_pasted_to_join(town, ada, room):
    old = room.link.url
    ada.press(room.options)
    ada.press(ada.top.actions[0])
    town.run(300)
    assert ada.top is room
    assert old != room.link.url == f"http://server.test:7457/rooms/{room.room.code}"
    bob = Player(town, "Bob")
    bob.enter_lobby().join_room(f" {room.link.url} ")
    assert bob.wait_for(RoomModel).room.code == room.room.code


def test_options_set_up_a_race_whose_winner_is_announced(town, ada, room):
    bob = join(town, room, "Bob")
    ada.press(room.options)
    options = ada.top
    for change in (
        lambda: options.games["groove"].set(True),
        lambda: options.set_target(3),
        lambda: options.set_scoring(True),
    ):
        change()
        town.run(300)
    assert (room.race[0], room.playlist_note) == ("First to 10 points", "Then Groove Grid")
    options.set_target(1)
    ada.press(options.done)
    bob.ask(messages.Ready(True))
    ada.press(room.ready)
    town.begun(bob)
    bob.leave()
    versus = ada.wait_for(VersusModel)
    town.until(lambda: versus.report and "winner" in versus.line)
    assert versus.line == "Ada is the winner: first to 1 point! · Next: Groove Grid · 0 of 2 ready"
    assert "Next opponent" not in [action.label for action in versus.more_actions]
    versus.leave()
    assert (ada.top, [row.score for row in room.seated]) == (room, ["1 point", "0 points"])


def test_last_game_cannot_be_switched_off(town, ada, room):
    ada.press(room.options)
    ada.top.games["breakpoint"].set(False)
    town.run(300)
    assert (room.room.playlist, ada.toasts[-1].message) == (("breakpoint",), "A room needs at least one game.")


def test_owner_adds_a_bot_and_holds_the_match(town, ada, room):
    for action in (room.add_bot[1], room.hold, room.ready):
        ada.press(action)
    town.run(3000)
    assert [(row.name.name, row.ready) for row in room.seated] == [("Ada", True), ("Medium Bot 1", True)]
    assert room.state(town.world.now_ms) == "You are holding the next match."
    ada.press(room.hold)
    ada.wait_for(VersusModel)


def test_seat_has_the_same_marker_in_the_room_and_in_the_match(town, ada, room):
    gone, bob = join(town, room, "Gone"), join(town, room, "Bob")
    for person, request in ((gone, messages.LeaveRoom()), (bob, messages.Ready(True))):
        person.ask(request)
    ada.press(room.ready)
    versus = ada.wait_for(VersusModel)
    town.until(lambda: versus.frame)
    assert versus.frame.markers == tuple(row.marker for row in room.seated) == (0, 2)
