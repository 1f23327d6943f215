"""A row of Progress opens a replay only if there is one to be had, and a link is offered only if it opens."""

from datetime import UTC, datetime
from types import SimpleNamespace

from msgspec.structs import replace

from deadheat_client.browser.profile import StoredProfile
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.presentation.screens.progress import ProgressModel
from deadheat_client.profile import Profile
from deadheat_client.progress.played import Played
from deadheat_protocol.match.replay import read_replay
from tests.rigs.models import ADDRESS, Player
from tests.rigs.town import Town


def a_replay(town):
    people = town.duel()
    town.played(*people)
    return people[0].match.ended.replay


def test_the_server_is_asked_for_a_try_s_replay_and_a_solo_run_without_one_has_no_button():
    town = Town(match_seconds=1)
    player = Player(town)
    player.platform.answers["/api/matches/atry/replay"] = a_replay(town)
    for match, mode in (("solo1", "solo"), ("atry", "daily")):
        player.platform.history.add(Played(1_000_000, match, "breakpoint", mode, 10, 1, 1, 200), (), ())
    progress = player.open(ProgressModel)
    player.tap("atry")
    player.wait_for(ViewerModel).close()
    progress.set_mode("solo")
    assert player.rows
    assert player.control("solo1") is None


def test_a_best_keeps_its_replay_in_a_folder_and_in_a_browser(tmp_path, monkeypatch):
    monkeypatch.setattr("deadheat_client.profile.folder.KEPT_REPLAYS", 3)
    stored = {}
    device = SimpleNamespace(
        load=stored.get,
        store=lambda name, value: stored.update({name: value}) or True,
        wantsReducedMotion=bool,
        publicKey=lambda secret: SimpleNamespace(to_bytes=lambda: secret),
    )
    for profile in (Profile(tmp_path), StoredProfile(device)):
        profile.save_replay("best", b"best")
        profile.record_best("groove", 10, "best")
        for number in range(25):
            profile.save_replay(f"later{number}", b"later")
        assert profile.load_replay("best") == b"best"
        assert sum(profile.load_replay(f"later{number}") is not None for number in range(25)) <= 20


def test_a_try_at_today_s_challenge_has_no_link_to_copy():
    town = Town(match_seconds=1)
    player, recording = Player(town), Recording.of(read_replay(a_replay(town)))

    def has_link(day):
        replay = replace(recording.replay, result=replace(recording.replay.result, daily=day))
        return bool(player.open(ViewerModel, replace(recording, replay=replay), ADDRESS).link)

    assert (has_link(datetime.now(UTC).date().isoformat()), has_link("2000-01-01")) == (False, True)
