"""The lobby's models: the queue, offers, challenges and phrases."""

import pytest

from deadheat_client.presentation.screens.challenge import ChallengeModel, challenge_actions
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.settings import SettingsModel
from deadheat_protocol.features.social import Said, Say, SendChallenge
from deadheat_protocol.wire import messages
from deadheat_server.features.queue.feature import QueueFeature
from tests.rigs.models import ADDRESS, Player
from tests.rigs.town import Town


@pytest.fixture
def town():
    return Town(match_seconds=1)


@pytest.fixture
def ada(town):
    return Player(town, "Ada")


def toasts(player):
    return [toast.message for toast in player.toasts]


def play_duel(town, ada, lobby, opponent):
    ada.tap("find_match")
    town.offered(opponent)
    opponent.ask(messages.Accept())
    ada.tap("accept")
    versus = ada.wait_for(VersusModel)
    town.until(lambda: versus.report and versus.prospect.action)
    return versus


def test_the_player_is_not_counted_among_those_who_wait(town, ada):
    ada.enter_lobby()
    other = town.arrive(rating=3900)

    def notes_for(ms):
        seen = set()
        for _ in range(ms // 50):
            town.run(50)
            seen.add(ada.control("want breakpoint").note)
        return seen

    ada.tap("find_match")
    assert notes_for(2000) == {""}
    other.ask(messages.Queue(("breakpoint",)))
    assert notes_for(2000) == {"", "1 waiting"}
    ada.tap("leave_queue")
    assert notes_for(2000) == {"1 waiting"}


def test_one_who_waits_alone_is_told_that_nobody_else_is_online(town, ada):
    ada.enter_lobby()
    ada.tap("find_match")
    town.until(lambda: ada.says("Nobody else is online"))
    town.arrive()
    town.until(lambda: not ada.says("Nobody else is online"))


def test_one_who_keeps_declining_sees_how_long_they_wait(town, ada):
    lobby = ada.enter_lobby()
    town.arrive().ask(messages.Queue(("groove",)))
    for _ in range(2):
        ada.tap("find_match")
        ada.tap("decline")
        town.run(200)
    ada.tap("find_match")
    town.run(2000)
    assert lobby.queue.note(town.world.now_ms) == "Your search starts in 8 s"


def test_new_name_from_settings_reaches_the_server_and_keeps_the_ticket(town, ada):
    ada.enter_lobby()
    ada.tap("find_match")
    town.run(200)
    ada.tap("settings")
    assert isinstance(ada.top, SettingsModel)
    ada.rename("Countess")
    town.run(1000)
    assert [guest.player.name for guest in town.host.lobby.feature(QueueFeature).duels.queue.tickets] == ["Countess"]
    assert ada.says("Playing as Countess")


@pytest.mark.parametrize("opponent_leaves", [False, True])
def test_next_opponent_queues_again_for_the_same_games(town, ada, opponent_leaves):
    lobby, bob = ada.enter_lobby(), town.arrive()
    ada.tap("want pendulum")
    wanted = "breakpoint", "groove"
    bob.ask(messages.Queue(("breakpoint",)))
    town.run(200)
    play_duel(town, ada, lobby, bob)
    if opponent_leaves:
        bob.ask(messages.Cancel())
        town.run(200)
    ada.tap("next_opponent")
    town.run(200)
    assert (ada.top, lobby.queue.queued, bob.status.series) == (lobby, wanted, None)


def test_phrases_pass_after_a_match_until_they_are_muted(town, ada):
    bob = town.arrive("Bob")
    versus = play_duel(town, ada, ada.enter_lobby(), bob)
    ada.tap("say")
    ada.tap("Good game")
    bob.ask(Say("one_more"))
    town.run(200)
    assert {*toasts(ada)} == {"You: Good game", "Bob: One more?"}
    assert "good_game" in [said.phrase for said in bob.session.news.take(Said)]
    ada.tap("say")
    ada.tap("mute_them")
    bob.ask(Say("so_close"))
    town.run(200)
    assert (ada.top, "Bob: So close" in toasts(ada)) == (versus, False)


def test_challenge_from_a_profile_is_accepted_and_played(town, ada):
    bob = Player(town, "Bob")
    lobby, _ = ada.enter_lobby(), bob.enter_lobby()
    assert challenge_actions(lobby, ADDRESS, ada.profile.player_id, "groove") == []
    ada.do(challenge_actions(lobby, ADDRESS, bob.profile.player_id, "groove")[0])
    for player in (ada, bob):
        player.wait_for(ChallengeModel)
    assert [*ada.controls] == ["withdraw"]
    assert bob.says("Groove Grid. Their rating is 1500.")
    bob.tap("accept")
    for player in (ada, bob):
        player.wait_for(VersusModel)
        assert [type(model) for model in player.models[:-1]] == [LobbyModel]
    assert isinstance(player.top, VersusModel)


@pytest.mark.parametrize("refusal", ["Block them", "Refuse all"])
def test_refusal_closes_the_challenge_and_can_be_undone(town, ada, refusal):
    lobby, pest = ada.enter_lobby(), town.arrive("Pest")
    challenge = SendChallenge(ada.profile.player_id, "groove")
    pest.ask(challenge)
    ada.tap(refusal)
    pest.ask(challenge)
    town.run(300)
    assert ada.top is lobby
    ada.tap("settings")
    assert (ada.says("Pest"), ada.control("challenges").on) == (refusal == "Block them",) * 2
    ada.tap("Unblock" if refusal == "Block them" else "challenges")
    town.run(200)
    pest.ask(challenge)
    ada.wait_for(ChallengeModel)


def test_challenge_does_not_interrupt_practice(town, ada):
    ada.enter_lobby()
    solo = ada.open(SoloModel, "breakpoint")
    solo.start()
    town.run(200)
    town.arrive("Bob").ask(SendChallenge(ada.profile.player_id, "groove"))
    town.run(500)
    assert (ada.top, toasts(ada)) == (solo, ["Bob challenges you. Pause to answer."])
    solo.pause()
    assert ada.wait_for(ChallengeModel).at_top
