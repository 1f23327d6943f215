"""How matches end when players leave, drop or come back."""

import pytest

from deadheat_client.net.link import LINKS
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.match.replay import differences, read_replay, recompute
from deadheat_protocol.wire import messages
from tests.rigs.town import Person, Town

FOR_EVER = 10**7


def uneven_duel(town):
    """The first plays and the second does not."""
    winner, loser = town.duel()
    return winner.play_as_bot("hard"), loser


def places(town, *people):
    (record,) = town.host.records
    assert differences(record.result, recompute(read_replay(record.replay), CATALOG)) == []
    by_id = {player.id: player.place for player in record.result.players}
    return record.result.end, *(by_id[person.identity.id] for person in people)


@pytest.mark.parametrize("how", ["drops", "leaves"])
def test_winner_who_disconnects_after_the_end_keeps_the_win(how):
    town = Town()
    winner, loser = uneven_duel(town)
    town.at(winner, 10_050)
    winner.kill() if how == "drops" else winner.leave()
    town.ended(loser)
    town.run(30_000)
    assert places(town, winner, loser) == ("finished", 1, 2)


def test_winner_whose_link_returns_after_the_end_is_shown_the_result():
    town = Town()
    winner, loser = uneven_duel(town)
    town.at(winner, 9900)
    winner.lose_link(8000)
    town.until(lambda: winner.pilot.results)
    assert winner.pilot.results == [loser.match.ended.result]


@pytest.mark.parametrize(("how", "end"), [("drops", "finished"), ("leaves", "forfeit")])
def test_loser_who_goes_just_before_the_end_still_loses(how, end):
    town = Town()
    winner, loser = uneven_duel(town)
    town.at(winner, 9900)
    loser.kill() if how == "drops" else loser.leave()
    town.until(lambda: winner.pilot.results)
    assert places(town, winner, loser) == (end, 1, 2)
    assert winner.pilot.results[0].rated


@pytest.mark.parametrize("when_ms", [-2500, 6000])
def test_leaving_forfeits_at_once_even_when_ahead_or_in_the_countdown(when_ms):
    town = Town()
    leader, other = uneven_duel(town)
    town.at(leader, when_ms)
    leader.leave()
    town.run(1000)
    assert places(town, leader, other) == ("forfeit", 2, 1)
    assert other.match.ended.result.rated


def test_forfeit_arrives_even_if_the_match_is_dismissed_while_the_link_is_down():
    town = Town(match_seconds=60)
    ann, bob = town.duel()
    town.at(ann, 1000)
    ann.lose_link(2500)
    town.run(2000)
    ann.leave()
    ann.tell(ann.session.dismiss_match)
    town.run(3000)
    assert places(town, ann, bob) == ("forfeit", 2, 1)


def test_15_seconds_away_forfeits_and_the_others_see_it_coming():
    town = Town(match_seconds=60)
    leader, other = uneven_duel(town)
    town.at(leader, 8000)
    leader.lose_link(FOR_EVER)
    town.run(2500)
    assert 22_400 <= other.match.presence.forfeit_ms[leader.match.begin.seat] <= 23_000
    assert other.match.presence.forfeit_ms[other.match.begin.seat] is None
    town.at(other, 22_300)
    assert not town.host.records
    town.at(other, 22_400)
    town.run(2000)
    assert places(town, leader, other) == ("forfeit", 2, 1)


def test_seat_that_is_briefly_away_at_the_end_is_placed_by_its_score():
    town = Town()
    leader, other = uneven_duel(town)
    town.at(leader, 6000)
    leader.kill()
    town.ended(other)
    assert places(town, leader, other) == ("finished", 1, 2)


@pytest.mark.parametrize(("gap_ms", "expected"), [(1200, ("aborted", None, None)), (3000, ("forfeit", 2, 1))])
def test_when_everyone_is_gone_the_first_forfeits_unless_they_dropped_together(gap_ms, expected):
    town = Town(match_seconds=60)
    first, second = uneven_duel(town)
    town.at(first, 5000)
    first.lose_link(FOR_EVER)
    town.run(gap_ms)
    second.lose_link(FOR_EVER)
    town.until(lambda: town.host.records)
    assert places(town, first, second) == expected
    assert town.host.records[0].result.rated == (expected[0] == "forfeit")


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("outage_ms", [3000, 3333, 3666, 9000])
def test_client_resumes_by_itself_within_a_second_and_five_round_trips(link, outage_ms):
    town = Town(match_seconds=20)
    ann, bob = town.duel(town.arrive("ann", link=link), town.arrive("bob"))
    match = ann.match
    town.at(ann, 2000)
    ann.lose_link(outage_ms)
    town.run(outage_ms)
    assert match.phase == "reconnecting"
    model = LINKS[link]
    town.until(lambda: match.phase == "live", 1000 + 5 * (model.up_ms + model.down_ms + 2 * model.jitter_ms))
    ann.play_as_bot("hard")
    town.ended(bob)
    assert places(town, ann, bob) == ("finished", 1, 2)
    assert match.desyncs == 0


@pytest.mark.parametrize("link", ["broadband", "far"])
def test_restarted_client_returns_to_its_seat_and_plays_on(link):
    town = Town(match_seconds=20)
    ann, bob = town.duel(town.arrive("ann", link=link), town.arrive("bob"))
    ann.play_as_bot("hard")
    town.at(ann, 7000)
    ann.kill()
    town.run(1000)
    before = town.host.lobby.placements.live().matches[0].players[ann.match.begin.seat].score
    again = Person(town.world, town.host, ann.identity, ann.hardware)
    again.tell(lambda: again.session.claim(ann.status.seat, again.local_ms))
    town.until(lambda: again.match.phase == "live", 1000 + 5 * (LINKS[link].up_ms + LINKS[link].down_ms))
    assert again.match.begin.seat == ann.match.begin.seat
    again.play_as_bot("hard")
    placing = town.ended(bob).players[ann.match.begin.seat]
    assert placing.score > before > 0
    assert placing.voided == 0


def test_client_that_wakes_from_a_long_sleep_logs_in_again():
    town = Town()
    ann = town.arrive()
    ann.sleep(600_000, clock_stops=False)
    town.run(603_000)
    assert ann.session.phase == "online"


def test_player_in_a_match_gets_back_in_while_the_store_is_away():
    town = Town(public_url="wss://server.test", max_new_identities=1)
    ann, _ = town.duel()
    town.host.store.away = True
    for _ in range(3):
        ann.reset_connections()
        town.run(2000)
    assert (ann.session.phase, ann.match.phase) == ("online", "live")


def test_moves_made_while_cut_off_are_void_and_the_player_is_told():
    town = Town(match_seconds=20)
    ann, _ = town.duel(game="groove")
    match = ann.match
    ann.play_as_bot()
    town.at(ann, 2000)
    ann.lose_link(4000)
    town.run(6000)
    assert match.voids > 0
    assert match.last_void[1] == "late"
    assert match.desyncs == 0


def test_second_client_takes_over_the_seat_and_the_first_is_told():
    town = Town()
    old, bob = town.duel()
    town.at(old, 2000)
    new = town.arrive(identity=old.identity)
    town.begun(new)
    town.run(3000)
    assert old.session.phase == "closed"
    assert "another window" in old.session.failure
    assert new.match.phase == "live"
    assert len(town.host.node.matches[bob.match.id].audience) == 2


def test_match_goes_on_without_one_of_three_who_is_placed_last_and_may_queue_again():
    town = Town()
    people = town.room(3)
    for person in people:
        person.ask(messages.Ready(True))
    town.begun(*people)
    people[0].play_as_bot("hard")
    town.at(people[0], 6000)
    people[0].pilot = None
    people[0].leave()
    people[0].ask(messages.LeaveRoom())
    town.run(1500)
    people[0].ask(messages.Queue(("groove",)))
    town.run(300)
    assert people[0].status.queued == ("groove",)
    town.ended(*people[1:])
    assert places(town, *people) == ("finished", 3, 1, 1)


def test_restart_with_an_empty_store_returns_players_to_the_lobby_with_nothing_left_behind():
    town = Town()
    ann, bob = town.duel()
    owner, _ = town.room(2)
    town.host.store.streams.clear()
    town.host.restart()
    town.run(3000)
    assert [person.match.phase for person in (ann, bob)] == ["lost", "lost"]
    assert "restarted" in ann.match.failure
    assert ann.session.phase == "online"
    assert ann.status == owner.status == messages.Status()
    assert owner.notices() == ["room_lost"]
    assert town.leftovers() == {"lines", "guests"}


def test_when_everyone_leaves_nothing_is_left_behind():
    town = Town(match_seconds=60)
    people = [*town.duel(), *town.room(3), town.arrive()]
    for person in people[2:5]:
        person.ask(messages.Ready(True))
    people[5].ask(messages.Queue(("groove",)))
    town.begun(*people[:5])
    town.run(1000)
    assert len(town.leftovers()) == 9
    for index, person in enumerate(people):
        person.kill() if index % 2 else person.lose_link(FOR_EVER)
    town.run(50_000)
    assert town.leftovers() == set()
