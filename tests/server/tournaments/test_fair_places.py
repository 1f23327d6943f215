"""Removal and absence earn no place, and nobody is surprised by a start."""

import sys

import pytest

from deadheat_protocol.features.tournaments import Plan, TieBreak
from deadheat_protocol.match.results import Player
from deadheat_protocol.text.tournament_words import table_note
from deadheat_server.features.tournaments import events
from deadheat_server.features.tournaments.record import TournamentRecord
from deadheat_server.features.tournaments.view import view_of
from deadheat_server.records import Moderation
from tests.rigs.tournaments import Hall


@pytest.mark.parametrize("how", ["removed", "held", "players"])
def test_a_player_who_is_put_out_in_their_semi_final_forfeits_it(how):
    hall = Hall(match_seconds=6).create("knockout", first_to=1, players=4)
    (ann,) = hall.enter("ann")
    hall.organise("add_bots", "easy", 3)
    hall.playing()
    if how == "removed":
        hall.organise("remove", ann.identity.id)
    else:
        moderation = Moderation(**{how: frozenset([ann.identity.id])})
        hall.host.carry_out(hall.host.lobby.moderate(moderation, int(hall.world.now_ms)))
    semi, _, final, _ = hall.finish().fixtures
    assert (semi.state, semi.matches, final.state) == ("awarded", (), "played")
    assert ({*semi.players} - {ann.identity.id}) < {*final.players}
    assert hall.table()[-1][:2] == (4, "ann")


def test_neither_of_two_absent_players_goes_through():
    hall = Hall().create("knockout", first_to=1)
    hall.organise("add_bots", "medium", 2)
    for person in (*hall.enter("top", rating=2000), *hall.enter("bottom", rating=1000)):
        person.kill()
    hall.organise("start")
    assert None in hall.finish().fixtures[2].players
    assert [(place, name) for place, name, _ in hall.table()][2:] == [(3, "top"), (3, "bottom")]


def test_someone_who_was_drawn_in_a_heat_but_missed_it_has_not_played():
    record = TournamentRecord("KRMX", events.Created(Plan("heats", ("groove",)), Player("o", "o", False), ""))
    entries = (events.Entered(Player(name, name, False), 1500) for name in "abc")
    played = events.Played("m", ("a", "b"), (1, 2), (9, 0))
    for event in (*entries, events.Started(), events.RoundBegan(()), events.Ordered("m", 0), played):
        record.apply(event)
    assert view_of(record).played == {"a", "b"}


def test_one_that_was_announced_for_sixteen_waits_for_them():
    hall = Hall().create(players=16)
    hall.organise("add_bots", "easy")
    hall.enter("ann")
    hall.organiser.kill()
    hall.run(400_000)
    assert (hall.view.state, hall.view.next_in_ms) == ("open", None)


def test_a_pause_counts_down_while_its_organiser_is_away_and_a_replay_waits_after_it():
    hall = Hall().create(players=2, pause_s=20)
    ann, _ = hall.enter("ann", "bob")
    match = hall.playing()
    for order in [("pause",), ("play_again", match), ("resume",)]:
        hall.organise(*order)
    assert hall.view.fixtures[0].due_in_ms > 7000
    hall.organise("pause")
    hall.organiser.kill()
    hall.until(lambda: ann.part.tournament.next_in_ms)
    assert (ann.part.tournament.paused, ann.part.tournament.next_in_ms) == (True, 60_000)


def test_the_time_to_go_falls_through_a_final():
    hall = Hall(match_seconds=20).create("knockout", players=2)
    hall.enter("ann", "bob")
    hall.playing()
    before = hall.view.left_ms
    hall.run(10_000)
    assert before - hall.view.left_ms == pytest.approx(10_000, abs=500)


@pytest.mark.parametrize(("edition", "second", "by"), [(1, "b", "seed"), (events.EDITION, "c", "meetings")])
def test_meetings_settle_the_cut_unless_it_was_stored_under_the_first_rules(edition, second, by):
    plan = Plan("heats", ("groove",), rounds=3)
    record = TournamentRecord("KRMX", events.Created(plan, Player("o", "o", False), "", edition))
    for name in "abcde":
        record.apply(events.Entered(Player(name, name, False), 1500))
    record.apply(events.Started())
    for index, order in enumerate(["acbde", "acbde", "abdce"]):
        record.apply(events.RoundBegan(()))
        record.apply(events.Ordered(f"m{index}", index))
        record.apply(events.Played(f"m{index}", tuple(order), (1, 2, 3, 4, 5), (0,) * 5))
    assert [points for _, _, points in record.table()] == [300, 175, 175, 100, 0]
    record.apply(events.RoundBegan(()))
    assert record.format.fixtures[-1].players == ["a", second]
    assert record.format.tie_break("abcde") == TieBreak(second, "bc".replace(second, ""), by)
    reason = "from b on their meetings" if by == "meetings" else "from c as the higher seed"
    assert table_note(view_of(record)) == f"Level on points, {second} takes the last place in the final {reason}."
    record.apply(events.Ordered("final", 3))
    record.apply(events.Played("final", (second, "a"), (1, 2), (9, 0)))
    assert table_note(view_of(record)).endswith("The final gives the top places, and points the rest.")


def test_an_ended_tournament_follows_moderation_and_keeps_no_old_copy_of_it():
    hall = Hall().create("knockout", first_to=1)
    (ann,) = hall.enter("ann")
    hall.organise("add_bots", "easy", 1)
    hall.organise("start")
    hall.finish()
    old, unused = Moderation(moderators=frozenset("m")), Moderation()
    hall.host.lobby.moderate(old, int(hall.world.now_ms))
    assert "ann" in [name for _, name, _ in hall.table()]
    hall.host.lobby.moderate(Moderation(names={ann.identity.id: frozenset(["ann"])}), int(hall.world.now_ms))
    assert sys.getrefcount(old) == sys.getrefcount(unused)
    assert "ann" not in [name for _, name, _ in hall.table()]
