"""Reports, and what held and refunded players are told, in the simulator."""

from deadheat_protocol.features.fair_play import Held, Report
from deadheat_protocol.formats import codec
from deadheat_protocol.wire import messages
from deadheat_server.features.fair_play.cases import CASES_STREAM, Reported
from deadheat_server.features.fair_play.reports import ADDRESS_LIMIT, PLAYER_LIMIT
from deadheat_server.records import Refund, Ruling
from tests.rigs.rulings import bring_ruling
from tests.rigs.town import Town


def ruling(script, *opponents, held=True):
    refunds = tuple(Refund(opponent.identity.id, "breakpoint", 162.3) for opponent in opponents)
    return Ruling(script.identity.id, held, 0, "", refunds, 1)


def hear(town, made):
    bring_ruling(town, 0 if made.held else 1, made)
    town.run(400)


def stored(town):
    return [codec.convert(codec.unpack(event), Reported) for event in town.host.store.streams.get(CASES_STREAM, ())]


def report(town, reporter, *arguments):
    reporter.ask(Report(*arguments))
    town.run(300)
    return reporter.notices()[-1]


def test_held_player_is_told_plays_unrated_and_is_rated_again_once_cleared():
    town = Town()
    script, honest = town.arrive("script"), town.arrive("honest")
    hear(town, ruling(script, honest))
    assert (script.notices(), script.session.news.latest(Held)) == (["held"], Held(True))
    assert "A moderator can clear this" in script.session.notices[0].text
    assert "rating in Breakpoint goes up by 162" in honest.session.notices[0].text
    assert town.host.lobby.guests[honest.identity.id].rating("breakpoint") == 1662.3
    town.offered(script, honest)
    assert honest.status.offer.unrated == "One of you is held for review."

    script.ask(messages.Cancel())
    hear(town, ruling(script, honest, held=False))
    assert (script.notices()[-1], script.session.news.latest(Held)) == ("cleared", Held(False))
    assert "refund_undone" in honest.notices()
    town.offered(script, honest)
    assert honest.status.offer.unrated is None


def test_autopilot_that_is_told_of_a_hold_plays_on_unrated():
    town = Town()
    script, honest = town.arrive("script"), town.arrive("honest")
    hear(town, ruling(script))
    script.play_as_bot()
    honest.play_as_bot()
    town.until(lambda: script.pilot.done)
    assert [result.rated for result in script.pilot.results] == [False]


def test_opponent_who_was_away_is_told_of_the_refund_once_however_often_the_server_restarts():
    town = Town()
    script, honest = town.arrive("script"), town.arrive("honest")
    honest.tell(honest.session.close)
    town.run(200)
    hear(town, ruling(script, honest))
    for told in (["refunded"], []):
        town.host.restart()
        hear(town, ruling(script, honest))
        back = town.arrive(identity=honest.identity)
        town.run(3000)
        assert back.notices() == told
        back.tell(back.session.close)
    assert (script.notices().count("held"), script.session.news.latest(Held)) == (1, Held(True))


def test_notice_waits_for_the_end_of_a_match():
    town = Town()
    script = town.arrive("script")
    ann, bob = town.duel()
    hear(town, ruling(script, ann))
    assert ann.notices() == []
    bob.leave()
    town.ended(ann, bob)
    town.run(400)
    assert ann.notices() == ["refunded"]


def test_report_is_acknowledged_only_once_it_is_stored():
    town = Town()
    ann = town.arrive("ann")
    town.host.store.away = True
    ann.ask(Report("someone", "cheating", "match1"))
    town.run(1000)
    assert ann.notices() == []
    town.host.store.away = False
    town.until(ann.notices)
    (event,) = stored(town)
    assert ann.notices() == ["reported"]
    assert (event.player, event.reporter.name, event.complaint, event.match) == ("someone", "ann", "cheating", "match1")


def test_player_cannot_report_themselves_the_same_thing_twice_or_without_end():
    town = Town()
    ann = town.arrive("ann")
    assert report(town, ann, ann.identity.id, "name") == "bad_report"
    assert [report(town, ann, "p0", "name") for _ in range(2)] == ["reported", "already_reported"]
    answers = [report(town, ann, f"p{n}", "cheating") for n in range(PLAYER_LIMIT)]
    assert answers == ["reported"] * (PLAYER_LIMIT - 1) + ["too_many_reports"]
    assert len(stored(town)) == PLAYER_LIMIT


def test_new_keys_at_one_address_share_its_limit():
    town = Town()
    for _ in range(ADDRESS_LIMIT // PLAYER_LIMIT + 1):
        sock = town.arrive("sock", address="203.0.113.9")
        answers = [report(town, sock, f"p{n}", "cheating") for n in range(PLAYER_LIMIT)]
    assert (set(answers), len(stored(town))) == ({"too_many_reports"}, ADDRESS_LIMIT)
    assert report(town, town.arrive("elsewhere"), "p0", "cheating") == "reported"
