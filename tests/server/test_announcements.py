"""Announcements: what is news, that it goes out once, and delivery to stand-ins for a chat service on loopback."""

import asyncio
import json
import logging
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from apprise.plugins.discord import NotifyDiscord
from msgspec.structs import replace

from deadheat_protocol.features.tournaments import CreateTournament, Organise, Plan
from deadheat_protocol.language import speaking, tr
from deadheat_protocol.languages import load
from deadheat_protocol.wire import messages
from deadheat_server.config.loading import ConfigError, load_settings
from deadheat_server.config.settings import Settings
from deadheat_server.features.announcements import news
from deadheat_server.features.announcements.jobs import announcer, channel
from deadheat_server.features.announcements.jobs.channel import MOST_WAITING, Channel
from deadheat_server.features.daily.feature import DailyFeature
from deadheat_server.features.daily.stored import save_summaries
from tests.rigs.cluster import comes_to, on_redis
from tests.rigs.sockets import dial, eventually, serve
from tests.rigs.stores import KINDS, opened, store_settings
from tests.rigs.tournaments import Hall
from tests.server.test_daily import play_try

SECRET = "s3cretT0ken" * 6
HOSTILE = "@everyone <@&1> **[x](//a.bc)** `_~|"


class Chat(ThreadingHTTPServer):
    """A stand-in for a chat service. It keeps what is posted, and answers once `answering` is set.

    It gives each of `statuses` in turn and then 200, and for None it hangs up.
    """

    def __init__(self, *statuses):
        super().__init__(("127.0.0.1", 0), _Hook)
        self.statuses, self.posts, self.answering = iter(statuses), [], threading.Event()
        self.url = f"json://127.0.0.1:{self.server_port}/{SECRET}"
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.answering.wait()
        if status := next(self.server.statuses, 200):
            self.send_response(status)
            self.end_headers()

    def log_message(self, *_):
        pass


class Club:
    """A simulated server whose announcer has a real store. A new announcer looks at every turn, as after a takeover."""

    def __init__(self, store, monkeypatch):
        self.hall, self.store, self.sent = Hall(), store, []
        self.hall.host.set_clock("2026-04-01T12:00:00Z")
        monkeypatch.setattr(announcer, "now_ms", lambda: int(self.hall.world.now_ms))

    def announcer(self):
        hall, settings = self.hall, Settings(public_url="wss://club.test")
        services = replace(hall.host.lobby.feature(DailyFeature).days._services, settings=settings)
        return announcer.Announcer(self.store, hall.host.lobby, services, [lambda _, body: self.sent.append(body)])

    async def news(self):
        self.hall.run(500)
        before = len(self.sent)
        for each in (self.announcer(), self.announcer()):
            await each.step()
            await each.step()
        return self.sent[before:]


@pytest.fixture(params=["sqlite"])
async def club(request, tmp_path, monkeypatch):
    with store_settings(request.param, tmp_path) as settings:
        async with opened(settings) as store:
            yield Club(store, monkeypatch)


@pytest.mark.parametrize("club", KINDS, indirect=True)
async def test_a_tournament_is_announced_as_coming_started_and_won_and_never_twice(club):
    hall = club.hall.create("knockout", first_to=1, title="Cup", starts_at="2026-04-01T13:01:00Z")
    hall.organise("add_bots", "hard", 2)
    assert await club.news() == []
    hall.run(61_000)
    (coming,) = await club.news()
    assert coming == f"“Cup” starts in 60 min. Knockout · Breakpoint\nhttps://club.test/tournaments/{hall.code}"
    hall.organise("start")
    (started,) = await club.news()
    assert started.startswith("“Cup” has started · 2 players")
    hall.host.restart()
    hall.run(2000)
    assert await club.news() == []
    winner = hall.finish().standings[0].name
    (won,) = await club.news()
    assert won.startswith(f"“Cup” was won by {winner}.")


async def test_nothing_is_said_of_a_locked_room_an_unlisted_tournament_or_one_that_was_over_before(club):
    hall = club.hall
    hall.room(1)[0].ask(messages.SetRoom("breakpoint", locked=True))
    for listed in (False, True):
        hall.create("knockout", first_to=1, listed=listed).organise("add_bots", "hard", 2)
        hall.organise("start")
        assert listed or await club.news() == []
        hall.finish()
        assert await club.news() == []


async def test_players_cannot_flood_the_chat_with_tournaments(club, monkeypatch):
    monkeypatch.setattr(announcer, "MOST_FROM_ANYONE", 2)
    for _ in range(3):
        club.hall.create().run(500)
    await club.announcer().step()
    assert len(club.sent) == 2


async def test_someone_waiting_is_announced_without_their_name_at_most_once_an_hour(club):
    club.hall.arrive("Ada").ask(messages.Queue(("groove",)))
    assert await club.news() == []
    club.hall.run(announcer.WAITED_MS)
    expected = ["Someone is waiting for an opponent in Groove Grid.\nhttps://club.test/play?game=groove"]
    assert await club.news() == expected
    club.hall.host.set_clock("2026-04-01T13:00:00Z")
    assert await club.news() == []
    club.hall.host.set_clock("2026-04-01T13:01:00Z")
    assert await club.news() == expected


async def test_yesterdays_winners_and_the_seasons_champion_are_announced_once_as_text(club):
    hall = club.hall
    hall.host.set_clock("2026-03-31T12:00:00Z")
    person = hall.arrive("@everyone")
    play_try(hall, person)
    await club.store.sign_in(person.session.you, "", create=True)
    hall.host.set_clock("2026-04-01T00:20:00Z")
    daily = hall.host.lobby.feature(DailyFeature)
    (day,) = daily.days.unsummarised()
    await save_summaries(club.store, day.date, day.summaries(), daily.eligibility)
    day.summarised = True
    assert await club.news() == [
        "The winners of the daily challenges of 2026-03-31:\nBreakpoint: ＠everyone\nhttps://club.test/daily?date=2026-03-31",
        "The season March 2026 was won by ＠everyone.\nhttps://club.test/seasons/2026-03",
    ]


async def test_a_title_with_markup_reaches_discord_as_text_while_another_service_hangs(monkeypatch):
    with Chat() as hanging, Chat() as discord:
        hanging.answering.clear()
        monkeypatch.setattr(NotifyDiscord, "notify_url", f"http://127.0.0.1:{discord.server_port}")
        async with (
            serve(announce=(f"{hanging.url}?rto=60", f"discord://{'1' * 18}/{SECRET}?format=markdown")) as server,
            dial(server) as wire,
        ):
            await wire.log_in()
            await wire.send(CreateTournament(Plan("heats", ("groove",), HOSTILE)))
            await eventually(lambda: discord.posts and hanging.posts)
            await wire.send(messages.CreateRoom("groove"))
            await wire.next(messages.Status, lambda status: status.room)
    (post,) = discord.posts
    assert "content" not in post
    for text in (post["embeds"][0]["description"], hanging.posts[0]["message"]):
        assert news.as_text(HOSTILE) in text.replace("\\", "")
        assert not re.search(r"[@<>*`_~|\[\]]|a\.bc", text)


@pytest.mark.parametrize(
    ("statuses", "is_lost"),
    [([403], True), ([504], True), ([None], True), ([429, None], True), ([429, 503, 200], False), ([500] * 4, True)],
)
async def test_only_a_refusal_for_now_is_tried_again_and_a_loss_is_logged_without_the_secret(
    caplog, monkeypatch, statuses, is_lost
):
    monkeypatch.setattr(channel, "RETRY_WAITS_S", (0, 0, 0))
    with Chat(*statuses) as chat, caplog.at_level(logging.DEBUG):
        sender = Channel(chat.url, 1)
        sender.post("Club", "first")
        sender.post("Club", "second")
        await eventually(lambda: chat.posts and chat.posts[-1]["message"] == "second")
    assert [post["message"] for post in chat.posts] == ["first"] * len(statuses) + ["second"]
    assert caplog.text.count("--announce URL 1 (json) did not take") == is_lost
    assert SECRET not in caplog.text


@pytest.mark.linux
async def test_real_lobbies_send_each_piece_once_across_a_takeover_in_the_servers_language(tmp_path):
    with Chat() as chat:
        flags = "--announce", chat.url, "--language", "de", "--match-seconds", 2
        async with on_redis(tmp_path) as cluster:
            first = await cluster.start("lobby", *flags)
            standby, _ = await asyncio.gather(cluster.start("lobby", *flags), cluster.start("match"))
            await comes_to(first, 200)
            async with dial(first) as wire:
                await wire.log_in()
                await wire.send(CreateTournament(Plan("knockout", ("breakpoint",), "Cup", first_to=1, pause_s=1)))
                await eventually(lambda: chat.posts)
                await wire.send(Organise("add_bots", "hard", 2))
                await wire.send(Organise("start", "", 1))
                await eventually(lambda: len(chat.posts) == 2)
                first.kill()
            await eventually(lambda: len(chat.posts) >= 3)
            (cup,) = standby.get("/api/tournaments")["tournaments"]
    with speaking(load("de")):
        expected = [
            tr("“{title}” is open for entries.", title="Cup"),
            tr("“{title}” has started", title="Cup"),
            tr("“{title}” was won by {names}.", title="Cup", names=cup["standings"][0]["name"]),
        ]
    assert [post["message"][: len(words)] for post, words in zip(chat.posts, expected, strict=True)] == expected
    assert "was won by" not in expected[-1]


async def test_messages_for_a_service_that_hangs_do_not_pile_up(caplog):
    with Chat() as chat:
        chat.answering.clear()
        sender = Channel(f"{chat.url}?rto=60", 1)
        sender.post("Club", "first")
        await eventually(lambda: chat.posts)
        for _ in range(MOST_WAITING + 3):
            sender.post("Club", "more")
        assert caplog.text.count("an announcement was dropped") == 3
        chat.answering.set()
        await eventually(lambda: len(chat.posts) == 1 + MOST_WAITING)


def test_urls_keep_their_commas_and_a_wrong_one_is_refused_without_being_shown():
    urls = "json://127.0.0.1:1/a,b", "json://127.0.0.1:1/c"
    assert load_settings(environ={"DEADHEAT_ANNOUNCE": ", ".join(urls)}).announce == urls
    with pytest.raises(ConfigError, match="use an Apprise URL") as refusal:
        load_settings({"announce": [f"nochat://{SECRET}"]}, environ={})
    assert SECRET not in str(refusal.value)
