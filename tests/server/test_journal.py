"""The lobby's journal, on the simulator's store."""

from deadheat_server.core.journal import Append, Journal, Read, Streams
from tests.rigs.town import Town


def test_events_are_stored_in_order_once_the_store_is_back_and_outlast_a_restart():
    town, stored, loaded = Town(), [], []
    town.host.store.away = True
    journal = town.host.router.journal
    journal.append("cup/a", b"1", stored.append)
    journal.append("cup/a", b"2", stored.append)
    journal.replace("cup/b", [b"3"])
    journal.append("other", b"4")
    town.run(1000)
    assert not stored
    town.host.store.away = False
    town.until(lambda: not journal.backlog)
    assert len(stored) == 2
    town.host.restart()
    town.host.router.journal.ask(Read("cup/a"), lambda events, now_ms: loaded.append(events))
    town.until(lambda: loaded)
    assert loaded == [[b"1", b"2"]]


def test_dropped_stream_is_neither_listed_nor_read():
    town, answers = Town(), []
    journal = town.host.router.journal
    journal.append("a", b"1")
    journal.append("b", b"2")
    journal.drop("a")
    journal.ask(Streams(""), lambda names, now_ms: answers.append(names))
    journal.ask(Read("a"), lambda events, now_ms: answers.append(events))
    town.run(200)
    assert answers == [["b"], []]


def test_stream_that_is_saved_at_every_change_waits_for_the_store_as_one_request():
    town = Town()
    town.run(500)
    town.host.store.away = True
    journal = town.host.router.journal
    for change in range(100):
        journal.replace(f"room/{change % 2}", [b"%d" % change])
    assert journal.backlog == 3
    town.host.store.away = False
    town.run(200)
    assert town.host.store.streams == {"room/0": [b"98"], "room/1": [b"99"]}


def test_request_that_fails_holds_up_only_its_own_stream_which_stays_in_order():
    journal, done = Journal(), []

    def carry_out():
        while request := journal.next_request:
            done.append(request)
            journal.done(None)

    for stream, event in (("bad", b"1"), ("good", b"2"), ("bad", b"3")):
        journal.append(stream, event)
    journal.set_aside()
    journal.append("bad", b"4")
    carry_out()
    assert (done, journal.failing, journal.backlog) == ([Append("good", b"2")], {"stream bad"}, 3)
    journal.retry_set_aside()
    carry_out()
    assert ([request.event for request in done], journal.failing) == ([b"2", b"1", b"3", b"4"], set())
