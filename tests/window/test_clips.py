"""Clips: the command, the button, and links to a moment."""

from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageSequence

from deadheat_client import links
from deadheat_client.cli import main
from deadheat_client.presentation.match.clip import LENGTH_MS, Clip
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.window import gif
from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import read_replay
from tests.rigs.models import ADDRESS, Player
from tests.rigs.site import ADA, MALLORY, played
from tests.rigs.town import Town
from tests.rigs.visitor import PICTURES


def replay_of(game="breakpoint"):
    return played(game, ADA, MALLORY, limit_ms=12_000).replay


def frames_of(path):
    with Image.open(path) as image:
        return [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(image)]


def clip(folder, *options, game="breakpoint", out="out.gif"):
    (folder / "match.dhr").write_bytes(replay_of(game))
    return main(["clip", str(folder / "match.dhr"), str(folder / out), *options])


@pytest.mark.parametrize("game", CATALOG)
def test_a_clip_moves_and_lasts_as_long_as_was_asked(tmp_path, game):
    assert clip(tmp_path, "--from", "5", "--to", "6.25", game=game) == 0
    frames = frames_of(tmp_path / "out.gif")
    assert sum(length_ms for _, length_ms in frames) == 1250
    assert ImageChops.difference(frames[0][0], frames[-1][0]).getbbox()
    if PICTURES:
        frames[len(frames) // 2][0].save(Path(PICTURES, f"clip-{game}.png"))


def test_a_clip_that_would_be_too_large_loses_frames_and_no_time(tmp_path, monkeypatch):
    clip(tmp_path, "--from", "5", "--to", "6", game="pendulum")
    monkeypatch.setattr(gif, "MAX_BYTES", (tmp_path / "out.gif").stat().st_size // 2)
    clip(tmp_path, "--from", "5", "--to", "6", game="pendulum")
    assert (tmp_path / "out.gif").stat().st_size < gif.MAX_BYTES
    assert sum(length_ms for _, length_ms in frames_of(tmp_path / "out.gif")) == 1000


def test_by_default_a_clip_holds_the_closest_call():
    recording = Recording.of(read_replay(replay_of()))
    chosen, closest = Clip.between(recording, None, None), min(recording.run.story.calls, key=lambda c: c.margin_ms)
    assert chosen.from_ms < closest.moment_ms < chosen.to_ms == chosen.from_ms + LENGTH_MS


@pytest.mark.parametrize(
    ("options", "out", "status", "reason"),
    [
        (("--from", "5", "--to", "4"), "out.gif", 1, "after its start"),
        (("--to", "500"), "out.gif", 1, "the replay ends at"),
        (("--from", "nan"), "out.gif", 2, "use seconds"),
        ((), "match.dhr", 2, "must end in .gif"),
        (("--to", "0.1"), "nowhere/out.gif", 1, "cannot write"),
    ],
)
def test_a_wrong_clip_is_explained_and_writes_nothing(tmp_path, capsys, options, out, status, reason):
    assert clip(tmp_path, *options, out=out) == status
    assert reason in capsys.readouterr().err
    assert not [*tmp_path.glob("*.gif")]
    assert (tmp_path / "match.dhr").read_bytes() == replay_of()


def test_the_viewer_saves_a_clip_in_the_profile(desk):
    desk.open(ViewerModel(desk.app, Recording.of(read_replay(replay_of())), at_ms=6000))
    desk.click("clip")
    desk.wait(lambda: isinstance(desk.top, ViewerModel), "the clip")
    (path,) = (desk.app.platform.profile.folder / "clips").glob("*-3000.gif")
    assert sum(length_ms for _, length_ms in frames_of(path)) == LENGTH_MS


def test_a_link_opens_the_replay_at_its_moment_and_a_paused_replay_copies_that_link():
    player, match = Player(Town()), read_replay(replay_of()).result.match
    player.platform.answers[f"/api/matches/{match}/replay"] = replay_of()
    link = f"{ADDRESS.http_url}/matches/{match}?t=7.25"
    go_to(player, ADDRESS, links.destination(link))
    viewer = player.wait_for(ViewerModel)
    player.tap("Copy link")
    assert (viewer.frame.now_ms, player.platform.clipboard) == (7250, link)
    assert links.destination(f"{link}x").at_ms is None
