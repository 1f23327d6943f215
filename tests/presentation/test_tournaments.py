"""Making, entering, playing and organising a tournament, through the models alone."""

from datetime import UTC, datetime, timedelta

import pytest

from deadheat_client.address import Address
from deadheat_client.presentation.boards.bracket import Bracket
from deadheat_client.presentation.boards.podium import Podium
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.tournaments.listing import TournamentsPart
from deadheat_client.presentation.screens.tournaments.outlook import general_outlook, outlook_for
from deadheat_client.presentation.screens.tournaments.tournament import TournamentMatchModel, TournamentModel
from deadheat_client.presentation.screens.visit import Visit
from deadheat_protocol.features.seasons import PodiumPlace, Season, SeasonLine, SeasonPlace, Trophies
from deadheat_protocol.features.tournaments import Tournaments
from deadheat_protocol.text.tournament_words import table_note
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.api import PlayerPage
from deadheat_server.records import Moderation
from tests.rigs.models import Player
from tests.rigs.tournaments import Hall


def opened(hall, name="ann", enter=True):
    player = Player(hall, name)
    player.enter_lobby().part(TournamentsPart).open(hall.code.lower(), enter=enter)
    hall.until(lambda: player.top.tournament and (player.top.part.standing or not enter))
    return player, player.top


def says(hall, model, words):
    hall.until(lambda: words in str(model.outlook(hall.world.now_ms)), step_ms=100)


def test_three_presses_from_the_lobby_make_a_tournament_with_its_maker_in_it():
    hall = Hall(match_seconds=0)
    ann = Player(hall, "ann")
    ann.do(ann.enter_lobby().part(TournamentsPart).action)
    ann.tap("new")
    form = ann.top
    assert form.estimate == "About 10 min"
    form.create(" Friday ")
    form.create(" Friday ")
    model = ann.wait_for(TournamentModel)
    assert model.entry is None
    says(hall, model, "You are in · It needs two players. Share the code, or add bots under Organise.")
    assert (model.tournament.title, model.control.run, len(hall.feature.runners)) == ("Friday", None, 1)
    assert [type(each) for each in ann.models] == [LobbyModel, TournamentModel]
    ann.tap("organise")
    ann.tap("add_bots")
    hall.until(lambda: model.control.run)
    ann.do(model.control)
    says(hall, model, "Round 1 of 6 · Breakpoint. It starts in 5 s.")


def test_the_organiser_turns_their_screen_into_its_tv_which_stays_for_the_podium():
    hall = Hall()
    ann = Player(hall, "ann")
    ann.do(ann.enter_lobby().part(TournamentsPart).action)
    ann.tap("new")
    ann.tap("enters")
    ann.tap("rounds", "1")
    ann.top.create("")
    model = ann.wait_for(TournamentModel)
    hall.code = model.code
    ann.platform.answers[f"/api/tournaments/{hall.code}"] = lambda _: hall.view
    hall.enter("bob", "cy")
    hall.until(lambda: model.control.run)
    ann.do(model.control)
    ann.tap("organise")
    assert ann.says(f"http://server.test:7457/tv?tournament={hall.code}")
    ann.tap("tv")
    tv = ann.top
    hall.until(lambda: tv.frame)
    hall.finish()
    hall.until(lambda: tv.director.scene == "board")
    assert (ann.models[-2:], tv.tv, type(tv.intermission.board(0)[0])) == ([model, tv], True, Podium)


def test_a_player_is_led_from_the_table_to_each_match_and_back_and_ends_at_the_podium():
    hall = Hall().create(rounds=1, pause_s=15)
    ann, model = opened(hall, enter=False)
    ann.do(model.entry)
    hall.organise("add_bots", "hard", 3)
    hall.organise("start")
    match = ann.wait_for(TournamentMatchModel)
    hall.until(lambda: match.report)
    assert match.line.startswith("Final · As the table stands, you will watch it. Breakpoint. It starts in 1")
    assert ann.wait_for(TournamentModel) is model
    assert [(row.you, row.lit) for row in model.board.rows][::3] == [(False, True), (True, False)]
    assert model.board.heading == "Table · the top 2 play the final"
    watched = ann.wait_for(TournamentMatchModel)
    hall.until(lambda: watched.frame)
    assert (watched.frame.seat, len(watched.frame.players)) == (None, 2)
    assert ann.says(f"Tournament {hall.code} · Final")
    ann.wait_for(TournamentModel)
    assert (type(model.board), model.outlook(0).headline) == (Podium, "You came 4th of 4")
    assert [row.note for row in model.boards[1].rows] == ["finalist", "finalist", "", ""]


def test_a_knockout_names_the_opponent_and_counts_down_to_a_walkover():
    hall = Hall().create("knockout")
    _, model = opened(hall)
    _, cy = hall.enter("bob", "cy")
    (dee,) = hall.enter("dee")
    dee.kill()
    hall.organise("start")
    says(hall, model, "Semi-finals · Breakpoint against dee. It starts in 2 s.")
    says(hall, model, "Waiting for dee. You get a walkover in 30 s.")
    assert isinstance(model.board, Bracket)
    assert str(general_outlook(hall.view, 0)) == "Semi-finals · Waiting 30 s more for dee."
    cy.kill()
    says(hall, model, "Final")


def test_a_beaten_semi_finalist_is_not_told_that_they_are_through():
    hall = Hall().create("knockout", first_to=1)
    _, model = opened(hall)
    hall.organise("add_bots", "hard")
    hall.enter("bob", rating=1600)[0].kill()
    hall.enter("cy", rating=1550)
    hall.organise("start")
    says(hall, model, "Third place · You play when this round is over.")


def test_an_absent_player_is_told_why_they_are_out_and_the_table_why_they_are_last():
    hall = Hall().create("knockout", first_to=1)
    hall.organise("add_bots", "hard", 2)
    (ann,) = hall.enter("ann")
    ann.kill()
    hall.organise("start")
    hall.playing(2)
    told = outlook_for(hall.view, hall.view.standing(ann.identity.id), 0)
    assert str(told).startswith("You are out · You were not there for your match.")
    assert "Those who never played come last." in table_note(hall.finish())


def test_a_rooms_watcher_is_told_the_series():
    hall = Hall()
    owner, guest = hall.room(2)
    owner.ask(messages.RoomOptions(("breakpoint",), first_to=3))
    ann = Player(hall, "ann")
    ann.enter_lobby().join_room(owner.status.room.code)
    hall.until(lambda: len(owner.status.room.members) == 3)
    owner.ask(messages.Swap(None, ann.profile.player_id))
    for person in (owner, guest):
        person.ask(messages.Ready(True))
    hall.until(lambda: ann.says("p0 0–0 p1 · first to 3"), limit_ms=30_000)


def test_leaving_asks_first_and_the_same_code_leads_back_in():
    hall = Hall().create(players=3)
    ann, model = opened(hall)
    model.back()
    assert ann.says("Your entry is withdrawn.")
    ann.top.back()
    hall.organise("add_bots", "easy", 2)
    model.back()
    assert ann.says("Your points are kept.")
    ann.do(ann.wait_for(Confirm).yes)
    hall.run(500)
    assert hall.view.standing(ann.profile.player_id).attendance == "left"
    ann.do(ann.top.part(TournamentsPart).action)
    ann.tap("resume")
    hall.until(lambda: ann.top.entry)
    ann.do(ann.top.entry)
    ann.wait_for(TournamentMatchModel)


def test_someone_who_starts_the_client_again_is_taken_back_to_their_tournament():
    hall = Hall().create(listed=False)
    ann, _ = opened(hall)
    ann.quit()
    hall.run(20_000)
    ann.enter_lobby()
    says(hall, ann.wait_for(TournamentModel), "You are in")
    assert hall.view.standings[0].attendance == "here"


def test_its_code_works_in_the_lobbys_field_for_a_rooms():
    hall = Hall().create()
    ann = Player(hall, "ann")
    ann.platform.answers[f"/api/tournaments/{hall.code}"] = hall.view
    ann.enter_lobby().join_room(hall.code)
    assert (ann.wait_for(TournamentModel).code, ann.toasts) == (hall.code, [])


def test_a_scheduled_one_keeps_its_entrant_who_goes_away_and_calls_them_back():
    hall = Hall()
    hall.host.set_clock(datetime.now(UTC).isoformat())
    ann = Player(hall, "ann")
    hall.host.lobby.moderate(Moderation(moderators=frozenset([ann.profile.player_id])), 0)
    ann.do(ann.enter_lobby().part(TournamentsPart).action)
    ann.tap("new")
    ann.tap("scheduled")
    ann.tap("repeat", "2")
    ann.top.create("Friday")
    model = ann.wait_for(TournamentModel)
    hall.code = model.code
    says(hall, model, "20:00, among those who are here then.")
    ann.platform.answers["/api/tournaments"] = lambda _: Tournaments((hall.view,))
    model.back()
    hall.until(lambda: ann.says("Every week"), step_ms=500)
    assert (type(ann.top), hall.view.standings[0].attendance) == (LobbyModel, "away")
    hall.host.set_clock((datetime.fromisoformat(hall.view.starts_at) - timedelta(minutes=2)).isoformat())
    says(hall, ann.wait_for(TournamentModel), "Stay on this screen to play.")


def test_a_late_comer_reads_that_they_play_next_round_and_a_removed_player_is_offered_no_way_in():
    hall = Hall(match_seconds=30).create()
    bob, removed = opened(hall, "bob")
    hall.organise("remove", bob.profile.player_id)
    says(hall, removed, "You were removed")
    assert removed.entry is None
    hall.organise("add_bots", "easy", 2)
    hall.organise("start")
    ann = Player(hall, "ann")
    ann.enter_lobby().part(TournamentsPart).open(f"HTTP://SERVER.TEST/TOURNAMENTS/{hall.code}")
    model = ann.top
    hall.playing()
    hall.run(7000)
    ann.do(model.entry)
    says(hall, model, "You play next round")
    hall.run(4000)
    assert ann.top is model


def test_tv_mode_returns_after_the_organisers_own_match():
    hall = Hall()
    ann = Player(hall, "ann")
    ann.do(ann.enter_lobby().part(TournamentsPart).action)
    ann.tap("new")
    ann.top.create("")
    hall.code = (model := ann.wait_for(TournamentModel)).code
    hall.enter("bob")
    hall.until(lambda: model.control.run)
    ann.do(model.control)
    ann.tap("organise")
    ann.tap("tv")
    tv = type(ann.top)
    ann.wait_for(TournamentMatchModel)
    assert ann.wait_for(tv).tv


def test_the_season_turns_back_to_a_champion_whose_profile_has_their_trophies():
    ann = Player(Hall(), "ann")
    line = SeasonLine(1, "bob", "Bob", False, 125, 25, 100, 0)
    trophies = Trophies(1, (PodiumPlace("KRMX", "Friday", 1, True),), 1, (SeasonPlace("2026-12", 1, 125, True),))
    ann.platform.answers["/api/seasons"] = Season("2027-01", 0, (), over=False)
    ann.platform.answers["/api/seasons/2026-12"] = Season("2026-12", 1, (line,), over=True)
    ann.platform.answers["/api/players/bob"] = PlayerPage("bob", "Bob", False, "breakpoint", None, None, (), None)
    ann.platform.answers["/api/players/bob/trophies"] = trophies
    ann.enter_lobby()
    ann.tap("season")
    ann.tap("earlier")
    ann.tap("player bob")
    ann.town.until(lambda: ann.says("1 podium · 1 daily win") and ann.says("Champion"))


@pytest.mark.parametrize(("host", "times"), [("192.168.1.20", 1), ("play.example.org", 0)])
def test_a_lobby_on_a_lan_says_once_that_there_is_one_to_enter(host, times):
    hall = Hall().create(title="Friday")
    ann = Player(hall, "ann")
    ann.platform.answers["/api/tournaments"] = lambda _: Tournaments((hall.view,))
    ann.open(LobbyModel, Visit(ann.platform, Address(host), "ann"))
    said = {toast for _ in range(15) for toast in hall.run(1000) or ann.toasts}
    assert [toast.message for toast in said] == ["“Friday” is open for entries."] * times


def test_a_wrong_code_says_so():
    hall = Hall()
    ann = Player(hall, "ann")
    ann.enter_lobby().part(TournamentsPart).open("KKKK")
    hall.run(500)
    assert "no tournament with that code" in ann.toasts[0].message
    assert ann.top.lookup.failure


def test_the_organiser_removes_replays_and_cancels_each_after_a_question():
    hall = Hall(match_seconds=20)
    ann = Player(hall, "ann")
    ann.do(ann.enter_lobby().part(TournamentsPart).action)
    ann.tap("new")
    ann.tap("enters")
    ann.top.create("")
    model = ann.wait_for(TournamentModel)
    hall.code = model.code
    bob, *_ = hall.enter("bob", "cy", "dee")
    hall.run(200)
    ann.do(model.control)
    first = hall.playing()
    ann.tap("organise")
    ann.tap(f"remove {bob.identity.id}")
    ann.do(ann.top.yes)
    assert sorted(ann.control(f"play_again {first}").label.split(", ")) == ["bob", "cy", "dee"]
    ann.tap(f"play_again {first}")
    ann.do(ann.top.yes)
    hall.until(lambda: hall.view.live and hall.view.live[0].match != first)
    assert [player.name for player in hall.view.live[0].players] == ["cy", "dee"]
    ann.tap("cancel_tournament")
    ann.do(ann.top.yes)
    says(hall, model, "Cancelled")
    assert (ann.top, ann.control("organise")) == (model, None)
