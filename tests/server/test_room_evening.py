"""A room over a whole evening: its tally and winner, its owner's controls, absences and restarts."""

from collections import Counter

import pytest

from deadheat_protocol.formats import codec
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.messages import RoomOptions
from deadheat_server.features.rooms import rooms
from deadheat_server.features.rooms.feature import RoomFeature
from deadheat_server.features.rooms.saved import STALE_MS
from tests.rigs.town import Town

RETURN_MS = 30_000


@pytest.fixture(autouse=True)
def _short_absences(monkeypatch):
    monkeypatch.setattr(rooms, "RETURN_MS", RETURN_MS)


def ask(town, person, *requests):
    for request in requests:
        person.ask(request)
    town.run(300)
    return person.status.room


def members(person, field):
    return [getattr(member, field) for member in person.status.room.members]


def start(town, *people):
    for person in people:
        person.ask(messages.Ready(True))
    town.until(lambda: all(person.status.seat for person in people))
    town.begun(*people)


def play(town, *people):
    """A match that they finish in this order, because the last leaves first."""
    start(town, *people)
    town.at(people[0], 0)
    for person in reversed(people[1:]):
        person.leave()
        town.run(100)
    result = town.ended(*people)
    town.run(200)
    return result


def test_first_to_two_has_a_winner_and_the_next_match_begins_a_new_tally():
    town = Town()
    ann, bob = town.room(2)
    ask(town, ann, RoomOptions(first_to=2))
    for order in ((ann, bob), (bob, ann), (bob, ann)):
        assert ann.status.room.winner is None
        play(town, *order)
    assert (ann.status.room.winner.id, members(ann, "wins"), ann.status.room.played) == (bob.identity.id, [1, 2], 3)
    play(town, ann, bob)
    assert (ann.status.room.winner, members(ann, "wins"), ann.status.room.played) == (None, [1, 0], 1)


def test_players_who_reach_the_target_together_play_on():
    town = Town(match_seconds=1)
    ann, bob = town.room(2)
    ask(town, ann, RoomOptions(first_to=1))
    start(town, ann, bob)
    town.ended(ann, bob)
    assert (members(ann, "wins"), ann.status.room.winner) == ([1, 1], None)
    play(town, bob, ann)
    assert ann.status.room.winner.id == bob.identity.id


def test_with_points_by_place_someone_who_is_always_second_can_win():
    town = Town()
    ann, bob, cat, dan = town.room(4)
    ask(town, ann, RoomOptions(first_to=4, by_place=True))
    play(town, bob, ann, cat, dan)
    play(town, dan, ann, cat, bob)
    assert (members(ann, "points"), members(ann, "wins")) == ([4, 3, 2, 3], [0, 1, 0, 1])
    assert ann.status.room.winner.id == ann.identity.id
    room = ask(town, ann, messages.ResetTally())
    assert (members(ann, "points"), room.winner) == ([0] * 4, None)


def test_playlist_goes_round_and_a_single_game_replaces_it():
    town = Town()
    ann, bob = town.room(2)
    ask(town, ann, RoomOptions(playlist=("groove", "pendulum", "groove")))
    assert [play(town, ann, bob).game for _ in range(3)] == ["groove", "pendulum", "groove"]
    assert ask(town, ann, messages.SetRoom("pendulum", False)).playlist == ("groove", "pendulum")
    assert ask(town, ann, messages.SetRoom("breakpoint", False)).playlist == ("breakpoint",)
    assert ask(town, ann, RoomOptions(playlist=("groove", "chess"))).playlist == ("breakpoint",)


@pytest.mark.parametrize(
    "control",
    [RoomOptions(held=True), messages.NewCode(), messages.ResetTally(), messages.Readmit(), messages.AddBot("easy")],
)
def test_only_the_owner_has_the_controls(control):
    town = Town()
    _, ann = town.room(2)
    before = ann.status.room
    assert (ask(town, ann, control), ann.notices()) == (before, ["not_owner"])


def test_removed_member_stays_out_even_after_logging_in_again_until_the_owner_relents():
    town = Town()
    owner, pest = town.room(2)
    join = messages.JoinRoom(owner.status.room.code)
    assert ask(town, owner, messages.Remove(pest.identity.id)).removed == 1
    pest.kill()
    town.run(20_000)
    pest = town.arrive(identity=pest.identity)
    assert (ask(town, pest, join), pest.notices()) == (None, ["removed"])
    ask(town, owner, messages.Readmit())
    assert ask(town, pest, join)


def test_closed_door_keeps_newcomers_out_and_the_room_off_the_list():
    town = Town(lan=True)
    (owner,) = town.room(1)
    listed, join = town.host.lobby.feature(RoomFeature).rooms.listed, messages.JoinRoom(owner.status.room.code)
    assert len(listed(10, 0)) == 1
    ask(town, owner, RoomOptions(closed=True))
    new, old = town.arrive(), town.arrive()
    town.host.lobby.guests[old.identity.id].revision = 0
    assert (ask(town, new, join), ask(town, old, join), listed(10, 0)) == (None, None, ())
    assert (new.notices(), old.notices()) == (["room_closed"], ["room_full"])
    ask(town, owner, RoomOptions(closed=False))
    assert ask(town, new, join)


def test_new_code_keeps_the_members_and_the_old_code_is_dead_even_after_a_restart():
    town = Town()
    owner, ann = town.room(2)
    old = owner.status.room.code
    new = ask(town, owner, messages.NewCode()).code
    assert ann.status.room.code == new != old
    for _ in range(2):
        late = town.arrive()
        assert (ask(town, late, messages.JoinRoom(old)), late.notices()) == (None, ["no_such_room"])
        assert ask(town, late, messages.JoinRoom(new))
        town.host.restart()
        town.run(3000)


@pytest.mark.parametrize("lock", [messages.SetRoom("breakpoint", True), RoomOptions(locked=True)])
@pytest.mark.parametrize("match_ms", [-2000, 2000])
def test_locking_a_room_unlists_the_match_that_has_begun(lock, match_ms):
    town = Town(lan=True, match_seconds=4)
    ann, bob = town.room(2)
    start(town, ann, bob)
    town.at(ann, match_ms)
    assert town.host.lobby.placements.live().matches
    ask(town, ann, lock)
    assert not town.host.lobby.placements.live().matches
    town.ended(ann, bob)
    assert not town.host.records[0].listed


def test_member_who_is_away_for_long_comes_back_by_themselves_to_their_wins_crown_and_colour():
    town = Town()
    ann, bob, cat = town.room(3)
    ask(town, ann, RoomOptions(closed=True))
    play(town, ann, bob, cat)
    ann.kill()
    town.run(20_000)
    assert (members(bob, "name"), bob.status.room.owner) == (["p1", "p2"], bob.identity.id)
    ann = town.arrive(identity=ann.identity)
    town.run(300)
    assert (members(bob, "wins"), members(bob, "marker"), bob.status.room.owner) == (
        [0, 0, 1],
        [1, 2, 0],
        ann.identity.id,
    )


def test_tally_waits_for_one_who_walks_out_and_types_the_code_much_later():
    town = Town()
    ann, bob = town.room(2)
    play(town, bob, ann)
    ask(town, bob, messages.LeaveRoom())
    town.run(2 * RETURN_MS)
    ask(town, bob, messages.JoinRoom(ann.status.room.code))
    assert members(ann, "wins") == [0, 1]


def test_owner_can_hold_a_room_in_which_a_guest_and_bots_are_ready():
    town = Town()
    owner, guest = town.room(2)
    ask(town, owner, messages.AddBot("easy"))
    assert ask(town, guest, messages.Ready(True)).starts_in_ms
    assert ask(town, owner, RoomOptions(held=True)).starts_in_ms is None
    town.run(60_000)
    assert (guest.status.room.held, guest.match) == (True, None)
    assert ask(town, owner, RoomOptions(held=False)).starts_in_ms > 19_000
    town.begun(guest)


def test_room_that_passes_to_an_old_client_is_neither_held_nor_closed():
    town = Town()
    owner, old = town.room(2)
    town.host.lobby.guests[old.identity.id].revision = 0
    ask(town, owner, RoomOptions(held=True, closed=True), messages.LeaveRoom())
    assert (old.status.room.held, old.status.room.closed) == (False, False)


def test_twelve_who_take_turns_all_play_two_matches_in_three():
    town = Town()
    people = town.room(12)
    ask(town, people[0], RoomOptions(turns=True))
    played = Counter()
    for _ in range(3):
        seated = [person for person, seat in zip(people, members(people[0], "seated"), strict=True) if seat]
        played.update(player.name for player in play(town, *seated).players)
    assert played == {person.identity.name: 2 for person in people}


def test_one_whom_the_owner_made_a_watcher_is_not_given_a_turn():
    town = Town()
    owner, ann, bob = town.room(3)
    ask(town, owner, RoomOptions(turns=True), messages.Swap(None, owner.identity.id))
    play(town, ann, bob)
    assert members(ann, "seated") == [False, True, True]


def test_colours_and_shapes_stay_when_someone_leaves_or_sits_out():
    town = Town()
    ann, gone, idle, bob = town.room(4)
    ask(town, gone, messages.LeaveRoom())
    assert members(ann, "marker") == [0, 2, 3]
    result = play(town, ann, bob)
    assert ann.match.begin.markers == idle.match.begin.markers == result.markers == (0, 3)


def test_servers_own_bots_play_wait_for_a_person_and_go_with_the_last():
    town = Town(match_seconds=8)
    (owner,) = town.room(1)
    ask(town, owner, messages.AddBot("hard"), messages.AddBot("hard"), messages.AddBot("silly"))
    town.run(30_000)
    assert (members(owner, "name"), owner.match) == (["p0", "Hard Bot 1", "Hard Bot 2"], None)
    assert owner.notices() == ["unknown_skill"]
    start(town, owner)
    assert [player.moves > 0 for player in town.ended(owner).players] == [False, True, True]
    room = ask(town, owner, messages.Remove(members(owner, "id")[1]))
    assert (len(room.members), room.removed) == (2, 0)
    ask(town, owner, messages.LeaveRoom())
    assert (town.leftovers(), town.host.store.streams) == ({"lines", "guests"}, {})


def test_room_survives_a_restart_whole():
    town = Town()
    ann, bob, pest = town.room(3)
    options = RoomOptions(("pendulum", "groove"), first_to=5, by_place=True, turns=True, closed=True)
    ask(town, ann, options, messages.Remove(pest.identity.id))
    play(town, bob, ann)
    before = ask(town, ann, messages.AddBot("easy"))
    town.host.restart()
    ann.lose_link(4000)
    town.run(10_000)
    after = bob.status.room
    assert {*after.members} == {*before.members}
    assert messages.Status(room=after) == ann.status
    assert [getattr(after, field) for field in after.__struct_fields__ if field != "members"] == [
        getattr(before, field) for field in before.__struct_fields__ if field != "members"
    ]
    assert (ann.notices(), bob.notices()) == ([], [])


def test_match_that_dies_with_the_server_adds_nothing_and_the_room_plays_on():
    town = Town()
    ann, bob = town.room(2)
    play(town, ann, bob)
    start(town, ann, bob)
    town.host.restart()
    town.until(lambda: ann.match.over and bob.match.over and not ann.status.seat and not bob.status.seat)
    town.run(3000)
    play(town, bob, ann)
    assert (members(ann, "wins"), ann.status.room.played) == ([1, 1], 2)


def test_result_that_was_stored_just_before_a_crash_is_tallied_once():
    town = Town()
    ann, bob = town.room(2)
    start(town, ann, bob)
    bob.leave()
    town.world.run_until(lambda: town.host.records, step_ms=1)
    for _ in range(2):
        town.host.restart()
        town.run(15_000)
        assert {member.name: member.wins for member in ann.status.room.members} == {"p0": 1, "p1": 0}


def test_store_that_is_slow_to_answer_does_not_make_members_think_that_the_room_has_gone():
    town = Town()
    ann, _ = town.room(2)
    town.host.store.away = True
    town.host.restart()
    town.run(2500)
    town.host.store.away = False
    town.run(300)
    assert (len(ann.status.room.members), ann.session.phase, ann.notices()) == (2, "online", [])


def test_members_who_log_in_before_the_store_answers_get_their_room_when_it_does():
    town = Town()
    ann, bob = town.room(2)
    town.host.store.away = True
    town.host.restart()
    town.run(8000)
    ask(town, bob, messages.Queue(("groove",)))
    town.host.store.away = False
    town.run(1000)
    assert (members(ann, "name"), bob.status.room) == (["p0"], None)


@pytest.mark.parametrize("why", ["nobody returns", "stale", "damaged"])
def test_saved_room_is_dropped_when_it_is_of_no_use(why):
    town = Town()
    (owner,) = town.room(1)
    owner.kill()
    (events,) = town.host.store.streams.values()
    if why == "damaged":
        events[1] = events[1][:-9]
    elif why == "stale":
        events[0] = codec.pack(codec.unpack(events[0]) - STALE_MS)
    town.host.restart()
    town.run(RETURN_MS + 1000 if why == "nobody returns" else 1000)
    assert town.host.store.streams == {}
    assert town.arrive(identity=owner.identity).status.room is None
