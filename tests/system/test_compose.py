"""Two lobbies and two match nodes on a real Redis, behind a real Caddy or nginx."""

import re
import signal

import pytest

from deadheat_protocol import CATALOG, Setup
from deadheat_protocol.bots import make_bot
from deadheat_protocol.timing import ACCEPT_MS, COUNTDOWN_MS
from tests.rigs.bouts import play
from tests.rigs.compose import COMPOSE, deployed, environment_in
from tests.rigs.processes import SERVER, run, wait_until

NODES = ("node1", "node2")
SERVERS = ("lobby", "lobby2", *NODES)


def finished_in(log):
    return re.findall(r"match (\w+) of \w+ finished", log)


@pytest.mark.linux
def test_bots_play_over_wss_on_both_nodes_and_no_result_is_lost_when_one_drains_and_one_is_killed(tmp_path):
    def live():
        return {match["match"] for match in site.get("/api/live")["matches"]}

    def two_new_matches():
        old = live()
        return wait_until(lambda: (new := live() - old) and len(new) == 2 and new, "a new match on each node")

    def watching_has_settled():
        watched.update(node for node in NODES if site.gauge(node, "spectators"))
        return watched == set(NODES) or not any(watcher.running for watcher in watchers)

    with deployed(tmp_path, "--match-seconds", "2") as site:
        bots = [site.client("bot", site.url, "--game", "groove", "--matches", "0", "--json") for _ in range(4)]
        drained, killed = (site.servers[node] for node in NODES)

        # On a busy machine a match can end before its watcher has started, and then the next pair is watched.
        watchers, watched = [], set()
        while watched != set(NODES):
            assert len(watchers) < 20, f"only {watched} had spectators"
            watchers += [site.client("watch", site.url, match, "--json") for match in two_new_matches()]
            wait_until(watching_has_settled)
        last_two = two_new_matches()
        drained.signal(signal.SIGTERM)
        killed.kill()

        assert drained.wait() == 0
        (finished,) = last_two.intersection(finished_in(drained.stderr))
        assert finished_in(killed.stderr)
        wait_until(lambda: site.fetch("/healthz")[0] == 503 and not live(), "the lobby to miss both nodes")
        assert [watcher.wait() for watcher in watchers] == [0] * len(watchers)
        wait_until(lambda: sum(finished in bot.stdout for bot in bots) == 2, "the drained node's result to be shown")

        shown = [result for client in bots + watchers for result in client.objects()]
        stored = site.get("/api/matches")["matches"]
        assert [stored.count(result) for result in shown] == [1] * len(shown)
        assert sorted(result["match"] for result in stored) == sorted(finished_in(drained.stderr + killed.stderr))
        assert last_two & {result["match"] for result in stored} == {finished}

        site.start("node2")
        wait_until(lambda: site.gauge("node2", "matches") == 2, "all four bots to be playing again")


@pytest.mark.linux
@pytest.mark.parametrize("proxy", ["caddy", "nginx"])
def test_the_proxy_hides_metrics_tells_players_apart_and_follows_the_lobby_that_leads(tmp_path, proxy):
    def admin(*arguments):
        return run(*SERVER, "admin", *arguments, "--store", site.redis.url)

    with deployed(tmp_path, "--match-seconds", 1, proxy=proxy, DEADHEAT_TRUSTED_PROXY="127.0.0.9") as site:
        doubter = site.client("bot", site.url, "--game", "groove", trusting=False)
        assert f"deadheat join {site.url}".encode() in site.fetch("/")[1]
        assert site.fetch("/", headers={"Cookie": "big=" + "x" * 5000})[0] == 200
        for target in ("/metrics", "/metrics?x", "//metrics", "/%6detrics", "/node1/metrics", "/node1/../metrics"):
            assert site.fetch(target)[0] == 404, target

        assert "trusted proxy" in admin("ban", "127.0.0.1").stderr
        assert admin("ban", "127.0.0.2").returncode == 0
        # nginx asks the two lobbies in turn, and the standby may hear of the ban first.
        wait_until(lambda: {site.fetch("/api/live", source="127.0.0.2")[0] for _ in range(2)} == {403}, "the ban")
        assert site.fetch("/api/live", source="127.0.0.2", headers={"X-Forwarded-For": "127.0.0.3"})[0] == 403
        assert site.fetch("/api/live", source="127.0.0.3", headers={"X-Forwarded-For": "127.0.0.2"})[0] == 200
        assert (doubter.wait(), "certificate" in doubter.stderr) == (1, True)
        if proxy == "caddy":
            assert site.fetch("/api/live", source="127.0.0.9", headers={"X-Forwarded-For": "127.0.0.2"})[0] == 403

        first = site.client("bot", site.url, "--game", "groove")
        wait_until(lambda: site.gauge("lobby", "queued") == 1, "a bot in the queue")
        site.servers["lobby"].kill()
        wait_until(lambda: site.gauge("lobby2", "queued") == 1, "the bot to be in the standby's queue")
        assert [site.client("bot", site.url, "--game", "groove").wait(), first.wait()] == [0, 0]


@pytest.mark.linux
@pytest.mark.parametrize("proxy", ["caddy", "nginx"])
def test_with_redis_down_the_proxy_still_gives_the_leaders_own_answers(tmp_path, proxy):
    with deployed(tmp_path, proxy=proxy) as site:
        site.redis.kill()
        wait_until(lambda: b"store" in site.fetch("/healthz")[1], "the leader to notice")
        for _ in range(4):
            status, body = site.fetch("/api/rankings?game=groove")
            assert (status, b"store_away" in body) == (503, True)
            assert site.fetch("/api/live")[0] == 200


def test_port_in_dotenv_moves_the_servers_and_the_proxy_together():
    dotenv = {"DEADHEAT_PORT": 9000}
    caddy = environment_in("image: caddy.*\n +environment:", dotenv)
    assert environment_in("x-settings: &settings", dotenv)["DEADHEAT_PORT"] == "9000"
    assert {caddy[f"CADDY_{name.upper()}"] for name in SERVERS} == {f"{name}:9000" for name in SERVERS}


@pytest.mark.parametrize("game", CATALOG)
def test_a_nodes_stop_grace_is_longer_than_a_match(game):
    rules, minutes = CATALOG[game], int(re.search(r"stop_grace_period: (\d+)m\n", COMPOSE)[1])
    bout = play(rules, Setup(rules.version, 1, 2), [make_bot(game, "easy", seed) for seed in (1, 2)])
    assert ACCEPT_MS + COUNTDOWN_MS + bout.standings.ended_ms < 60_000 * minutes
