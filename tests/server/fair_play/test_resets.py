"""A reset name in what is going on at the time, in the simulator."""

import pytest

from deadheat_protocol.features.social import Block, Privacy
from deadheat_protocol.names import plain_name
from deadheat_protocol.wire import messages
from deadheat_server.features.rooms.feature import RoomFeature
from deadheat_server.records import Moderation
from tests.rigs.records import record
from tests.rigs.town import Town


def reset(town, person):
    names = {person.identity.id: frozenset([person.identity.name.upper()])}
    town.host.node.hide_names(names)
    town.host.lobby.moderate(Moderation(names=names), int(town.world.now_ms))
    return plain_name(person.identity.id)


def test_name_leaves_the_live_list_a_new_spectators_view_and_the_result():
    town = Town(match_seconds=3)
    ann, bob = town.duel()
    town.run(500)
    expected = {reset(town, ann), "bob"}
    (live,) = town.host.lobby.placements.live().matches
    town.begun(watcher := town.spectator(live.match))
    for players in (live.players, watcher.match.begin.players, town.ended(ann, bob).players):
        assert {player.name for player in players} == expected


def test_name_leaves_the_winners_line_of_a_room_that_its_player_has_left():
    town = Town()
    owner, winner = town.room(2)
    owner.ask(messages.RoomOptions(first_to=1))
    town.run(300)
    room = town.host.lobby.feature(RoomFeature).rooms.by_code[owner.status.room.code]
    room.tally.add(record(winner.session.you, owner.session.you).result)
    winner.ask(messages.LeaveRoom())
    town.until(lambda: len(owner.status.room.members) == 1)
    assert owner.status.room.winner.name == "p1"
    plain = reset(town, winner)
    town.until(lambda: owner.status.room.winner.name == plain)


@pytest.mark.parametrize("is_online", [True, False])
def test_name_leaves_a_blocked_list_at_once(is_online):
    town = Town()
    ann, rude = town.arrive("ann"), town.arrive("Rude")
    ann.ask(Block(rude.identity.id))
    if not is_online:
        rude.tell(rude.session.close)
        town.until(lambda: rude.identity.id not in town.host.lobby.guests)

    def blocked():
        return [each.name for each in (ann.session.news.latest(Privacy) or Privacy()).blocked]

    town.until(lambda: blocked() == ["Rude"])
    plain = reset(town, rude)
    town.until(lambda: blocked() == [plain])
