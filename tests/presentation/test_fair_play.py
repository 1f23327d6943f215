"""Reporting a player, and hearing of holds and refunds, with no front end."""

from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from deadheat_client.presentation.screens.dialogs import Notice
from deadheat_client.presentation.screens.fair_play import FairPlayPart, moderate_action
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.player import PlayerModel
from deadheat_client.presentation.screens.rankings import RankingsModel
from deadheat_client.presentation.screens.rename import RenameModel
from deadheat_client.presentation.screens.report_player import report_action
from deadheat_protocol.features.fair_play import owner_pass
from deadheat_protocol.formats import codec
from deadheat_protocol.text import figures
from deadheat_protocol.wire.api import PlayerPage, Ranked, Rankings, RatingPoint
from deadheat_server.features.fair_play.cases import CASES_STREAM, Reported
from deadheat_server.features.fair_play.passes import PASS_MS, Passes
from deadheat_server.records import Moderation, Refund, Ruling
from tests.rigs.models import ADDRESS, Player
from tests.rigs.records import GAME, player
from tests.rigs.rulings import bring_ruling
from tests.rigs.town import Town

ZED = player("Zed")


def stored(town):
    events = (codec.convert(codec.unpack(event), Reported) for event in town.host.store.streams[CASES_STREAM])
    return [(event.player, event.complaint, event.match) for event in events]


def profile_of(viewer, player_id, **state):
    page = PlayerPage(player_id, "Zed", False, GAME, None, None, (), None, **state)
    viewer.platform.answers[f"/api/players/{player_id}"] = page
    profile = viewer.open(PlayerModel, ADDRESS, player_id, GAME, viewer.profile.player_id)
    viewer.town.until(lambda: profile.page.value)
    return profile


def toast_after_reporting(reporter, complaint):
    reporter.toasts.clear()
    reporter.tap("report")
    reporter.tap(complaint)
    reporter.town.until(lambda: reporter.toasts)
    return reporter.toasts[-1].message


def test_player_is_reported_from_their_profile_once_and_only_by_another_who_is_logged_in():
    ann = Player(town := Town(), "ann")
    profile_of(ann, ZED.id)
    assert not ann.control("report")
    ann.enter_lobby()
    profile_of(ann, ann.profile.player_id)
    assert not ann.control("report")
    profile_of(ann, ZED.id)
    assert "Thank you" in toast_after_reporting(ann, "Their name")
    assert "already reported" in toast_after_reporting(ann, "Their name")
    assert stored(town) == [(ZED.id, "name", None)]


@pytest.mark.parametrize(
    ("state", "reason", "offered"),
    [("banned", "Banned from this server", {"report"}), ("deleted", "has been deleted", set())],
)
def test_profile_of_a_player_who_is_gone_gives_the_reason_and_offers_no_way_to_play_them(state, reason, offered):
    ann = Player(Town(), "ann")
    ann.enter_lobby()
    profile_of(ann, ZED.id)
    actions = {"challenge", "block", "add_friend", "race_ghost", "send_run", "report"}
    assert all(map(ann.control, actions))
    profile_of(ann, ZED.id, **{state: True})
    assert (ann.says(reason), ann.says("No rated match")) == (True, False)
    assert {*filter(ann.control, actions)} == offered


def test_search_result_opens_on_the_players_own_game_and_a_tab_leads_to_another():
    def page(target):
        game = parse_qs(urlsplit(target).query).get("game", ["pendulum"])[0]
        standing = Ranked(7, ZED.id, "Zed", False, 1600, 90, False, 1, 1, 0, 0) if game == "pendulum" else None
        return PlayerPage(ZED.id, "Zed", False, game, standing and 7, standing, (), None)

    ann = Player(town := Town(), "ann")
    ann.platform.answers |= {"/api/players": {"players": [ZED]}, f"/api/players/{ZED.id}": page}
    ann.enter_lobby()
    ann.tap("friends")
    ann.tap("search", "zed")
    ann.tap(f"found {ZED.id}")
    town.until(lambda: ann.says("Rank 7") and ann.top.game == "pendulum")
    ann.top.set_game("groove")
    town.until(lambda: ann.says("No rated match of Groove Grid"))


def test_opponent_is_reported_from_the_result_with_the_match_and_the_answer_is_shown_there():
    town = Town(match_seconds=3)
    ann, bob = Player(town, "ann"), Player(town, "bob")
    for each in (ann, bob):
        each.enter_lobby()
        each.tap("find_match")
    for each in (ann, bob):
        each.tap("accept")
    match = ann.wait_for(VersusModel)
    town.until(lambda: match.report)
    assert "Thank you" in toast_after_reporting(ann, "Cheating")
    assert (ann.top, stored(town)) == (match, [(bob.profile.player_id, "cheating", match.report.result.match)])


def test_among_several_opponents_the_player_picks_one_and_namesakes_are_told_apart():
    ann = Player(town := Town(), "ann")
    lobby, alike = ann.enter_lobby(), player("Z\u0435d")
    ann.do(report_action(lobby, ADDRESS, [ZED, lobby.visit.now.you, alike], "match1"))
    assert {f"Zed #{ZED.id[:4]}", f"{alike.name} #{alike.id[:4]}"} <= {*ann.words}
    ann.tap(alike.id)
    ann.tap("Spoiling matches")
    town.until(lambda: ann.toasts)
    assert stored(town) == [(alike.id, "spoiling", "match1")]


def test_held_player_and_refunded_opponent_each_get_a_notice_and_the_hold_stays_in_sight_until_it_is_cleared():
    town = Town()
    script, honest = Player(town, "script"), Player(town, "honest")
    lobby, _ = script.enter_lobby(), honest.enter_lobby()
    part, script_id = lobby.part(FairPlayPart), script.profile.player_id
    assert part.action is None
    bring_ruling(town, 0, Ruling(script_id, True, 0, "", (Refund(honest.profile.player_id, GAME, 31.4),), 1))
    assert "goes up by 31" in honest.wait_for(Notice).detail
    assert "A moderator can clear this" in script.wait_for(Notice).detail
    script.do(script.top.ok)
    assert part.action.label == "On hold"

    profile_of(script, script_id, held=True)
    assert script.says("Held for review")
    script.platform.answers["/api/rankings"] = Rankings(
        GAME, 1, (Ranked(1, ZED.id, "Zed", False, 1500, 90, False, 1, 0, 0, 1),)
    )
    script.open(RankingsModel, ADDRESS, GAME, script_id)
    town.until(lambda: script.says("held for review"))
    script.pop_to(lobby)
    bring_ruling(town, 1, Ruling(script_id, False, 0, "", (), 1))
    assert (script.wait_for(Notice).title, part.action) == ("You are cleared", None)


@pytest.mark.parametrize(("now", "charted"), [(1337.7, [1500, 1337.7]), (1500, [1500, 1337.7, 1500])])
def test_profiles_chart_ends_at_the_rating_that_a_refund_has_restored(now, charted):
    standing = Ranked(1, ZED.id, "Zed", False, now, 290, True, 1, 0, 0, 1)
    page = PlayerPage(ZED.id, "Zed", False, GAME, 1, standing, (RatingPoint("m1", "", 1337.7),), None)
    assert figures.rating_series(page) == charted


@pytest.mark.parametrize("has_browser", [True, False])
def test_hosts_link_opens_with_a_pass_in_place_of_the_secret_or_else_is_copied(has_browser):
    host, opened = Player(Town()), []
    host.platform.web = None
    host.platform.desktop = SimpleNamespace(open_link=lambda link: opened.append(link) or has_browser)
    host.do(moderate_action(host.open(RenameModel), ADDRESS, "s3cret"))
    nonce = opened[0].partition("#")[2].partition(".")[0]
    assert opened == [f"{ADDRESS.http_url}/moderate#{owner_pass('s3cret', nonce)}"]
    assert "s3cret" not in opened[0]
    assert host.platform.clipboard == (None if has_browser else opened[0])


def test_moderator_has_a_button_whose_link_works_once_and_soon():
    mod, opened = Player(town := Town()), []
    mod.platform.web = None
    mod.platform.desktop = SimpleNamespace(
        open_link=lambda link: opened.append(link.partition("/moderate#")[2]) or True
    )
    part, lobby = mod.enter_lobby().part(FairPlayPart), town.host.lobby
    assert part.action is None
    lobby.moderate(Moderation(moderators=frozenset([mod.profile.player_id])), int(town.world.now_ms))
    town.until(lambda: part.action)
    for count in (1, 2):
        part.action.run()
        town.until(lambda count=count: len(opened) == count)
    passes, now_ms = lobby.feature(Passes), int(town.world.now_ms)
    session = passes.redeem(opened[0], now_ms)
    assert passes.moderator_of(session, now_ms) == mod.profile.player_id
    assert (passes.redeem(opened[0], now_ms), passes.redeem(opened[1], now_ms + PASS_MS)) == (None, None)
    lobby.moderate(Moderation(), now_ms)
    town.until(lambda: part.action is None)
    assert passes.moderator_of(session, now_ms) is None
