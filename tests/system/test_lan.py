"""A LAN night, on computers that are network namespaces."""

import json
import signal
import sys
from contextlib import contextmanager

import pytest

from tests.rigs.namespaces import Lan
from tests.rigs.processes import CLIENT, SERVER, children_of, is_alive, wait_until
from tests.rigs.window import Window

pytestmark = pytest.mark.linux

SQUATTER = "import socket, time; s = socket.create_server(('', 7457)); print('taken', flush=True); time.sleep(600)"
BROWSER = """
import json, time
from deadheat_client.net.discovery import Browser
browser, last = Browser(), None
for _ in range(6000):
    if (now := [(found.name, str(found.address)) for found in browser.servers()]) != last:
        print(json.dumps(last := now), flush=True)
    time.sleep(0.05)
"""


@pytest.fixture
def lan():
    with Lan() as network:
        yield network


@contextmanager
def hosting(computer):
    env = {"DEADHEAT_NO_DISCOVERY": None, "DEADHEAT_MATCH_SECONDS": 3}
    with Window("host", "--name", "Ann", env=env, prefix=("ip", "netns", "exec", computer.namespace)) as window:
        window.wait_screen("LobbyScreen")
        yield window


def discovered(computer):
    def search():
        return computer.run(*CLIENT, "discover", "--json", "--seconds", 2).stdout.splitlines()

    return [json.loads(line) for line in wait_until(search, "a server to be found")]


def wait_for_list(browser, *servers):
    wait_until(lambda: browser.objects()[-1:] == [list(map(list, servers))], f"the list to be {servers}")


def test_a_host_with_a_second_adapter_and_a_taken_port_is_found_played_on_and_watched(lan):
    host, player, watcher = lan.computer(), lan.computer(), lan.computer()
    # It looks more like a home network than the real one does.
    host.add_dead_end_adapter("eth1", "192.168.9.1")
    with host.start(sys.executable, "-c", SQUATTER) as squatter:
        squatter.wait_for("taken")
        with hosting(host) as window:
            (found,) = discovered(player)
            assert (found["name"], found["address"], found["players"]) == ("Ann's server", f"{host.address}:7458", 1)
            bot = *CLIENT, "bot", found["address"], "--game", "breakpoint", "--json"
            with watcher.start(*CLIENT, "watch", found["address"], "--json") as watching:
                watching.wait_for("waiting for a match")
                with player.start(*bot) as left, player.start(*bot) as right:
                    assert (left.wait(), right.wait(), watching.wait()) == (0, 0, 0)
                    assert left.objects() == right.objects() == watching.objects()
                    (result,) = left.objects()
            (server,) = children_of(window.process.process.pid)
            window.process.signal(signal.SIGKILL)
            wait_until(lambda: not is_alive(server), "the server to end with its client")

    with hosting(host):
        rankings = json.loads(player.run(*CLIENT, "rankings", host.address, "--game", "breakpoint", "--json").stdout)
    assert {ranked["id"] for ranked in rankings["players"]} == {placed["id"] for placed in result["players"]}


def test_servers_are_listed_while_they_answer_even_under_one_name_or_plugged_in_late(lan, tmp_path):
    early, late, player = lan.computer(), lan.computer(plugged_in=False), lan.computer()
    serve = *SERVER, "--lan", "--name", "Café.Zoë"
    with (
        late.start(*serve, "--data-dir", tmp_path) as second,
        early.start(*serve) as first,
        player.start(sys.executable, "-c", BROWSER) as ui,
    ):
        first.wait_for(f"the link for players is http://{early.address}:7457/play")
        second.wait_for("there is no network")
        wait_for_list(ui, ("Café.Zoë", early.address))
        lan.plug_in(late)
        wait_for_list(ui, ("Café.Zoë", early.address), ("Café.Zoë", late.address))
        second.wait_for(f"the link for players is http://{late.address}:7457/play")
        # One says goodbye, and the other is cut off before it can.
        second.signal(signal.SIGTERM)
        early.ip("link set eth0 down")
        wait_for_list(ui)
        first.signal(signal.SIGTERM)
        assert (first.wait(), second.wait()) == (0, 0)
        assert "Traceback" not in first.stderr + second.stderr + ui.stderr


def test_discovery_that_finds_nothing_says_what_to_check(lan):
    finished = lan.computer(plugged_in=False).run(*CLIENT, "discover", "--seconds", 1)
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (0, "", 1)
    assert "same network" in finished.stderr
