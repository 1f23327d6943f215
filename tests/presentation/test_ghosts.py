"""The screens of races and runs."""

from deadheat_client.links import destination, destination_of
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.ghosts.away import AwayModel
from deadheat_client.presentation.screens.ghosts.race import RaceModel
from deadheat_client.presentation.screens.ghosts.versus import GhostVersusModel
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.offer import OfferModel
from deadheat_protocol.wire import messages
from tests.rigs.ghosts import stored_duel
from tests.rigs.models import ADDRESS, Player
from tests.rigs.records import player
from tests.rigs.town import Town

ADA, BEN = player("Ada"), player("Ben")


def follow(user, path):
    go_to(user, ADDRESS, destination_of(path))
    model = user.wait_for(RaceModel)
    user.town.until(lambda: not user.says("Loading"))
    return model


def result_of(user):
    model = user.wait_for(GhostVersusModel)
    user.town.until(lambda: model.frame)
    user.town.until(lambda: model.report and not model.visit.now.status.seat)
    user.town.run(500)
    return model.report.result


def test_link_leads_to_a_race_that_says_what_it_is_and_gives_a_link_of_its_own():
    town = Town()
    match_id, user = stored_duel(town, ADA, BEN).result.match, Player(town, "Cat")
    assert follow(user, f"/matches/{match_id}/race/1").path == f"/matches/{match_id}/race/1"
    assert user.says("Ben scored")
    assert user.says("Attempt 1")
    user.tap("race")
    model = user.wait_for(GhostVersusModel)
    town.until(lambda: model.frame)
    assert user.says("A recording from")
    result = result_of(user)
    assert result.raced == match_id
    assert user.says("(ghost)")
    assert not user.says("Your opponent has left")
    user.tap("beat_my_run")
    shared = destination(user.platform.clipboard.split()[-1])
    assert (shared.page, shared.match, shared.seat) == ("race", result.match, 0)
    town.until(lambda: result.match in town.host.store.kept_replays)
    user.tap("race_again")
    town.until(lambda: model.frame and user.says("Attempt 2"))


def test_link_to_a_ghost_that_is_gone_says_so_and_offers_a_match():
    town = Town()
    for path in ("/matches/nothing/race/0", "/matches/!!/race/9"):
        user = Player(town, path[-1])
        follow(user, path)
        assert user.says("That ghost is gone")
        user.tap("find_match")
        lobby = user.wait_for(LobbyModel)
        town.until(lambda lobby=lobby: lobby.visit.now.status.queued)
        user.quit()


def test_phone_is_told_that_both_get_the_large_dot_and_is_offered_no_small_one():
    town = Town()
    match_id, user = stored_duel(town, ADA, BEN, game="breakpoint").result.match, Player(town, "Cat")
    user.device.input = "touch"
    user.enter_lobby()
    user.tap("find_match")
    town.run(6000)
    assert not user.control("Race their ghost")
    user.quit()
    follow(user, f"/matches/{match_id}/race/0")
    assert user.says("both get the large dot")
    user.tap("race")
    assert result_of(user).options.large_dot


def test_lone_player_is_offered_a_ghost_and_a_real_offer_reaches_them_in_the_race():
    town = Town()
    stored_duel(town, ADA, BEN)
    user = Player(town, "Cat")
    user.enter_lobby()
    user.tap("find_match")
    town.run(2000)
    assert not user.control("Race their ghost")
    user.tap("Race their ghost")
    model = user.wait_for(GhostVersusModel)
    town.until(lambda: model.frame)
    bob = town.arrive("bob")
    town.offered(bob, game="pendulum")
    bob.ask(messages.Accept())
    user.wait_for(OfferModel)
    user.tap("accept")
    town.until(lambda: bob.match and model.match.id == bob.match.id and user.top is model)
    assert result_of(user).raced is None
    assert user.control("rematch")
    user.tap("race_ghost")
    user.wait_for(RaceModel)
    town.until(lambda: user.says("bob scored"))


def test_run_is_sent_answered_and_sent_back_with_a_press_each():
    town = Town()
    ann, bob = Player(town, "Ann"), Player(town, "Bob")
    bob.enter_lobby()
    bob.quit()
    ann.enter_lobby().open_player(bob.profile.player_id)
    ann.tap("challenge")
    ann.wait_for(AwayModel)
    ann.tap("send_run")
    result_of(ann)
    assert ann.says("Your run is sent to Bob")
    ann.tap("done")
    bob.enter_lobby()
    bob.tap("inbox")
    bob.tap("Race it")
    assert result_of(bob).raced
    assert bob.says("In runs: 0 won · 1 drawn · 0 lost")
    assert bob.control("Send a run back")
    ann.tap("inbox")
    assert ann.says("your run of")
    ann.tap("Send a run back")
    result_of(ann)
    assert ann.says("Your run is sent to Bob")
