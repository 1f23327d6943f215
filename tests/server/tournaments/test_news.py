"""A tournament's news goes out as changes, from which each client has the whole."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.features.tournament_changes import TournamentChange, TournamentCopy, change_between
from deadheat_protocol.features.tournaments import TournamentNews
from deadheat_protocol.formats import codec
from deadheat_protocol.wire.messages import FROM_SERVER, decode
from deadheat_server.features.tournaments.news import News
from tests.rigs.tournaments import Hall

CELLS = st.lists(st.sampled_from([0, 1, 2, None, "here", "away", (1, 2)]), max_size=30)


@given(CELLS, CELLS)
def test_the_runs_of_a_change_make_the_new_column_from_the_old(old, new):
    runs = change_between({"column": old}, {"column": new}).columns.get("column", [(0, len(old), [])])
    assert [cell for start, count, added in runs for cell in old[start : start + count] + added] == new


@pytest.mark.parametrize("kind", ["heats", "knockout"])
def test_every_follower_has_each_view_that_was_sent_for_a_fraction_of_the_bytes(kind, monkeypatch):
    hall, views, sent_bytes = Hall(), [], []
    send_due = News.send_due

    def watched(news, followers, now_ms):
        effects = hall.host.lobby.updates.effects
        before = len(effects)
        send_due(news, followers, now_ms)
        if sent := [each.message for each in effects[before:] if organiser.connection in each.connections]:
            views.append(news._view(now_ms))
            sent_bytes.append(len(codec.pack(*sent)))

    person = hall.visitor("organiser")
    organiser, heard = hall.host.lobby.guests[person.identity.id], []
    add = person.session.news.add
    monkeypatch.setattr(News, "send_due", watched)
    monkeypatch.setattr(person.session.news, "add", lambda message, ms: add(message, ms) or heard.append(message))
    hall.create(kind, organiser=person, rounds=2, first_to=1)
    entrants = hall.enter("ann", "bob")
    hall.organise("add_bots", "medium", 22)
    hall.organise("start")
    hall.playing()
    late = hall.visitor("late")
    late.tell(lambda: late.part.follow(hall.code))
    finished = hall.finish()
    hall.run(1000)
    assert [message.tournament for message in heard if isinstance(message, TournamentNews)] == views
    for follower in (late, *entrants):
        follower.part.update()
        assert follower.part.tournament == finished
    assert sum(sent_bytes) < sum(len(codec.pack(view)) for view in views) / 5


def test_a_client_of_revision_1_is_sent_the_whole_each_time(monkeypatch):
    hall = Hall().create()
    old = hall.visitor("old")
    hall.host.lobby.guests[old.identity.id].revision = 1
    monkeypatch.setattr(old.session, "_tournament", None)
    old.tell(lambda: old.part.enter(hall.code))
    hall.organise("add_bots", "easy", 2)
    hall.run(500)
    assert len(old.part.tournament.standings) == 3


@pytest.mark.parametrize(
    "columns",
    [{}, {"entrants": [(0, 0, [1])]}, {"details": [(0, 0, [0] * 5000)]}, {"matches": [(0, 0, [0] * 30_000)]}],
)
def test_columns_that_make_no_tournament_are_refused(columns):
    with pytest.raises(MalformedError):
        TournamentCopy().apply(decode(codec.pack(TournamentChange(whole=True, columns=columns)), FROM_SERVER))
