"""Names that open a player's profile."""

from deadheat_protocol.features.social import SendChallenge
from tests.rigs.models import Player
from tests.rigs.town import Town


def test_a_challenger_and_a_blocked_player_have_profiles():
    ada, bob = Player(town := Town(), "Ada"), town.arrive("Bob")
    lobby, shown = ada.enter_lobby(), (bob.identity.id, "breakpoint")
    bob.ask(SendChallenge(ada.profile.player_id, "breakpoint"))
    ada.tap("profile")
    assert ada.top.shown_player == shown
    ada.tap("block")
    town.until(lambda: ada.top is lobby)
    ada.tap("settings")
    ada.tap(f"blocked {bob.identity.id}")
    assert ada.top.shown_player == shown
    assert ada.control("unblock")
