"""TV mode as a director."""

from itertools import groupby

import pytest
from msgspec.structs import replace

from deadheat_client.presentation.boards.podium import Podium
from deadheat_client.presentation.screens.watching import director
from deadheat_client.presentation.screens.watching.live import LiveModel
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_protocol.features.tournaments import Tournaments
from deadheat_protocol.wire.api import Live, LiveMatch, LivePlayer, ServerInfo
from deadheat_server.features.rooms.feature import RoomFeature
from tests.rigs.models import ADDRESS, Player
from tests.rigs.tournaments import Hall

INFO = ServerInfo("id", "Den", 1, (), 0, (), ("192.168.1.20:7457",), public=True)


class Routes(dict):
    """The routes that TV mode reads, answered from the simulated server."""

    def __init__(self, hall):
        self.hall = hall

    def get(self, path):
        hall, now_ms = self.hall, int(self.hall.world.now_ms)
        match path.split("/")[2:]:
            case ["server"]:
                return INFO
            case ["live"]:
                return hall.host.lobby.placements.live()
            case ["rooms", code]:
                return hall.host.lobby.feature(RoomFeature).rooms.find(code, "", now_ms).view(now_ms)
            case ["tournaments"]:
                return Tournaments(tuple(hall.feature.listed(now_ms)))
            case ["tournaments", code] if code == hall.code:
                return hall.view
            case ["matches", match, "replay"]:
                return next(record.replay for record in hall.host.records if record.result.match == match)


def tv(hall, **following):
    screen = Player(hall)
    screen.platform.answers = Routes(hall)
    return screen.open(SpectateModel, ADDRESS, tv=True, **following)


def scenes(hall, model, seconds):
    """Each scene in turn, and its length."""
    seen = [hall.run(100) or model.director.scene for _ in range(10 * seconds)]
    return [(scene, 100 * len(list(run))) for scene, run in groupby(seen)]


def two_bots(hall, room=None):
    first = hall.arrive(bot=True).play_as_bot("hard", matches=0, room=room)
    hall.run(500)
    hall.arrive(bot=True).play_as_bot("hard", seed=2, matches=0, room=first.pilot.room_code)
    return first.pilot.room_code


def follow(hall, model, is_done):
    """By match, the match time of the first frame that was shown, and each billing in turn."""
    joined_ms, billings = {}, []

    def look():
        if model.frame and model.match:
            joined_ms.setdefault(model.match.id, model.frame.now_ms)
            billings.append(model.billing)
        return is_done()

    hall.until(look, limit_ms=400_000, step_ms=100)
    return joined_ms, [billing for billing, _ in groupby(billings)]


def test_plain_tv_follows_a_first_to_3_final_and_sees_each_match_from_its_countdown():
    hall = Hall(match_seconds=6).create("knockout", first_to=3, title="Friday Cup")
    hall.organise("add_bots", "hard", 4)
    model = tv(hall)
    hall.run(1000)
    assert (model.intermission.title, model.intermission.code, model.path) == ("Friday Cup", hall.code, "/tv")
    hall.organise("start")
    joined_ms, billings = follow(hall, model, lambda: hall.view.over)
    final = next(fixture for fixture in hall.view.fixtures if fixture.kind == "final")
    assert [*joined_ms][-len(final.matches) :] == [*final.matches]
    assert all(joined_ms[match] < -1000 for match in final.matches)
    champion = hall.view.standings[0].name
    in_final = [billing for billing in billings if billing.round == "Final"]
    assert {billing.title for billing in billings} == {"Friday Cup"}
    assert "0–0" in in_final[0].series
    assert {f"Championship point for {champion}", "Deciding match"} & {billing.match_point for billing in in_final}
    hall.until(lambda: model.billing.champion == f"{champion} is the champion")
    hall.until(lambda: model.director.scene == "board")
    assert isinstance(model.intermission.board(0)[0], Podium)
    hall.until(lambda: model.intermission.code is None, limit_ms=90_000, step_ms=500)


def test_the_podium_comes_first_although_the_match_for_third_place_outlasts_the_final():
    hall = Hall().create("knockout", first_to=1)
    hall.organise("add_bots", "hard", 2)
    ann, _ = hall.enter("ann", "bob")
    hall.organise("start")
    model = tv(hall, tournament=hall.code)
    hall.playing()
    hall.until(lambda: not hall.view.live)
    ann.kill()
    hall.until(lambda: model.intermission.tournament.over, limit_ms=200_000, step_ms=100)
    assert (model.director.scene, model.director.shown_ms(hall.world.now_ms) < 500) == ("board", True)


def test_scenes_give_way_to_a_rooms_next_match():
    hall = Hall(match_seconds=6)
    model = tv(hall, room=two_bots(hall, "new"))
    joined_ms, billings = follow(hall, model, lambda: len(hall.host.records) == 3)
    assert len(joined_ms) == 3
    assert max(joined_ms.values()) < 0
    assert "–" in billings[-1].series


def test_a_spectator_of_one_match_sees_its_billing_but_no_tap_before_the_stage_ends():
    hall = Hall(match_seconds=12).create("knockout", games=("pendulum",), title="Friday Cup")
    hall.organise("add_bots", "hard", 2)
    hall.organise("start")
    screen = Player(hall)
    screen.platform.answers = Routes(hall)
    model = screen.open(SpectateModel, ADDRESS, hall.playing())
    hall.until(lambda: model.frame)
    frames = [hall.run(100) or model.frame for _ in range(100)]
    assert str(model.billing).startswith("Friday Cup · Final · ")
    assert any(verdict.kind == "placed" for frame in frames for verdict in frame.step.verdicts)
    assert not any(seat.marks for frame in frames for seat in frame.step.state.seats)
    assert not any(verdict.kind in ("hit", "miss") for frame in frames for verdict in frame.step.verdicts)


def test_nobody_is_invited_to_a_wrong_code():
    hall = Hall().create()
    model = tv(hall, tournament="ZZZZZZ")
    hall.run(500)
    assert model.intermission.is_unknown
    assert "ZZZZZZ" not in model.describe_scene(0)


def test_the_watch_list_takes_a_tournaments_link_for_its_code():
    hall = Hall().create()
    screen = Player(hall)
    screen.platform.answers = Routes(hall)
    screen.open(LiveModel, ADDRESS).watch_room(f"HTTP://SERVER.TEST:7457/TOURNAMENTS/{hall.code}")
    assert screen.wait_for(SpectateModel).intermission.code == hall.code


def test_the_lobby_shows_the_owners_welcome():
    player = Player(Hall())
    player.platform.answers["/api/server"] = replace(INFO, welcome="Fridays at eight.")
    player.enter_lobby()
    player.town.until(lambda: player.says("Fridays at eight."))
    assert player.control("About this server")


def test_each_result_and_the_table_get_their_time_although_the_next_duel_starts_at_once():
    hall = Hall(match_seconds=25)
    two_bots(hall)
    shown = scenes(hall, tv(hall), 70)
    first_result = [scene for scene, _ in shown].index("result")
    assert shown[first_result:][:3] == [
        ("result", pytest.approx(director.RESULT_MS, abs=200)),
        ("photo", pytest.approx(director.PHOTO_MS, abs=200)),
        ("board", pytest.approx(director.BOARD_MS, abs=200)),
    ]
    assert shown[first_result + 3][0] == "match"


def test_it_follows_a_tournament_from_its_qr_code_to_its_podium():
    hall = Hall(match_seconds=10).create(rounds=1, pause_s=20)
    hall.organise("add_bots", "hard", 12)
    model = tv(hall, tournament=hall.code)
    hall.run(500)
    board, _ = model.intermission.board(0)
    assert (model.intermission.link, len(board.rows)) == (f"http://192.168.1.20:7457/tournaments/{hall.code}", 12)
    assert model.intermission.note == "12 players"
    hall.organise("start")
    assert [scene for scene, _ in scenes(hall, model, 80)] == ["board", *["match", "result", "photo", "board"] * 2]
    assert isinstance(model.intermission.board(0)[0], Podium)
    assert model.intermission.status(0) == f"{hall.view.standings[0].name} wins"


def test_every_one_of_64_names_has_its_turn():
    hall = Hall().create("knockout", pause_s=60)
    hall.organise("add_bots", "easy", 64)
    model = tv(hall, tournament=hall.code)
    hall.run(1000)
    assert [model.intermission.board(ms)[1] for ms in range(0, 16_000, director.PAGE_MS)] == [0, 1, 2, 0]


def live(match, *scores):
    return LiveMatch(match, "groove", tuple(LivePlayer(f"p{n}", "p", score) for n, score in enumerate(scores)), 0)


def test_it_cuts_to_a_closer_match_only_when_this_one_is_decided_and_has_had_its_time():
    tournament, cutter = Hall().create().view, director.Director()
    matches = Live((live("rout", 900, 300), live("tight", 500, 100, 495), live("open", 500, 450))).matches
    tournament = replace(tournament, live=matches)
    cutter.cut_to("match", 0)
    assert director.closest(matches, tournament).match == "tight"
    cuts = [cutter.closer_than(*shown) for shown in [("rout", tournament, 5000), ("open", tournament, 20_000)]]
    assert (cuts, cutter.closer_than("rout", tournament, 20_000)) == ([None, None], "tight")
