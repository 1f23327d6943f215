"""The account's screens, and the name and progress that follow it."""

from datetime import date
from time import time

import pytest
from msgspec.structs import replace

from deadheat_client.links import Destination
from deadheat_client.presentation.screens.account.codes import RetiredModel, ShowCodeModel
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.dialogs import Notice
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.visit import Visit
from deadheat_protocol.features.accounts import AccountView, RemoveDevice, UseCode
from deadheat_protocol.wire import messages
from deadheat_server.features.accounts.progress import PROGRESS
from tests.rigs.models import ADDRESS, Player
from tests.rigs.progress import played
from tests.rigs.town import Town


@pytest.fixture
def town():
    town = Town()
    town.host.set_clock(f"{date.today()}T12:00:00Z")
    return town


def played_for(player, days):
    for ago in reversed(range(days)):
        player.platform.history.add(played(at_s=int(time()) - 60 - ago * 86_400, score=900), (), ())
    player.profile.record_best("breakpoint", 900)


def shown_code(player):
    player.tap("settings")
    player.tap("account")
    player.tap("add_device")
    model = player.wait_for(ShowCodeModel)
    player.town.until(lambda: model.code)
    assert player.says(model.code)
    return model.code


def you(player):
    player.town.until(lambda: isinstance(player.top, LobbyModel) and not player.top.waiting_for)
    player.town.run(500)
    return player.top.visit.now.you


def rejoin(player):
    player.quit()
    player.enter_lobby()
    return you(player)


def linked(town):
    phone, laptop = Player(town, "Ada"), Player(town, "Swift Fox")
    played_for(phone, 3)
    phone.enter_lobby()
    laptop.enter_lobby()
    laptop.tap("played_before")
    laptop.tap("account_code", "AAAA-AAAA")
    town.until(lambda: laptop.says("That code is wrong"))
    laptop.tap("account_code", shown_code(phone).lower())
    assert you(laptop).id == phone.profile.player_id
    return phone, laptop


def test_name_bests_streak_and_games_follow_to_an_added_device_and_a_rename_follows_back(town):
    phone, laptop = linked(town)
    history = laptop.platform.history
    assert (laptop.name, laptop.profile.best("breakpoint"), history.streak().days) == ("Ada", 900, 3)
    assert history.everything() == phone.platform.history.everything()
    laptop.rename("Countess")
    town.run(2000)
    assert (rejoin(phone).name, phone.name) == ("Countess", "Countess")
    phone.quit()
    phone.rename("Lovelace")
    assert [rejoin(phone).name, rejoin(laptop).name] == ["Lovelace"] * 2


def test_removed_device_is_told_and_begins_afresh_without_the_old_players_progress(town):
    phone, laptop = linked(town)
    old_id = phone.profile.player_id
    for step in ("keep_player", f"remove_device {old_id}", "yes"):
        laptop.tap(step)
    town.run(500)
    phone.quit()
    phone.open(LobbyModel, Visit(phone.platform, ADDRESS, phone.name))
    phone.wait_for(RetiredModel)
    phone.tap("begin_afresh")
    fresh = you(phone)
    assert (fresh.id != old_id, fresh.name != "Ada") == (True, True)
    assert PROGRESS.name not in town.host.store.documents[fresh.id]


def test_device_that_is_removed_during_its_match_is_put_out_and_gives_up_its_seat():
    town = Town(match_seconds=60)
    phone, rival = Player(town, "Ada"), town.arrive("rival")
    terminal = town.arrive("terminal")
    phone.enter_lobby()
    terminal.ask(UseCode(shown_code(phone)))
    phone.pop_to(phone.models[0])
    phone.tap("find_match")
    town.offered(rival)
    rival.ask(messages.Accept())
    phone.tap("accept")
    town.begun(rival, phone.platform.person)
    terminal = town.arrive(identity=replace(terminal.identity, keep_name=True))
    terminal.ask(RemoveDevice(phone.profile.player_id))
    town.until(lambda: terminal.session.news.latest(AccountView))
    assert (type(phone.top), phone.platform.person.session.phase) == (Notice, "closed")
    phone.tap("ok")
    go_to(phone, ADDRESS, Destination("play"))
    phone.wait_for(RetiredModel)
    assert (phone.profile.saved.held_seat, phone.platform.person.session.phase) == (None, "closed")


def test_device_with_results_is_asked_first_and_can_go_back(town):
    phone, laptop = Player(town, "Ada"), Player(town, "Bob")
    played_for(laptop, 1)
    phone.enter_lobby()
    laptop.enter_lobby()
    bob = rejoin(laptop).id
    for step in ("keep_player", "use_code"):
        laptop.tap(step)
    laptop.tap("account_code", shown_code(phone))
    assert laptop.says("who has results")
    laptop.tap("yes")
    assert you(laptop).name == "Ada"
    laptop.tap("account")
    laptop.tap(f"go_back {bob}")
    assert you(laptop).name == "Bob"


def test_a_window_gives_a_server_nothing_that_was_played_elsewhere(town):
    window = Player(town, "Ada")
    window.platform.web = None
    played_for(window, 2)
    window.enter_lobby()
    played_for(window, 1)
    assert PROGRESS.name not in town.host.store.documents[you(window).id]


def test_account_keeps_no_name_of_a_bot_that_could_be_deleted(town):
    phone = Player(town, "Ada")
    for rival in ("bot:Zebedee", "bot:Easy Bot", "bot:Hard Bot 2", "somebody"):
        phone.platform.history.add(played(at_s=int(time()), seats=2, outcome="won", rival=rival), (), ())
    phone.enter_lobby()
    stored = PROGRESS.read(town.host.store.documents[you(phone).id][PROGRESS.name])
    assert [game.rival for game in stored.games] == [None, "bot:Easy Bot", "bot:Hard Bot 2", "somebody"]
