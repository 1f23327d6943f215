"""Tournaments that start by the clock. The simulated server's begins at 2000-01-01T00:00:00Z."""

import pytest
from msgspec.structs import replace

from deadheat_protocol.features.tournaments import Plan, TournamentReminder
from deadheat_server.features.tournaments.schedule import next_start
from deadheat_server.records import Moderation
from tests.rigs.tournaments import Hall

FRIDAY = "2000-01-07T20:00:00Z"


def weekly(hall):
    owner = hall.visitor("owner")
    hall.host.lobby.moderate(Moderation(moderators=frozenset([owner.identity.id])), 0)
    return hall.create(organiser=owner, starts_at=FRIDAY, repeat="weekly")


def test_it_calls_its_entrants_and_starts_among_those_who_came():
    hall = Hall().create("knockout", starts_at=FRIDAY)
    ann, _, _ = hall.enter("ann", "bob", "cy")
    hall.organiser.kill()
    ann.tell(ann.part.close)
    hall.host.set_clock("2000-01-07T19:58:00Z")
    hall.until(lambda: ann.session.news.latest(TournamentReminder))
    hall.run(100_000)
    assert (hall.view.state, hall.view.official) == ("open", False)
    hall.playing()
    assert ([name for _, name, _ in hall.table()], ann.notices()) == (["bob", "cy"], ["missed"])


def test_it_is_called_off_for_want_of_players_and_the_next_is_made():
    hall = weekly(Hall())
    hall.enter("ann")
    hall.run(301_000)
    hall.host.set_clock("2000-01-07T20:09:59Z")
    ended = hall.finish()
    following = hall.feature.listed(0)[0]
    assert (ended.called_off, ended.successor) == ("too_few", following.tournament)
    assert (following.starts_at, following.official, following.standings) == ("2000-01-14T20:00:00Z", True, ())


@pytest.mark.parametrize("how", ["cancelled", "dismissed"])
def test_a_series_ends_with_its_cancelling_or_its_moderators_office(how):
    hall = weekly(Hall())
    before = hall.host.lobby.moderation
    if how == "cancelled":
        hall.organise("cancel")
    else:
        hall.host.lobby.moderate(Moderation(), 0)
    hall.host.set_clock("2000-01-08T00:00:00Z")
    hall.run(62_000)
    hall.host.lobby.moderate(before, 0)
    hall.run(1000)
    assert [runner.record.over for runner in hall.feature.runners.values()] == [True]


def test_asking_again_after_a_lost_answer_schedules_it_once():
    hall = Hall().create(starts_at=FRIDAY)
    hall.organiser.kill()
    hall.host.restart()
    hall.create(organiser=hall.visitor(identity=hall.organiser.identity), starts_at=FRIDAY)
    assert len(hall.feature.runners) == 1


def test_an_organiser_who_returns_days_later_can_organise():
    hall = Hall().create(starts_at=FRIDAY)
    hall.organiser.kill()
    hall.host.set_clock("2000-01-05T00:00:00Z")
    hall.host.restart()
    hall.organiser = again = hall.visitor(identity=hall.organiser.identity)
    hall.until(lambda: again.session.news.latest(TournamentReminder))
    again.tell(lambda: again.part.follow(again.session.news.latest(TournamentReminder).code))
    hall.organise("cancel")
    assert hall.view.state == "cancelled"


@pytest.mark.parametrize(
    ("plan", "code"),
    [
        ({"starts_at": "1999-12-31T00:00:00Z"}, "bad_time"),
        ({"starts_at": "2000-02-30T00:00:00Z"}, "bad_time"),
        ({"starts_at": "2000-03-01T00:00:00Z"}, "bad_time"),
        ({"starts_at": FRIDAY, "zone": "Europe"}, "bad_time"),
        ({"repeat": "daily"}, "bad_time"),
        ({"starts_at": FRIDAY, "repeat": "daily"}, "not_moderator"),
    ],
)
def test_a_wrong_schedule_is_refused(plan, code):
    assert Hall(public_url="wss://server.test").create(**plan).organiser.notices() == [code]


def test_an_hour_that_summer_time_skips_is_shifted_only_once():
    first = "2027-03-27T01:30:00Z"
    plan = Plan("heats", ("groove",), starts_at=first, repeat="daily", zone="Europe/Paris")
    second = next_start(plan, first)
    assert (second, next_start(replace(plan, starts_at=second), first)) == (
        "2027-03-28T01:30:00Z",
        "2027-03-29T00:30:00Z",
    )
