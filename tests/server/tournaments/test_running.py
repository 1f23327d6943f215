"""Tournaments in the lobby: entering, the organiser's orders, absences, restarts and limits."""

import pytest
from msgspec.structs import replace

from deadheat_protocol.features.tournaments import Organise, TournamentReminder
from deadheat_protocol.match.replay import differences, read_replay, recompute
from deadheat_protocol.wire import messages
from deadheat_server.features.tournaments import feature
from deadheat_server.records import Moderation
from tests.rigs.tournaments import Hall

PUBLIC = {"public_url": "wss://server.test"}


def test_the_servers_bots_play_it_to_the_end_without_the_organiser():
    hall = Hall().create(games=("breakpoint", "groove"), rounds=2, players=9)
    hall.organise("add_bots", "hard", 4)
    hall.organise("add_bots", "easy", 5)
    hall.organiser.kill()
    tournament = hall.finish()
    assert (tournament.state, tournament.round, len(tournament.matches)) == ("finished", 3, 5)
    assert tournament.standings[0].name.startswith("Hard Bot")
    for record in hall.host.records:
        replay = read_replay(record.replay)
        assert (record.result.rated, record.result.tournament) == (False, hall.code)
        assert differences(record.result, recompute(replay, hall.catalog)) == []
        assert all(player.moves for player in record.result.players)
        assert all(replay.pointers)


def test_a_late_comer_joins_the_next_round_and_a_leaver_returns_to_their_points():
    hall = Hall().create(rounds=3, players=3)
    ann, *_ = hall.enter("ann", "bob", "cy")
    hall.playing()
    hall.enter("dee")
    hall.until(lambda: hall.view.matches)
    ann.tell(ann.part.leave)
    hall.playing(2)
    ann.tell(lambda: ann.part.enter(hall.code))
    hall.playing(4)
    assert hall.table() == [(1, "bob", 150), (1, "cy", 150), (3, "ann", 100), (3, "dee", 100)]
    assert hall.enter("eve")[0].notices() == ["entries_closed"]


def test_a_round_waits_a_moment_for_someone_who_has_just_dropped():
    hall = Hall().create(players=3)
    ann, *_ = hall.enter("ann", "bob", "cy")
    ann.lose_link(9000)
    ann.reset_connections()
    hall.host.lobby.closed(hall.host.lobby.guests[ann.identity.id].connection, int(hall.world.now_ms))
    hall.playing()
    assert ann.identity.id in hall.view.fixtures[0].players


@pytest.mark.parametrize(("away_ms", "state"), [(50_000, "live"), (80_000, "awarded")])
def test_a_knockout_gives_an_absent_player_a_minute(away_ms, state):
    hall = Hall().create("knockout")
    ann, _ = hall.enter("ann", "bob")
    ann.kill()
    hall.organise("start")
    hall.run(10_000)
    assert 50_000 < hall.view.fixtures[0].due_in_ms < 60_000
    hall.run(away_ms - 10_000)
    hall.enter("ann", identity=ann.identity)
    hall.run(1000)
    assert hall.view.fixtures[0].state == state
    assert hall.view.standings[0].name == ("bob" if state == "awarded" else "ann")


def test_someone_who_never_takes_their_seat_loses_by_walkover():
    hall = Hall().create("knockout", players=2)
    ann, _ = hall.enter("ann", "bob")
    ann.session.claim = lambda *_: None
    assert (hall.finish().fixtures[0].state, hall.table()) == ("awarded", [(1, "bob", 0), (2, "ann", 0)])


def test_endless_dead_heats_go_to_the_higher_seed():
    hall = Hall().create("knockout", players=2)
    hall.enter("low", rating=1400)
    hall.enter("high", rating=1600)
    assert (len(hall.finish().matches), hall.table()[0]) == (3, (1, "high", 0))


def test_a_pause_holds_the_next_round_until_the_organiser_resumes_or_stays_away():
    hall = Hall().create(players=2)
    hall.enter("ann", "bob")
    hall.playing()
    hall.organise("pause")
    hall.run(90_000)
    assert (hall.view.round, len(hall.view.matches), hall.view.next_in_ms) == (1, 1, None)
    hall.organise("resume")
    hall.playing(2)
    hall.organise("pause")
    hall.organiser.kill()
    hall.run(55_000)
    assert hall.view.paused
    hall.playing(3)


def test_it_starts_by_itself_if_the_organiser_never_comes_back():
    hall = Hall().create()
    ann, _ = hall.enter("ann", "bob")
    hall.organiser.kill()
    hall.run(30_000)
    assert 280_000 < ann.part.tournament.next_in_ms <= 300_000
    assert hall.finish().state == "finished"


def test_a_removed_player_comes_last_and_cannot_return():
    hall = Hall().create(players=3)
    ann, *_ = hall.enter("ann", "bob", "cy")
    hall.until(lambda: hall.view.matches)
    hall.organise("remove", ann.identity.id)
    ann.tell(lambda: ann.part.enter(hall.code))
    hall.playing(2)
    assert (ann.notices(), hall.table()[-1]) == (["removed", "removed"], (3, "ann", 50))
    assert ann.identity.id not in hall.view.fixtures[-1].players


@pytest.mark.parametrize("ended", [False, True])
def test_a_match_is_played_again_only_within_its_round(ended):
    hall = Hall().create(rounds=1, players=2)
    hall.enter("ann", "bob")
    first = hall.playing()
    hall.until(lambda: hall.view.matches or not ended)
    hall.organise("play_again", first)
    hall.playing(2)
    (second,) = hall.view.matches
    hall.organise("play_again", second)
    assert (second != first, hall.organiser.notices(), hall.table()[0][2]) == (True, ["too_late"], 50)


def test_cancelling_stops_its_matches_and_frees_its_players():
    hall = Hall().create(players=2)
    ann, _ = hall.enter("ann", "bob")
    hall.playing()
    hall.organise("cancel")
    hall.until(lambda: not ann.status.seat)
    ann.ask(messages.Queue(("groove",)))
    hall.run(500)
    assert (ann.part.tournament.state, hall.view.matches, ann.status.queued) == ("cancelled", (), ("groove",))


def test_wrong_requests_are_refused_with_their_cause():
    hall = Hall().create()
    (ann,) = hall.enter("ann")
    ann.ask(Organise("cancel"))
    for order in [("start",), ("remove", "nobody"), ("add_bots", "expert"), ("add_bots", "easy", 256)]:
        hall.organise(*order)
    assert hall.organiser.notices() == ["too_few", "no_such_member", "unknown_skill", "tournament_full"]
    assert (ann.notices(), hall.view.state) == (["not_organiser"], "open")
    for plan, code in [({"title": "a\x1b"}, "bad_title"), ({"games": ("chess",)}, "unknown_game")]:
        assert hall.create(**plan).organiser.notices() == [code]


def test_an_entrant_cannot_queue_between_rounds_until_they_leave():
    hall = Hall().create(players=2)
    ann, _ = hall.enter("ann", "bob")
    ann.ask(messages.Queue(("groove",)))
    ann.tell(ann.part.leave)
    ann.ask(messages.Queue(("groove",)))
    hall.run(500)
    assert (ann.notices(), ann.status.queued) == (["busy"], ("groove",))


def test_a_new_log_in_is_reminded_of_its_tournament_but_not_drawn_into_it():
    hall = Hall().create(title="Friday", players=3)
    ann, *_ = hall.enter("ann", "bob", "cy")
    ann.kill()
    again = hall.arrive(identity=ann.identity)
    hall.playing()
    assert (again.session.news.latest(TournamentReminder), again.match) == (
        TournamentReminder(hall.code, "Friday"),
        None,
    )


def test_an_entrant_who_logs_in_under_a_new_name_has_it_in_the_table():
    hall = Hall().create()
    (ann,) = hall.enter("Brisk Otter")
    hall.enter("ann", identity=replace(ann.identity, name="ann"))
    assert hall.table() == [(1, "ann", 0)]


def test_a_result_that_was_stored_just_before_a_crash_counts_once_and_is_not_played_again():
    hall = Hall().create(rounds=1, players=2)
    hall.enter("ann", "bob")
    match = hall.playing()
    hall.until(lambda: hall.host.records, step_ms=1)
    assert hall.view.matches == ()
    hall.host.restart()
    assert (hall.finish().matches[0], len(hall.host.records), hall.table()[0][2]) == (match, 2, 50)


def test_a_full_tournament_starts_although_a_crash_lost_its_start():
    hall = Hall().create(players=2)
    hall.enter("ann", "bob")
    hall.run(500)
    hall.host.store.streams[feature.CURRENT + hall.code].pop()
    hall.host.restart()
    hall.playing()


def test_no_match_is_ordered_while_the_store_is_away():
    hall = Hall().create()
    hall.enter("ann", "bob")
    hall.run(100)
    hall.host.store.away = True
    hall.organise("start")
    hall.run(30_000)
    assert hall.view.round == 0
    hall.host.store.away = False
    hall.playing()


def test_a_held_player_is_taken_out_and_kept_out():
    hall = Hall().create()
    (ann,) = hall.enter("ann")
    hall.host.lobby.moderate(Moderation(held=frozenset([ann.identity.id])), int(hall.world.now_ms))
    ann.tell(lambda: ann.part.enter(hall.code))
    hall.run(500)
    assert ("held" in ann.notices(), hall.view.standings) == (True, ())


def test_a_banned_organisers_title_is_not_shown():
    hall = Hall().create(title="Something rude")
    hall.host.lobby.moderate(Moderation(players=frozenset([hall.organiser.identity.id])), int(hall.world.now_ms))
    hall.run(500)
    assert (hall.view.title, hall.feature.listed(0)) == (f"Tournament {hall.code}", [])


def test_a_public_server_limits_tournaments_by_player_and_by_address_and_its_bots():
    hall = Hall(max_new_tournaments=3, **PUBLIC)
    ann, bob = (hall.visitor(name, address="203.0.113.9") for name in ("ann", "bob"))
    assert [bool(hall.create(organiser=who).code) for who in (ann, ann, ann, bob, bob)] == [1, 1, 0, 1, 0]
    assert ann.notices() == bob.notices() == ["too_many_tournaments"]
    hall.create().organise("add_bots", "easy", 33)
    assert hall.organiser.notices() == ["too_many_bots"]


def test_an_old_tournament_leaves_the_memory_but_keeps_its_code_and_its_table(monkeypatch):
    monkeypatch.setattr(feature, "RECENT", 1)
    hall = Hall().create(rounds=1, players=2)
    hall.organise("add_bots", "easy", 2)
    old = hall.finish()
    hall.create().organise("cancel")
    hall.run(500)
    hall.host.restart()
    ann = hall.visitor()
    ann.tell(lambda: ann.part.follow(old.tournament))
    ann.ask(messages.JoinRoom(old.tournament))
    hall.run(500)
    assert (list(hall.feature.runners), ann.part.tournament) == ([hall.code], old)
    assert "is a tournament" in ann.session.notices[0].text


def test_codes_grow_once_many_are_taken():
    hall = Hall()
    hall.host.store.streams |= {f"{feature.PAST}{n}": [b""] for n in range(2000)}
    hall.host.restart()
    assert len(hall.create().code) == 5
