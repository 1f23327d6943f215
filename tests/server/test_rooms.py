from itertools import islice, product

import pytest

from deadheat_protocol.names import CODE_LETTERS
from deadheat_protocol.wire import messages
from deadheat_server.core.lobby.guesses import WRONG_CODES
from deadheat_server.features.rooms.feature import RoomFeature
from deadheat_server.features.rooms.room import MAX_MEMBERS
from deadheat_server.features.rooms.rooms import NEW_ROOMS
from tests.rigs.town import Town


def ready(*people):
    for person in people:
        person.ask(messages.Ready(True))


def members(person, field):
    return [getattr(member, field) for member in person.status.room.members]


@pytest.mark.parametrize("spell", [str.lower, " ".join, lambda code: f" {code[:2]}-{code[2:].lower()}\n"])
def test_code_works_in_any_case_and_spacing(spell):
    town = Town()
    (owner,) = town.room(1)
    friend = town.arrive("friend")
    friend.ask(messages.JoinRoom(spell(owner.status.room.code)))
    town.run(300)
    assert members(owner, "name") == ["p0", "friend"]


def test_room_plays_when_all_are_ready_unrated_and_keeps_a_tally():
    town = Town()
    ann, bob = town.room(2, "groove")
    for _ in range(2):
        ready(ann)
        town.run(1000)
        assert not ann.status.seat
        ready(bob)
        town.begun(ann, bob)
        bob.leave()
        result = town.ended(ann, bob)
    assert (result.game, result.rated) == ("groove", False)
    assert (members(bob, "wins"), members(bob, "ready")) == ([2, 0], [False, False])


def test_player_who_never_gets_ready_does_not_hold_the_others_and_watches():
    town = Town()
    owner, ann, bob = town.room(3)
    ready(ann, bob)
    town.run(1000)
    assert 19_000 <= owner.status.room.starts_in_ms <= 20_000
    town.until(lambda: owner.match and owner.match.begin, 21_000)
    assert owner.match.begin.seat is None
    assert [player.name for player in owner.match.begin.players] == ["p1", "p2"]


def test_bots_alone_do_not_start_without_the_person_who_added_them():
    town = Town()
    (owner,) = town.room(1)
    for _ in range(2):
        town.arrive(bot=True).play_as_bot(room=owner.status.room.code, matches=0)
    town.run(40_000)
    assert (members(owner, "ready"), owner.match) == ([False, True, True], None)
    ready(owner)
    town.begun(owner)
    assert owner.match.begin.setup.seats == 3


def test_ninth_member_watches_and_can_be_swapped_in():
    town = Town()
    owner, out, *others, ninth = town.room(9)
    assert members(owner, "seated") == [True] * 8 + [False]
    owner.ask(messages.Swap(ninth.identity.id, None))
    owner.ask(messages.Swap(ninth.identity.id, out.identity.id))
    town.run(300)
    assert owner.notices() == ["seats_full"]
    ready(owner, ninth, *others)
    town.begun(owner, ninth, out)
    assert (ninth.match.begin.seat, out.match.begin.seat) == (7, None)


def test_only_the_owner_changes_the_room_and_a_new_game_needs_everyone_ready_again():
    town = Town()
    owner, ann, _ = town.room(3)
    ready(ann)
    ann.ask(messages.SetRoom("groove", False))
    ann.ask(messages.Remove(owner.identity.id))
    town.run(300)
    assert ann.notices() == ["not_owner"] * 2
    owner.ask(messages.SetRoom("groove", False))
    town.run(300)
    assert (ann.status.room.game, members(ann, "ready")) == ("groove", [False] * 3)
    owner.ask(messages.Remove(ann.identity.id))
    town.run(300)
    assert (ann.status.room, ann.notices()[-1]) == (None, "removed")


@pytest.mark.parametrize("how", ["leaves", "drops"])
def test_ownership_passes_to_a_person_when_the_owner_goes(how):
    town = Town()
    (owner,) = town.room(1)
    town.arrive(bot=True).play_as_bot(room=owner.status.room.code)
    ann = town.arrive()
    ann.ask(messages.JoinRoom(owner.status.room.code))
    town.run(500)
    owner.ask(messages.LeaveRoom()) if how == "leaves" else owner.kill()
    town.until(lambda: ann.status.room.owner == ann.identity.id, 200 if how == "leaves" else 16_000)


def test_place_in_a_room_survives_a_restart_of_the_client():
    town = Town()
    owner, ann = town.room(2)
    owner.kill()
    town.run(5000)
    assert members(ann, "away") == [True, False]
    assert town.arrive(identity=owner.identity).status.room.owner == owner.identity.id


def test_a_player_has_one_room():
    town = Town()
    (owner,) = town.room(1)
    for _ in range(5):
        owner.ask(messages.CreateRoom("groove"))
    town.run(300)
    assert len(town.host.lobby.feature(RoomFeature).rooms.by_code) == 1


def test_full_room_refuses():
    town = Town()
    owner, *_ = town.room(MAX_MEMBERS)
    late = town.arrive()
    late.ask(messages.JoinRoom(owner.status.room.code))
    town.run(300)
    assert late.notices() == ["room_full"]


@pytest.mark.parametrize("lan", [False, True])
def test_rooms_start_locked_and_unlisted_except_on_a_lan(lan):
    town = Town(lan=lan)
    ann, bob = town.room(2)
    ready(ann, bob)
    town.begun(ann, bob)
    town.run(1500)
    assert ann.status.room.locked != lan
    assert bool(town.host.lobby.placements.live().matches) == lan
    town.ended(ann, bob)
    assert town.host.records[0].listed == lan


def test_codes_cannot_be_found_by_making_rooms():
    town = Town()
    ann = town.arrive()
    for _ in range(NEW_ROOMS + 10):
        ann.ask(messages.CreateRoom("groove"))
        town.run(20)
    assert "rate" in ann.notices()


def test_restless_member_costs_the_others_ten_updates_a_second():
    town = Town()
    ann, bob = town.room(2)
    statuses = set()
    for step in range(60):
        ann.ask(messages.Ready(step % 2 == 0))
        town.run(17)
        statuses.add(bob.session.status_ms)
    assert 5 <= len(statuses) <= 11


def test_codes_cannot_be_found_by_trying_them_all():
    town = Town()
    (owner,) = town.room(1)
    stranger = town.arrive()
    codes = ("".join(letters) for letters in product(CODE_LETTERS, repeat=4))
    for code in islice((code for code in codes if code != owner.status.room.code), WRONG_CODES):
        stranger.ask(messages.JoinRoom(code))
    stranger.ask(messages.JoinRoom(owner.status.room.code))
    town.run(300)
    assert (stranger.notices()[-2:], stranger.status.room) == (["no_such_room", "rate"], None)


def test_asking_again_and_again_for_a_closed_room_does_not_shut_an_address_out():
    town = Town()
    (owner,) = town.room(1)
    rooms = town.host.lobby.feature(RoomFeature).rooms
    assert not any(rooms.find("KKKK", "127.0.0.1", 0) for _ in range(10 * WRONG_CODES))
    assert rooms.find(owner.status.room.code, "127.0.0.1", 0)
