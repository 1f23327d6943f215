"""Nothing acts on a default while the stored value is unread, and a block is acknowledged only once stored."""

import pytest

from deadheat_protocol.features.daily import StartTry
from deadheat_protocol.features.social import Block, Privacy, SendChallenge, SetPrivacy
from deadheat_protocol.wire import messages
from deadheat_server.core.journal import Streams
from deadheat_server.core.lobby.documents import MOST_UNSTORED
from deadheat_server.features.daily.day import STREAM_PREFIX
from deadheat_server.features.social.privacy import PRIVACY
from tests.rigs.town import Town


def stored_privacy(town, person):
    return PRIVACY.read(town.host.store.documents[person.identity.id].get(PRIVACY.name))


def blocked_ids(privacy):
    return [player.id for player in privacy.blocked]


def test_after_a_restart_a_block_holds_and_outlasts_a_switch_changed_before_the_journal_has_loaded():
    town = Town()
    ann, pest = town.arrive("ann"), town.arrive("pest")
    ann.ask(Block(pest.identity.id))
    town.run(300)
    town.host.journal_stalled = True
    town.host.restart()
    town.run(100)
    ann.ask(SetPrivacy(phrases=False))
    pest.ask(SendChallenge(ann.identity.id, "breakpoint"))
    town.run(8000)
    town.host.journal_stalled = False
    town.run(2000)
    stored = stored_privacy(town, ann)
    assert (blocked_ids(stored), stored.phrases) == ([pest.identity.id], False)
    assert (ann.status.challenges, pest.notices()[-1]) == ((), "not_available")


@pytest.mark.parametrize("behind_ms", [4000, 40_000])
def test_members_wait_for_a_journal_that_is_behind_and_are_never_told_that_they_have_no_room(behind_ms):
    town = Town()
    members = town.room(2)
    code = members[0].status.room.code
    town.host.journal_stalled = True
    town.host.restart()
    town.run(behind_ms + 2000)
    assert [member.session.phase for member in members] == ["reconnecting"] * 2
    town.host.journal_stalled = False
    town.until(lambda: all(member.session.phase == "online" for member in members))
    assert [(member.status.room.code, {*member.notices()}) for member in members] == [(code, {"waiting_for_store"})] * 2


def test_while_the_store_is_away_a_newcomer_waits_and_is_told_why():
    town = Town()
    town.run(500)
    town.host.store.away = True
    assert "waiting for its store" in town.arrive("impatient").session.failure
    town.world.after(5000, lambda: setattr(town.host.store, "away", False))
    assert town.arrive("patient").session.phase == "online"


def test_a_block_works_at_once_and_is_acknowledged_when_it_is_stored_even_across_a_log_in():
    town = Town()
    ann, pest = town.arrive("ann"), town.arrive("pest")
    town.host.journal_stalled = True
    ann.ask(Block(pest.identity.id))
    town.run(500)
    assert ann.session.news.latest(Privacy) == Privacy()
    ann.kill()
    town.run(20_000)
    ann = town.arrive(identity=ann.identity)
    pest.ask(SendChallenge(ann.identity.id, "breakpoint"))
    town.run(500)
    assert (ann.status.challenges, ann.session.news.latest(Privacy)) == ((), None)
    town.host.journal_stalled = False
    town.run(500)
    assert blocked_ids(ann.session.news.latest(Privacy)) == blocked_ids(stored_privacy(town, ann)) == [pest.identity.id]


def test_one_players_changes_take_one_place_in_the_journal_and_are_bounded():
    town = Town()
    ann = town.arrive("ann")
    town.host.journal_stalled = True
    for number in range(MOST_UNSTORED + 1):
        ann.ask(SetPrivacy(phrases=number % 2 == 0))
        town.run(20)
    town.run(200)
    assert (town.host.router.journal.backlog, ann.notices()) == (1, ["store_away"])
    town.host.journal_stalled = False
    town.run(500)
    assert not stored_privacy(town, ann).phrases


def test_a_lobby_asks_the_store_for_no_more_at_its_start_however_many_players_have_made_choices(monkeypatch):
    def requests_at_start(players):
        town, asked = Town(), []
        for number in range(players):
            town.arrive(f"p{number}").ask(SetPrivacy(phrases=False))
        town.run(1000)
        carry_out = town.host.store.carry_out
        monkeypatch.setattr(town.host.store, "carry_out", lambda request: asked.append(request) or carry_out(request))
        town.host.restart()
        town.run(3000)
        return asked

    assert requests_at_start(20) == requests_at_start(0)


def test_a_feature_that_cannot_load_refuses_its_requests_while_the_others_go_on_and_joins_when_it_can():
    town = Town()
    town.host.journal_stalled = True
    town.host.restart()
    journal = town.host.router.journal
    while request := journal.next_request:
        journal.set_aside() if request == Streams(STREAM_PREFIX) else journal.done(town.host.store.carry_out(request))
    town.host.journal_stalled = False
    ann = town.arrive("ann")
    ann.ask(StartTry("groove"))
    ann.ask(messages.CreateRoom("groove"))
    town.until(lambda: ann.status.room)
    assert ann.notices() == ["store_away"]
    journal.retry_set_aside()
    town.run(500)
    ann.ask(StartTry("groove"))
    town.begun(ann)
