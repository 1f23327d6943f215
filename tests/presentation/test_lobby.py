"""The lobby's models: the queue, offers, challenges and phrases."""

import pytest

from deadheat_client.presentation.models.challenge import ChallengeModel, challenge_actions
from deadheat_client.presentation.models.lobby import LobbyModel
from deadheat_client.presentation.models.match.solo import SoloModel
from deadheat_client.presentation.models.match.versus import VersusModel
from deadheat_client.presentation.models.offer import OfferModel
from deadheat_client.presentation.models.settings import SettingsModel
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


def named(actions, label):
    return next(action for action in actions if action.label == label)


def toasts(player):
    return [toast.message for toast in player.toasts]


def play_duel(town, ada, lobby, opponent):
    ada.press(lobby.queue.action)
    town.offered(opponent)
    opponent.ask(messages.Accept())
    ada.press(ada.wait_for(OfferModel).accept)
    versus = ada.wait_for(VersusModel)
    town.until(lambda: versus.report and versus.prospect.request)
    return versus


def test_the_player_is_not_counted_among_those_who_wait(town, ada):
    lobby = ada.enter_lobby()
    other = town.arrive(rating=3900)

    def notes_for(ms):
        seen = set()
        for _ in range(ms // 50):
            town.run(50)
            seen.add(lobby.queue.games[0].note)
        return seen

    ada.press(lobby.queue.action)
    assert notes_for(2000) <= {"nobody waiting", "only you"}
    other.ask(messages.Queue(("breakpoint",)))
    assert notes_for(2000) == {"only you", "1 other waiting"}
    ada.press(lobby.queue.action)
    assert notes_for(2000) <= {"1 other waiting", "1 waiting"}


def test_presses_meant_for_practice_never_answer_an_offer(town, ada):
    lobby = ada.enter_lobby()
    ada.press(lobby.queue.action)
    ada.open(SoloModel, "breakpoint").start()
    town.run(200)
    assert ada.playing
    town.offered(town.arrive())
    offer = ada.wait_for(OfferModel)
    for _ in range(6):
        town.run(450)
        assert offer.is_stray(town.world.now_ms)
    town.run(900)
    assert not offer.is_stray(town.world.now_ms)
    ada.press(offer.decline)
    assert toasts(ada) == ["You declined the match, and have left the queue."]


def test_one_who_keeps_declining_sees_how_long_they_wait(town, ada):
    lobby = ada.enter_lobby()
    town.arrive().ask(messages.Queue(("groove",)))
    for _ in range(2):
        ada.press(lobby.queue.action)
        ada.press(ada.wait_for(OfferModel).decline)
        town.run(200)
    ada.press(lobby.queue.action)
    town.run(2000)
    assert lobby.queue.note(town.world.now_ms) == "Your search starts in 8 s"


def test_new_name_from_settings_reaches_the_server_and_keeps_the_ticket(town, ada):
    lobby = ada.enter_lobby()
    ada.press(lobby.queue.action)
    town.run(200)
    ada.press(lobby.settings)
    assert isinstance(ada.top, SettingsModel)
    ada.rename("Countess")
    town.run(1000)
    assert [guest.player.name for guest in town.host.lobby.feature(QueueFeature).duels.queue.tickets] == ["Countess"]
    assert lobby.rename.label == "Playing as Countess"


@pytest.mark.parametrize("opponent_leaves", [False, True])
def test_next_opponent_queues_again_for_the_same_games(town, ada, opponent_leaves):
    lobby, bob = ada.enter_lobby(), town.arrive()
    lobby.queue.games[1].want(False)
    wanted = tuple(each.game for each in lobby.queue.games if each.wanted)
    bob.ask(messages.Queue(("breakpoint",)))
    town.run(200)
    versus = play_duel(town, ada, lobby, bob)
    if opponent_leaves:
        bob.ask(messages.Cancel())
        town.run(200)
    ada.press(named([versus.next_action] if opponent_leaves else versus.more_actions, "Next opponent"))
    town.run(200)
    assert (ada.top, lobby.queue.queued, bob.status.series) == (lobby, wanted, None)


def test_phrases_pass_after_a_match_until_they_are_muted(town, ada):
    bob = town.arrive("Bob")
    versus = play_duel(town, ada, ada.enter_lobby(), bob)
    ada.press(named(versus.more_actions, "Good game"))
    bob.ask(Say("one_more"))
    town.run(200)
    assert {*toasts(ada)} == {"You: Good game", "Bob: One more?"}
    assert "good_game" in [said.phrase for said in bob.session.news.take(Said)]
    ada.press(named(versus.more_actions, "Say…"))
    ada.press(ada.top.mute)
    bob.ask(Say("so_close"))
    town.run(200)
    assert (ada.top, "Bob: So close" in toasts(ada)) == (versus, False)


def test_challenge_from_a_profile_is_accepted_and_played(town, ada):
    bob = Player(town, "Bob")
    lobby, _ = ada.enter_lobby(), bob.enter_lobby()
    assert challenge_actions(lobby, ADDRESS, ada.profile.player_id, "groove") == []
    ada.press(named(challenge_actions(lobby, ADDRESS, bob.profile.player_id, "groove"), "Challenge"))
    sent, received = ada.wait_for(ChallengeModel), bob.wait_for(ChallengeModel)
    assert (sent.accept, sent.decline.label) == (None, "Withdraw")
    assert (received.name.name, received.terms) == ("Ada", "Groove Grid · their rating is 1500")
    bob.press(received.accept)
    for player in (ada, bob):
        player.wait_for(VersusModel)
        assert [type(model) for model in player.models] == [LobbyModel, VersusModel]


@pytest.mark.parametrize("refusal", ["Block them", "Refuse all"])
def test_refusal_closes_the_challenge_and_can_be_undone(town, ada, refusal):
    lobby, pest = ada.enter_lobby(), town.arrive("Pest")
    challenge = SendChallenge(ada.profile.player_id, "groove")
    pest.ask(challenge)
    ada.press(named(ada.wait_for(ChallengeModel).refusals, refusal))
    pest.ask(challenge)
    town.run(300)
    assert ada.top is lobby
    ada.press(lobby.privacy)
    if refusal == "Block them":
        ((name, unblock),) = ada.top.blocked
        assert name.name == "Pest"
        ada.press(unblock)
    else:
        assert [switch.on for switch in ada.top.switches] == [False, True]
        ada.top.switches[0].set(True)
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
    assert ada.wait_for(ChallengeModel).after_play
