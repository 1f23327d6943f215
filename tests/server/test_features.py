"""A feature with messages of its own joins the lobby, and the client's session."""

import pytest

from deadheat_protocol.wire import messages
from deadheat_server.core.lobby.feature import Feature
from tests.rigs.town import Town


class Knock(messages.FromClient, tag="test_knock", frozen=True):
    pass


class Answer(messages.FromServer, tag="test_answer", frozen=True):
    knocks: int


class Door(Feature):
    requests = (Knock,)

    def __init__(self, lobby):
        self.lobby, self.heard, self.inside, self.knocks = lobby, [], set(), 0
        lobby.add(self)

    def receive(self, guest, message, now_ms):
        self.lobby.check_free(guest, self)
        self.lobby.call_away(guest, now_ms)
        self.inside.add(guest)
        self.knocks += 1
        self.lobby.updates.send([guest], Answer(self.knocks))

    def arrived(self, guest, now_ms):
        self.heard.append(("arrived", guest.player.name))

    def disconnected(self, guest, now_ms):
        self.heard.append(("disconnected", guest.player.name))

    def departed(self, guest, now_ms):
        self.heard.append(("departed", guest.player.name))

    def ended(self, result, now_ms):
        self.heard.append(("ended", result.end))

    def why_busy(self, guest):
        return "You are inside." if guest in self.inside else None

    def why_unrated(self, guest):
        return "Not today." if guest.player.name == "bob" else None


@pytest.fixture(autouse=True)
def _registered():
    messages.register(Knock)
    messages.register(Answer)
    yield
    del messages.FROM_CLIENT["test_knock"], messages.FROM_SERVER["test_answer"]


def test_feature_draws_a_player_out_of_the_queue_and_keeps_them_busy():
    town = Town()
    Door(town.host.lobby)
    ann = town.arrive("ann")
    for request in (messages.Queue(("groove",)), Knock(), messages.CreateRoom("groove")):
        ann.ask(request)
        town.run(200)
    assert (ann.status, ann.notices()) == (messages.Status(), ["busy"])
    assert ann.session.news.take(Answer) == [Answer(1)]
    assert (ann.session.news.take(Answer), ann.session.news.latest(Answer)) == ([], Answer(1))


def test_feature_hears_of_arrivals_results_and_departures_and_can_unrate_a_duel():
    town = Town()
    door = Door(town.host.lobby)
    ann, bob = town.duel()
    bob.leave()
    assert not town.ended(ann, bob).rated
    ann.tell(ann.session.close)
    town.run(16_000)
    assert [event for event, _ in door.heard] == ["arrived", "arrived", "ended", "disconnected", "departed"]


def test_standing_request_is_made_again_to_a_restarted_server():
    town = Town()
    Door(town.host.lobby)
    ann = town.arrive("ann")
    ann.tell(lambda: ann.session.keep_requesting(Knock()))
    town.run(200)
    town.host.restart()
    door = Door(town.host.lobby)
    town.run(3000)
    assert (door.knocks, ann.session.news.take(Answer)) == (1, [Answer(1), Answer(1)])


def test_client_refuses_an_older_server_at_the_welcome_and_names_the_remedy(monkeypatch):
    monkeypatch.setattr("deadheat_server.core.lobby.lobby.REVISION", messages.REVISION - 1)
    ann = Town().arrive("ann")
    assert (ann.session.phase, ann.session.you) == ("closed", None)
    assert "older Dead Heat; ask its owner to update it" in ann.session.failure


def test_two_messages_cannot_share_a_tag():
    with pytest.raises(TypeError, match="queue"):
        messages.register(type("Second", (messages.FromClient,), {}, tag="queue", frozen=True))
