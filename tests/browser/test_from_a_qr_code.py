"""A phone scans a room's code off the real window and plays, and another device watches: wherever the server is."""

from urllib.parse import urlsplit

import pytest

from tests.rigs.browser import SIDEWAYS, Tab, launch_chromium, new_device, wait_in_play
from tests.rigs.compose import deployed
from tests.rigs.namespaces import Lan
from tests.rigs.processes import wait_until
from tests.rigs.scanner import scan
from tests.rigs.sub_path import under_a_path
from tests.rigs.window import RESULT, SMALL, Window

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser qr code")]

MATCH_S = 6
SHOWN_RESULT = "getattr(top, 'report', None) and top.report.result"


def play_from_the_code(window, chromium, folder, site):
    """Returns the URLs of the WebSockets that the phone opened."""
    window.wait_screen("LobbyScreen")
    assert scan(window.screenshot, folder / "lobby.png") == f"{site}/play"
    window.click("Create a room")
    window.wait_screen("RoomScreen")
    link = scan(window.screenshot, folder / "room.png")
    assert link.startswith(f"{site}/rooms/")
    window.resize(SMALL)

    # Caddy is its own certificate authority here, for which no service worker is allowed.
    phone = Tab(new_device(chromium, ignore_https_errors=True, service_workers="block"), site)
    watcher = Tab(new_device(chromium, SIDEWAYS, ignore_https_errors=True, service_workers="block"), site)
    sockets = []
    phone.page.on("websocket", lambda socket: sockets.append(socket.url))
    phone.open(link.removeprefix(site), name="Phone")
    window.wait_text("Phone")
    watcher.open(f"/tv?room={link.rpartition('/')[2]}")

    phone.press("Ready")
    window.click("ready")
    match = wait_until(lambda: watcher.ask("getattr(top, 'match', None) and top.match.id"), "the watcher to see it")
    wait_in_play(phone)

    # Again and again, since on a busy machine one tap may come too late to count.
    result = wait_until(lambda: phone.page.touchscreen.tap(195, 250) or phone.ask(SHOWN_RESULT), "the phone's result")
    assert wait_until(lambda: window.ask(RESULT), "the window's result") == result["match"] == match
    assert result["end"] == "finished"
    assert [seat["name"] for seat in result["players"] if seat["moves"]] == ["Phone"]
    assert phone.faults + watcher.faults == []
    return sockets


def test_on_a_lan_with_no_way_out_where_the_window_hosts(tmp_path):
    with Lan() as lan:
        host, guest = lan.computer(), lan.computer()
        inside = "ip", "netns", "exec"
        with (
            Window("host", env={"DEADHEAT_MATCH_SECONDS": MATCH_S}, prefix=(*inside, host.namespace)) as window,
            launch_chromium({host.address: host.address}, (*inside, guest.namespace)) as chromium,
        ):
            play_from_the_code(window, chromium, tmp_path, f"http://{host.address}:7457")


def test_through_the_compose_topology_over_tls(tmp_path):
    with (
        deployed(tmp_path, "--match-seconds", MATCH_S) as deployment,
        Window("join", deployment.url, env={"SSL_CERT_FILE": deployment.root_certificate}) as window,
        launch_chromium({"localhost": "127.0.0.1"}) as chromium,
    ):
        sockets = play_from_the_code(window, chromium, tmp_path, deployment.url.replace("wss", "https"))
    assert {urlsplit(url).path for url in sockets} in ({"/", "/node1"}, {"/", "/node2"})


def test_under_a_path_behind_nginx(tmp_path):
    with (
        under_a_path(tmp_path, "--match-seconds", MATCH_S) as site,
        Window("join", f"{site}/play") as window,
        launch_chromium() as chromium,
    ):
        play_from_the_code(window, chromium, tmp_path, site)
