"""The daily challenge's models, on a simulated server."""

import pytest

from deadheat_client.presentation.screens.daily.attempt import TryModel
from deadheat_client.presentation.screens.daily.boards import DailyModel
from deadheat_client.presentation.screens.daily.part import DailyPart
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.match.interrupted import InterruptedModel
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_protocol.features.daily import Board, BoardLine, DayWinners, PastWinners, StartTry, TryPace
from deadheat_protocol.games.pendulum import Tap
from deadheat_server.features.daily.feature import DailyFeature
from tests.rigs.models import Player
from tests.rigs.town import Town

GAME = "pendulum"


def at_the_boards(town, name="ann"):
    def board(_):
        daily = town.host.lobby.feature(DailyFeature)
        scores = daily.days.today().scores[GAME]
        return Board(GAME, daily.days.date, scores.total(daily.eligibility), scores.lines(daily.eligibility, 0, 8))

    player = Player(town, name)
    player.platform.answers["/api/daily"] = board
    player.enter_lobby().part(DailyPart).open(GAME)
    town.until(lambda: player.top.play.run)
    return player, player.top


def in_a_try(player, action):
    player.do(action)
    attempt = player.wait_for(TryModel)
    player.town.until(lambda: attempt.frame)
    return attempt


def clear_a_stage(player, attempt):
    town = player.town
    town.until(lambda: attempt.frame.now_ms > attempt.frame.step.state.stage.crossing_ms(0) - 150)
    town.run(attempt.frame.step.state.stage.crossing_ms(0) - 20 - attempt.source.time(town.world.now_ms))
    attempt.source.press(Tap(), town.world.now_ms)
    town.until(lambda: attempt.report and attempt.report.review and not player.platform.person.status.seat)
    return attempt.game_over


def end_it(player, attempt):
    attempt.back()
    player.do(player.wait_for(Confirm).yes)
    player.town.until(lambda: attempt.report and not player.platform.person.status.seat)


def test_try_is_played_taught_shared_kept_and_then_seen_on_the_board():
    player, boards = at_the_boards(Town(match_seconds=3))
    assert (boards.play.label, player.says("No score yet today"), player.rows) == ("Play try 1 of 3", True, [])
    attempt = in_a_try(player, boards.play)
    assert player.says("Daily challenge")
    over = clear_a_stage(player, attempt)
    assert (over.title, over.score, over.comparison) == ("Your best today", 1079, "Best 1,079 · 1st of 1")
    assert over.review.lesson == "You tap 20 ms early on average."
    player.tap("share")
    assert player.platform.clipboard.splitlines() == [
        "Dead Heat · Pendulum Hit, daily challenge of 1 Jan 2000",
        "1,079 points, 1st of 1",
        "🟩 100%",
        "http://server.test:7457/daily?game=pendulum",
    ]
    assert [(played.mode, played.score) for played in player.platform.history.everything()] == [("daily", 1079)]
    player.tap("see_board")
    player.town.until(lambda: player.rows)
    assert (player.top, boards.play.label) == (boards, "Play try 2 of 3")
    assert player.rows == [["1", f"ann #{player.profile.player_id[:4]}", "1,079", "Profile"]]


def test_newcomer_chases_the_last_place_whose_replay_opens_after_their_third_try():
    town = Town(match_seconds=3)
    ann, boards = at_the_boards(town)
    clear_a_stage(ann, in_a_try(ann, boards.play))
    record, asked = town.host.records[0], []
    bob, boards = at_the_boards(town, "bob")
    bob.platform.answers[f"/api/daily/pace/{record.result.match}"] = TryPace("m", record.story.series[0])
    bob.platform.answers[f"/api/matches/{record.result.match}/replay"] = lambda to: asked.append(to) or record.replay
    town.until(lambda: bob.rows)
    assert bob.control(ann.profile.player_id).id == "player"
    attempt = in_a_try(bob, boards.play)
    assert (attempt.pace.whose, attempt.pace.score) == ("1st place", 1079)
    for left in (2, 1):
        end_it(bob, attempt)
        assert bob.control("try_again").label == f"Try again ({left} left)"
        attempt = in_a_try(bob, bob.control("try_again"))
    end_it(bob, attempt)
    assert not bob.control("try_again")
    bob.tap("see_board")
    assert (boards.play.label, boards.play.run) == ("No tries left today", None)
    bob.tap(ann.profile.player_id)
    assert bob.wait_for(ViewerModel).recording.replay.result.players[0].name == "ann"
    assert bob.says("ann · daily challenge of 1 Jan 2000")
    assert f"key={bob.profile.player_id}-" in asked[0]


def test_refused_try_says_why_and_can_be_asked_for_again():
    town = Town(max_matches=1)
    town.duel()
    player, boards = at_the_boards(town)
    player.do(boards.play)
    town.until(lambda: player.toasts)
    assert "You keep your try" in player.toasts[0].message
    assert (player.top, boards.play.label) == (boards, "Play try 1 of 3")


def test_try_that_is_lost_with_its_server_says_so_and_comes_back():
    player, boards = at_the_boards(town := Town())
    in_a_try(player, boards.play)
    town.run(500)
    town.host.restart()
    assert (player.wait_for(InterruptedModel), player.says("The match was interrupted")) == (player.top, True)
    player.tap("ok")
    town.until(lambda: boards.play.label == "Play try 1 of 3")
    assert player.top is boards


def test_client_that_finds_itself_in_a_try_shows_it_as_one():
    player = Player(Town())
    player.enter_lobby().visit.request(StartTry("groove"))
    player.wait_for(TryModel)
    assert [type(model) for model in player.models] == [LobbyModel, DailyModel, TryModel]
    assert player.models[1].game == "groove"


@pytest.mark.parametrize(("game", "top"), [(GAME, TryModel), (None, DailyModel)])
def test_command_goes_straight_into_a_try_only_if_it_names_a_game(game, top):
    player = Player(town := Town())
    player.enter_lobby().part(DailyPart).open(game, start=True)
    town.run(2000)
    assert type(player.top) is top


def test_past_winner_leads_to_that_days_board_and_back():
    player, boards = at_the_boards(town := Town())
    line, asked = BoardLine(1, "bo", "Bo", False, 9000, "m1"), []
    player.platform.answers["/api/daily/winners"] = PastWinners(GAME, 1, (DayWinners("1999-12-31", 4, (line,)),))
    player.platform.answers["/api/daily"] = lambda to: asked.append(to) or Board(GAME, "1999-12-31", 1, (line,))
    boards.set_list(shows_winners=True)
    town.until(lambda: player.rows)
    assert player.rows[0][:3:2] == ["31 Dec", "9,000"]
    player.tap("profile 1999-12-31")
    assert player.top.shown_player == ("bo", GAME)
    player.tap("back")
    player.tap("day 1999-12-31")
    town.until(lambda: player.control("try bo"))
    assert ("date=1999-12-31" in asked[0], player.says("31 Dec")) == (True, True)
    boards.back()
    assert (player.top, boards.shows_winners) == (boards, True)
