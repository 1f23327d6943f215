"""From the lobby to a result and on, with no front end."""

import pytest

from deadheat_client.presentation.match.local import LocalMatch
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.feed import Feed, Pages
from deadheat_client.presentation.screens.match.bot import BotMatchModel
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol import CATALOG
from deadheat_protocol.match import results
from deadheat_protocol.match.replay import differences, read_replay, recompute
from tests.rigs.models import Player
from tests.rigs.town import Town

YOU = results.Player("you", "You", False)


def test_two_players_queue_accept_play_and_see_one_result():
    town = Town(match_seconds=3)
    players = Player(town, "ann"), Player(town, "bob", link="far")
    for player in players:
        player.enter_lobby()
        player.tap("find_match")
    for player in players:
        player.tap("accept")
    matches = [player.wait_for(VersusModel) for player in players]
    town.until(lambda: all(match.report for match in matches))
    assert matches[0].report.result == matches[1].report.result == town.host.records[0].result
    assert [match.report.seat for match in matches] in ([0, 1], [1, 0])
    assert players[0].rows == players[1].rows


@pytest.mark.parametrize("game", CATALOG)
def test_a_match_against_a_bot_starts_at_once_and_ends_with_a_replay_that_verifies(game):
    player = Player(town := Town())
    player.platform.match_limit_ms = 9000
    match = player.open(BotMatchModel, game, "hard")
    assert match.frame.count == 3
    town.run(3500)
    match.source.press(
        CATALOG[game].action_type(*[1] * len(CATALOG[game].action_type.__struct_fields__)), town.world.now_ms
    )
    town.until(lambda: match.report and match.report.recording.value)
    replay = read_replay(player.profile.load_replay(match.report.result.match))
    assert replay.result == match.report.result
    assert differences(replay.result, recompute(replay, CATALOG)) == []
    you, bot = replay.result.players
    assert (you.moves, bot.moves > 0, bot.bot) == (1, True, True)
    assert not {"Ping", "Rating", "Report", "Copy link"} & {*player.words}
    assert bool(player.control("photo_finish")) == bool(match.report.recording.value.run.story.calls)
    player.tap("replay")
    assert player.wait_for(ViewerModel).frame.view is VIEWS[game]


def test_leaving_a_bot_asks_first_and_is_a_loss_and_a_rematch_is_a_new_match():
    player = Player(town := Town())
    match = player.open(BotMatchModel, "pendulum", "easy")
    town.run(4000)
    match.back()
    player.do(player.wait_for(Confirm).yes)
    town.until(lambda: match.report)
    first = match.report.result
    assert (match.report.headline[0], first.end, first.players[0].left) == ("You lose", "forfeit", True)
    player.do(match.next_action)
    assert (match.report, match.frame.count) == (None, 3)
    assert match.match.id != first.match


def test_the_bot_plays_on_while_the_client_gets_no_frames():
    def bot_score(frame_ms):
        match = LocalMatch(CATALOG["breakpoint"], (YOU, YOU), "hard", 7, 0, 0)
        for now_ms in range(0, 30_001, frame_ms):
            match.advance(now_ms)
        return match.frame(30_000).scores[1]

    assert bot_score(30_000) == bot_score(100) > 0


def test_a_feed_drops_the_answer_to_a_question_that_has_changed():
    asked = []
    feed = Feed(Model(Player(Town())), lambda done, failed: asked.append(done))
    feed.update(0)
    feed.reload()
    feed.update(1)
    asked[1]("new")
    asked[0]("old")
    assert feed.value == "new"


def test_a_list_that_shrinks_shows_its_last_page_and_fetches_that():
    turns = []
    pages = Pages(10, lambda: turns.append(pages.page))
    pages.set_total(45)
    pages.turn_to(4)
    pages.turn(1)
    pages.set_total(11)
    assert turns == [4, 1]
