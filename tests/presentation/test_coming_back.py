"""After a reload, a sleep or an outage, a page is where it was. The models run on a simulated server."""

import msgspec
import pytest

from deadheat_client.links import destination_of
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.bookmark import Bookmark, bookmark_of, return_to
from deadheat_client.presentation.screens.daily.attempt import TryModel
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.menu import MenuModel
from deadheat_client.presentation.screens.offer import OfferModel
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.room import RoomModel
from deadheat_client.presentation.screens.unreachable import UnreachableModel
from deadheat_client.presentation.screens.waiting import keeps_screen_on
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_protocol.match.replay import write_replay
from deadheat_protocol.wire import messages
from deadheat_server.features.daily.feature import DailyFeature
from deadheat_server.features.rooms.feature import RoomFeature
from tests.presentation.test_daily import clear_a_stage, in_a_try
from tests.presentation.test_progress import hit_the_dot
from tests.rigs.ghosts import stored_duel
from tests.rigs.models import ADDRESS, Player, answer_from, words_in
from tests.rigs.records import player
from tests.rigs.tournaments import Hall
from tests.rigs.town import Town

TWO_MINUTES_MS = 120_000


class Phone(Player):
    def __init__(self, town, link):
        self.seen = []
        super().__init__(town, "phone")
        answer_from(town, self.platform)
        self.visit(link)

    @property
    def person(self):
        return self.platform.person

    @property
    def stays_on(self):
        return any(map(keeps_screen_on, self.models))

    def lay_out(self, now_ms):
        super().lay_out(now_ms)
        if self.seen[-1:] != [screen := self.screens[self.top]]:
            self.seen.append(screen)

    def has_said(self, part):
        return any(part in word for screen in self.seen for word in words_in(screen))

    def visit(self, link, **options):
        self.push(MenuModel(self))
        go_to(self, ADDRESS, destination_of(link), **options)
        self.town.run(1500)

    def close_tab(self):
        self.person.kill()
        self.quit()

    def reload(self, taking_ms=3000):
        link, kept = self.path, msgspec.json.encode(bookmark_of(self))
        self.close_tab()
        self.town.run(taking_ms)
        self.push(MenuModel(self))
        return_to(self, ADDRESS, destination_of(link), msgspec.json.decode(kept, type=Bookmark))
        self.town.run(1500)

    def serve_replay(self, match_id):
        """Have the replay's route answer as the server's does, which keeps today's tries from all but their players."""

        def replay(target):
            record = next((each for each in self.town.host.records if each.result.match == match_id), None)
            daily = self.town.host.lobby.feature(DailyFeature)
            if record and not daily.is_closed(record.result, target.partition("key=")[2]):
                return record.replay if isinstance(record.replay, bytes) else write_replay(record.replay)
            return None

        self.platform.answers[f"/api/matches/{match_id}/replay"] = replay


def in_a_duel(town):
    phone, other = Phone(town, "/play?game=breakpoint"), town.arrive("other")
    other.ask(messages.Queue(("breakpoint",)))
    phone.tap("Accept")
    other.ask(messages.Accept())
    town.begun(phone.person, other)
    phone.wait_for(VersusModel)
    return phone, other


def test_a_reload_keeps_a_place_in_the_queue_for_the_games_that_were_chosen():
    phone = Phone(Town(), "/play?game=groove")
    phone.reload()
    assert (phone.person.status.queued, phone.stays_on) == (("groove",), True)
    phone.tap("leave_queue")
    phone.town.run(500)
    phone.reload()
    assert (phone.person.status.queued, phone.stays_on) == ((), False)


def test_find_a_match_on_a_game_s_own_page_queues_for_that_game_alone():
    phone = Phone(Town(), "/play")
    phone.close_tab()
    phone.visit("/play?game=pendulum", queue=True)
    assert phone.person.status.queued == ("pendulum",)


def test_a_link_into_the_queue_shows_only_the_log_in_and_then_the_queue():
    phone = Phone(Town(), "/play?game=groove")
    assert phone.says("Looking for an opponent")
    said = [phone.has_said(part) for part in ("Logging in", "Reconnecting", "You can practise")]
    assert said == [True, False, False]


def test_a_link_into_a_queue_that_refuses_still_opens_the_lobby():
    phone = Phone(Town(), "/play")
    phone.close_tab()
    phone.visit("/play?game=chess")
    assert (phone.person.status.queued, phone.control("find_match").enabled) == ((), True)


def test_a_reload_in_a_match_does_not_blame_the_others_for_the_wait():
    phone, _ = in_a_duel(Town())
    assert phone.has_said("Waiting for everyone")
    phone.seen.clear()
    phone.reload()
    assert (phone.has_said("Joining the match"), phone.has_said("Waiting for everyone")) == (True, False)


def test_reloads_in_a_match_and_on_its_result_lead_on_to_a_rematch():
    town = Town()
    phone, other = in_a_duel(town)
    first = other.match.id
    phone.reload()
    town.until(lambda: phone.top.in_play)
    town.until(lambda: phone.top.report and phone.top.report.review)
    headline = phone.top.report.headline
    other.ask(messages.Rematch())
    phone.reload()
    assert (phone.top.report.headline, phone.says("They want a rematch")) == (headline, True)
    assert [played.match for played in phone.platform.history.everything()] == [first]
    phone.tap("rematch")
    town.until(lambda: other.match.id != first and phone.top.in_play)


def test_a_reload_on_an_offer_queues_again():
    town = Town()
    phone, other = Phone(town, "/play"), town.arrive("other")
    phone.tap("find_match")
    other.ask(messages.Queue(("groove",)))
    phone.wait_for(OfferModel)
    wanted = phone.models[1].visit.last_queued
    other.kill()
    phone.reload()
    assert (phone.person.status.queued, len(wanted)) == (wanted, 3)


@pytest.mark.parametrize("link", ["/play", "/daily?game=groove", "/tv"])
def test_a_reload_opens_the_same_screens(link):
    phone = Phone(Town(), link)
    before = [type(model) for model in phone.models]
    phone.reload()
    assert ([type(model) for model in phone.models], phone.path) == (before, link)


def test_a_reload_while_watching_from_the_queue_keeps_both():
    phone = Phone(Town(), "/play?game=groove")
    phone.open(SpectateModel, ADDRESS, tv=True)
    phone.reload()
    assert (type(phone.top), phone.models[1].visit.now.status.queued) == (SpectateModel, ("groove",))


def reload_on_each_screen(phone, start):
    """Reload where the player waits, in the match that `start` leads to, and on its result."""
    town = phone.town
    for arrive in (lambda: None, lambda: (start(), town.until(lambda: phone.playing))):
        arrive()
        before = [type(model) for model in phone.models], phone.path
        phone.reload()
        assert ([type(model) for model in phone.models], phone.path) == before
    town.until(lambda: phone.top.report)
    result = phone.top.report.result
    phone.reload()
    assert ([type(model) for model in phone.models], phone.path) == before
    assert (phone.top.report.result, result.end) == (result, "finished")


def test_reloads_in_a_room_and_its_match_lose_nothing():
    town = Town()
    (owner,) = town.room(1)
    phone = Phone(town, f"/rooms/{owner.status.room.code}")
    reload_on_each_screen(phone, lambda: (owner.ask(messages.Ready(ready=True)), phone.tap("Ready")))
    assert phone.control("Ready")


def test_reloads_in_a_tournament_and_its_match_lose_nothing():
    hall = Hall(match_seconds=10).create(rounds=2)
    hall.enter("ann")
    phone = Phone(hall, f"/tournaments/{hall.code}")
    phone.tap("enter")
    hall.run(500)
    reload_on_each_screen(phone, lambda: hall.organise("start"))
    assert hall.view.standing(phone.profile.player_id).attendance == "here"


def test_the_opponent_is_told_when_a_player_comes_back_to_no_result():
    town = Town(match_seconds=2)
    phone, other = in_a_duel(town)
    town.ended(phone.person, other)
    town.run(2000)
    phone.close_tab()
    phone.visit("/play")
    assert (type(phone.top), other.status.series) == (LobbyModel, None)


@pytest.mark.parametrize("away_ms", [1000, 25_000])
def test_a_room_s_link_is_followed_after_a_tab_was_closed_in_a_match(away_ms):
    town = Town(match_seconds=4)
    (owner,) = town.room(1)
    phone, other = in_a_duel(town)
    phone.serve_replay(match := other.match.id)
    phone.close_tab()
    town.run(away_ms)
    phone.visit(f"/rooms/{owner.status.room.code}")
    town.until(lambda: len(owner.status.room.members) == 2)
    town.until(lambda: [played.match for played in phone.platform.history.everything()] == [match])
    if away_ms > 1000:
        assert isinstance(phone.top, RoomModel)
        assert any("ended while you were away" in toast.message for toast in phone.toasts)


def test_a_room_s_link_works_while_its_only_member_is_away_and_they_come_back_to_it():
    town = Town()
    phone = Phone(town, "/play")
    phone.tap("create_room")
    code = phone.wait_for(RoomModel).room.code
    assert phone.stays_on
    phone.person.sleep(TWO_MINUTES_MS, clock_stops=False)
    town.run(TWO_MINUTES_MS - 1000)
    vacant = town.host.lobby.feature(RoomFeature).rooms.find(code, "192.0.2.9", int(town.world.now_ms))
    assert vacant.view(0).members == ()
    town.run(5000)
    phone.reload()
    assert (phone.top.room.code, phone.toasts) == (code, [])


def test_a_worse_try_is_not_called_the_best_after_a_reload():
    town = Town(match_seconds=3)
    phone = Phone(town, "/daily?game=pendulum")
    clear_a_stage(phone, in_a_try(phone, phone.top.play))
    phone.tap("try_again")
    town.until(lambda: isinstance(phone.top, TryModel) and phone.top.frame)
    phone.reload(500)
    town.until(lambda: isinstance(phone.top, TryModel) and phone.top.report)
    assert phone.top.game_over.title == "Try over"


@pytest.mark.parametrize("away_ms", [12_000, TWO_MINUTES_MS])
def test_a_try_that_ended_meanwhile_shows_its_own_result_and_is_recorded(away_ms):
    town = Town(match_seconds=3)
    phone = Phone(town, "/daily?game=pendulum")
    phone.serve_replay(in_a_try(phone, phone.top.play).match.id)
    phone.reload(away_ms)
    town.until(lambda: isinstance(phone.top, TryModel) and phone.top.report and phone.top.report.review, 20_000)
    assert [played.mode for played in phone.platform.history.everything()] == ["daily"]


@pytest.mark.parametrize("mishap", ["frozen", "server stopped"])
def test_after_two_minutes_an_entrant_plays_the_next_round_with_no_tap(mishap):
    hall = Hall(match_seconds=30).create(rounds=8)
    people = [hall.organiser, *hall.enter("ann", "bob")]
    phone = Phone(hall, f"/tournaments/{hall.code}")
    phone.tap("enter")
    hall.run(500)
    hall.organise("start")
    hall.playing()
    hall.until(lambda: phone.playing)
    interrupted = phone.top.match.id
    if mishap == "frozen":
        phone.person.sleep(TWO_MINUTES_MS, clock_stops=False)
    else:
        hall.host.kill()
        for person in [*people, phone.person]:
            person.session.in_page = True
            person.lose_link(TWO_MINUTES_MS)
    hall.run(TWO_MINUTES_MS)
    if mishap == "server stopped":
        hall.host.restart()
    last_round = hall.view.round if hall.view else 1
    hall.until(lambda: phone.playing and phone.top.match.id != interrupted, step_ms=100)
    assert (hall.view.round <= last_round + 1, phone.stays_on) == (True, True)


def test_a_page_with_no_server_offers_solo_play_and_logs_in_when_it_can():
    town = Town()
    phone = Phone(town, "/play")
    phone.close_tab()
    phone.platform.answers.clear()
    phone.push(MenuModel(phone))
    go_to(phone, ADDRESS, destination_of("/play?game=groove"))
    phone.person.reset_connections()
    phone.person.lose_link(TWO_MINUTES_MS)
    phone.wait_for(UnreachableModel)
    assert phone.control("practise")
    phone.wait_for(LobbyModel)
    town.until(lambda: phone.person.status.queued == ("groove",))


def test_a_solo_record_outlasts_a_hidden_page_that_is_discarded():
    phone = Phone(Town(), "/play")
    phone.top.close()
    solo = phone.open(SoloModel, "breakpoint", timed=True)
    phone.tap("start")
    hit_the_dot(phone, solo, 2)
    solo.looked_away()
    kept = bookmark_of(phone)
    phone.models[:] = [MenuModel(phone)]
    return_to(phone, ADDRESS, destination_of("/play"), kept)
    assert list(phone.profile.saved.bests.values()) == [130]
    assert ([type(model) for model in phone.models], phone.top.timed) == ([MenuModel, SoloModel], True)


def test_reloads_before_in_and_after_a_race_keep_it():
    town = Town()
    raced = stored_duel(town, player("Ada"), player("Ben")).result.match
    phone = Phone(town, f"/matches/{raced}/race/1")
    phone.reload()
    phone.tap("race")
    town.until(lambda: getattr(phone.top, "in_play", False))
    match = phone.top.match.id
    phone.reload()
    town.until(lambda: getattr(phone.top, "in_play", False))
    assert (phone.top.match.id, phone.says("A recording from")) == (match, True)
    town.until(lambda: phone.top.report)
    phone.reload()
    town.until(lambda: getattr(phone.top, "report", None))
    assert (phone.top.report.result.raced, phone.says("(ghost)")) == (raced, True)


def test_a_reload_while_watching_a_match_watches_on():
    town = Town()
    match = town.duel()[0].match.id
    phone = Phone(town, f"/matches/{match}")
    phone.reload()
    assert (phone.top.match.id, phone.top.frame.seat) == (match, None)


@pytest.mark.parametrize("link", ["/play", "/daily?game=groove"])
def test_a_profile_is_still_open_after_a_reload_over_the_screen_that_led_to_it(link):
    phone = Phone(town := Town(), link)
    under, bob = type(phone.top), town.arrive("Bob").identity.id
    profile_opener(phone.top, ADDRESS, bob, "groove")()
    phone.reload()
    assert phone.top.shown_player == (bob, "groove")
    assert phone.control("challenge")
    phone.tap("back")
    assert type(phone.top) is under


def test_a_link_that_is_opened_from_within_a_room_says_why_it_waits():
    phone = Phone(Town(), "/play")
    phone.tap("create_room")
    phone.wait_for(RoomModel)
    phone.close_tab()
    phone.visit("/daily")
    assert [toast.message for toast in phone.toasts] == ["Leave the room first."]
    phone.tap("back")
    phone.tap("yes")
    assert phone.says("Daily challenge")
