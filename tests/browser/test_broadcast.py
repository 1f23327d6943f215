"""The overlay for a stream, a link to a moment, and a clip filmed in the browser."""

from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.rigs.browser import DESKTOP
from tests.rigs.processes import ServerProcess, start_client, wait_until

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser watching")]

PLAY_TO_THE_END = """async (data) => {
  const blob = new Blob([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))]);
  const video = Object.assign(document.createElement("video"), { src: URL.createObjectURL(blob), muted: true });
  video.defaultPlaybackRate = video.playbackRate = 8;
  await video.play();
  await new Promise((ended) => video.addEventListener("ended", ended));
  return [video.videoWidth, video.currentTime];
}"""


def test_a_match_is_on_the_overlay_and_then_gives_a_clip_of_a_linked_moment(new_tab, chromium):
    with ServerProcess("--match-seconds", 6) as server:
        tab = new_tab(server, DESKTOP)
        tab.page.goto(f"{tab.origin}/tv?overlay=1")
        bot = "bot", server.url, "--game", "breakpoint", "--name"
        with start_client(*bot, "Left"), start_client(*bot, "Right"):
            expect(tab.page.locator("#overlay")).to_contain_text("Left", timeout=60_000)
            shot = Image.open(BytesIO(tab.page.screenshot(omit_background=True)))
            assert (shot.getpixel((5, 5))[3], shot.getextrema()[3][1]) == (0, 255)
            [result] = wait_until(lambda: server.get("/api/matches")["matches"], "the result")
        tab.open(f"/matches/{result['match']}?t=4.5")
        wait_until(lambda: tab.ask("getattr(top, 'elapsed', '') == '0:04.500'"), "the moment")
        with tab.page.expect_download(timeout=60_000) as download:
            tab.press("Save a clip")
        tab.wait_text(f"Saved {download.value.suggested_filename}")
        film = download.value.path().read_bytes()
    assert 0 < len(film) < 8_000_000
    with chromium.new_context() as player:
        width, seconds = player.new_page().evaluate(PLAY_TO_THE_END, b64encode(film).decode())
    assert (width, seconds) == (960, pytest.approx(5, abs=2))
