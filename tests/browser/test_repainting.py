"""A page paints only what has changed since the last frame, and the picture is as if it had painted it all."""

import pytest

from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import write_replay
from tests.rigs.browser import SIDEWAYS
from tests.rigs.processes import ServerProcess
from tests.rigs.replays import replay_of

pytestmark = pytest.mark.linux

OPEN_PAUSED = """
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_protocol.match.replay import read_replay

app.navigator.push(viewer := ViewerModel(app.navigator, Recording.of(read_replay(bytes.fromhex(replay)))))
viewer.toggle_play()
"""

# Steps through part of the replay. Gives how many bytes of the picture moved, and how many a fresh one corrects.
STEP_AND_COMPARE = """async from => {
    const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const pixels = () => {
        const canvas = document.querySelector(".app canvas");
        return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    };
    // Smoothed edges come out a little differently under a clip.
    const differing = (one, other) => one.filter((value, at) => Math.abs(value - other[at]) > 48).length;
    let first;
    for (let step = 0; step < 12; step++) {
        deadheat.app.navigator.top.seek(from + step / 100);
        dispatchEvent(new Event("resize"));
        await frame();
        first ??= pixels();
    }
    const last = pixels();
    deadheat.app._layers.parts.clear();
    document.dispatchEvent(new Event("visibilitychange"));
    await frame();
    return [differing(first, last), differing(last, pixels())];
}"""


def test_a_picture_that_was_painted_in_pieces_is_the_same_as_a_fresh_one(new_tab):
    with ServerProcess() as server:
        tab = new_tab(server, SIDEWAYS).open()
        for game in CATALOG:
            for seats in (1, 4):
                replay = write_replay(replay_of(game, seats, limit_ms=10_000)).hex()
                tab.ask("exec(code, globals())", code=OPEN_PAUSED, replay=replay)
                moved, corrected = tab.page.evaluate(STEP_AND_COMPARE, 0.5)
                assert (moved > 200, corrected) == (True, 0), (game, seats, moved)
    assert tab.faults == []
