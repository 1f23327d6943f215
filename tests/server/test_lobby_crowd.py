"""A restless crowd asks for anything in any order, and the lobby stays whole."""

import pytest

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.features import social
from deadheat_protocol.wire import messages
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.features.rooms import rooms
from deadheat_server.features.rooms.feature import RoomFeature
from tests.rigs.town import Town

STEPS = 600


def any_request(random, people):
    other, game, flag = random.choice(people), random.choice([*CATALOG]), random.random() < 0.6
    their_id, their_room = other.identity.id, other.status.room
    option = random.choice(["by_place", "turns", "held", "closed", "locked"])
    often = [messages.Accept(), messages.Ready(True), messages.JoinRoom(their_room.code if their_room else "KKKK")]
    return random.choice(
        [
            *often * 4,
            *[social.AnswerChallenge(their_id, flag), social.SendChallenge(their_id, game)] * 3,
            messages.Queue((game, "breakpoint")),
            messages.Cancel(),
            messages.Rematch(),
            messages.CreateRoom(game),
            messages.LeaveRoom(),
            messages.RoomOptions((game, "groove"), random.randrange(3), **{option: not flag}),
            messages.Swap(their_id if flag else None, random.choice(people).identity.id),
            messages.Remove(their_id),
            messages.AddBot("easy"),
            messages.NewCode(),
            social.Say("so_close"),
            social.Block(their_id, not flag),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_nobody_is_in_two_places_and_nothing_is_left_when_all_have_gone(seed, monkeypatch):
    monkeypatch.setattr(rooms, "RETURN_MS", 20_000)
    town = Town(seed, match_seconds=1, max_matches=2)
    random, people = town.world.random, [town.arrive(f"p{number}") for number in range(10)]
    for _ in range(STEPS):
        index, chance = random.randrange(len(people)), random.random()
        if chance < 0.003:
            town.host.restart()
        elif chance < 0.02:
            people[index].lose_link(random.choice([500, 6000, 50_000]))
        elif chance < 0.04:
            people[index].kill()
            people[index] = town.arrive(identity=people[index].identity)
        else:
            people[index].ask(any_request(random, people))
        town.run(150)
        lobby = town.host.lobby
        duelling = [
            *lobby.feature(QueueFeature).duels.queue.tickets,
            *lobby.feature(QueueFeature).duels.offers.by_guest,
        ]
        assert len({*duelling, *lobby.feature(RoomFeature).rooms.by_guest}) == len(duelling) + len(
            lobby.feature(RoomFeature).rooms.by_guest
        )
        assert not [guest for guest in duelling if guest.player.id in lobby.placements.by_player]
    assert town.host.records
    for person in people:
        person.kill()
    town.run(90_000)
    assert town.leftovers() == set()
    assert not [stream for stream in town.host.store.streams if stream.startswith("room/")]
