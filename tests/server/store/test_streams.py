"""The streams of events behind the journal."""

import asyncio

from deadheat_server.records import JournalEvent
from tests.rigs.stores import opened


async def test_the_journal_keeps_events_in_order_and_the_first_of_each_key(store):
    assert await store.events("cup/A") == await store.streams() == []
    for key, data in (("z", b"\x00first"), ("a", b""), ("z", b"again"), ("a", b"again")):
        await store.append("cup/A", key, data)
    for stream in ("cup/é", "cup/*", "cups", "room/A"):
        await store.append(stream, "z", b"other")
    assert await store.events("cup/A") == [JournalEvent("z", b"\x00first"), JournalEvent("a", b"")]
    assert await store.events("cup/A", 1) == [JournalEvent("a", b"")]
    assert await store.streams("cup/") == ["cup/*", "cup/A", "cup/é"]


async def test_a_stream_is_replaced_whole_or_dropped(store):
    await store.append("room", "old", b"1")
    await store.replace_stream("room", [JournalEvent("new", b"2"), JournalEvent("new", b"3")])
    await store.append("room", "old", b"4")
    assert await store.events("room") == [JournalEvent("new", b"2"), JournalEvent("old", b"4")]
    await store.replace_stream("room", [])
    assert await store.events("room") == await store.streams() == []


async def test_two_processes_that_append_at_once_agree_on_what_stands(settings):
    async def write(data):
        async with opened(settings) as store:
            for n in range(15):
                await store.append("tries", str(n), data)
            return await store.events("tries")

    ours, theirs = await asyncio.gather(write(b"ours"), write(b"theirs"))
    assert (ours, [event.key for event in ours]) == (theirs, [*map(str, range(15))])


async def test_a_long_stream_is_read_whole_and_many_are_dropped_at_once(store):
    events = [JournalEvent(str(n), b"%d" % n) for n in range(1000)]
    await store.extend_stream("long", events[:600])
    await store.extend_stream("long", events[500:])
    await store.append("short", "a", b"")
    assert (await store.events("long"), await store.events("long", 800)) == (events, events[800:])
    await store.drop_streams(["long", "short"])
    assert await store.streams() == []
