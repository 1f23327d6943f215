"""Tournaments on real processes: the commands, a killed server, and backups."""

import csv
import io
import json
import subprocess
from contextlib import ExitStack
from datetime import date

import msgspec
import pytest

from deadheat_client.cli.tables import tournament_lines
from deadheat_protocol.features.tournaments import Tournament
from tests.rigs.processes import SERVER, ServerProcess, run, run_client, start_client, wait_until
from tests.rigs.stores import KINDS, store_settings

QUICK = "--match-seconds", 2


def organise(server, *options, **popen):
    return start_client(
        "tournament", server.url, "--game", "breakpoint", "--json", "--pause-seconds", 1, *options, **popen
    )


def code_of(organiser):
    organiser.wait_for('"state": "open"')
    return organiser.objects()[0]["tournament"]


@pytest.mark.parametrize("kind", KINDS)
def test_it_goes_on_after_a_sigkill_in_mid_round_and_is_in_the_backup(kind, tmp_path):
    with ExitStack() as stack:
        settings = stack.enter_context(store_settings(kind, tmp_path))
        store = "--store", settings.store, "--data-dir", settings.data_dir
        server = stack.enter_context(ServerProcess(*QUICK, *store))
        plan = "--format", "heats", "--rounds", 2, "--players", 10, "--bots", 8
        organiser = stack.enter_context(organise(server, *plan))
        code = code_of(organiser)
        bots = [stack.enter_context(start_client("bot", server.url, "--tournament", code, "--json")) for _ in "ab"]
        route = f"/api/tournaments/{code}"
        before = wait_until(lambda: (now := server.get(route))["round"] >= 2 and now["live"] and now)
        server.kill()
        server = stack.enter_context(ServerProcess(*QUICK, *store, "--port", server.port))
        assert [process.wait() for process in (organiser, *bots)] == [0, 0, 0]

        _, finished = organiser.objects()
        results = [result for result in server.get("/api/matches")["matches"] if result["end"] != "aborted"]
        assert (finished["state"], finished["round"], len(finished["standings"])) == ("finished", 3, 10)
        assert finished["matches"][: len(before["matches"])] == before["matches"]
        assert sorted(finished["matches"]) == sorted(result["match"] for result in results)
        assert sorted(len(result["players"]) for result in results) == [5] * 5
        assert 4 * 250 <= sum(standing["points"] for standing in finished["standings"]) <= 4 * 250 + 10
        assert all({result["match"] for result in bot.objects()} <= set(finished["matches"]) for bot in bots)
        assert all(bot.objects() for bot in bots)

        backup, elsewhere = tmp_path / "backup.gz", ("--data-dir", tmp_path / "elsewhere")
        assert run(*SERVER, "admin", "export", backup, *store).returncode == 0
        assert run(*SERVER, "admin", "import", backup, *elsewhere).returncode == 0
        with ServerProcess(*elsewhere) as restored:
            assert restored.get(route) == finished


def test_enter_starts_a_knockout_while_others_duel():
    title, name = '=1+1,"<b>x</b>', "=cmd|<i>"
    with ExitStack() as stack:
        server = stack.enter_context(ServerProcess(*QUICK))
        plan = "--format", "knockout", "--first-to", 1, "--bots", 1, "--title", title
        organiser = stack.enter_context(organise(server, *plan, stdin=subprocess.PIPE))
        code = code_of(organiser)
        link = organiser.wait_for("enter at").split()[-1]
        entrant = stack.enter_context(start_client("bot", link, "--name", name))
        organiser.wait_for(f"{name} has entered")
        organiser.process.stdin.write(b"\n")
        organiser.process.stdin.close()
        duel = "bot", server.url, "--game", "breakpoint"
        others = [stack.enter_context(start_client(*duel)) for _ in range(2)]
        for given_the_code in (duel, ("watch", server.url, "--json")):
            refused = run_client(*given_the_code, "--room", code)
            assert (refused.returncode, "is a tournament, not a room" in refused.stderr) == (1, True)
        watched = run_client("watch", link, "--json")
        assert [process.wait() for process in (organiser, entrant, *others)] == [0] * 4
        assert watched.stdout.splitlines() == organiser.stdout.splitlines()[1:]
        assert server.get("/api/tournaments") == {"tournaments": organiser.objects()[1:]}
        assert organiser.objects()[1]["title"] == title

        for page in (server.fetch(f"/tournaments/{code}").decode(), server.fetch("/tournaments").decode()):
            assert ("&lt;b&gt;x" in page, "<b>x" in page, "<i>" in page) == (True, False, False)
        match = organiser.objects()[1]["matches"][0]
        assert f"/api/matches/{match}/replay" in server.fetch(f"/tournaments/{code}").decode()
        rows = csv.DictReader(io.StringIO(server.fetch(f"/tournaments/{code}/table.csv").decode("utf-8-sig")))
        assert {row["name"] for row in rows} == {f"'{name}", "Medium Bot 1"}

        for wrong, said in [(code, "is over"), ("KKKKKKKK", "no tournament")]:
            late = run_client("bot", server.url, "--tournament", wrong)
            assert (late.returncode, said in late.stderr) == (1, True)


def test_a_moderator_schedules_a_weekly_one_and_the_command_exits(tmp_path):
    with ServerProcess("--data-dir", tmp_path) as server:
        command = "tournament", server.url, "--format", "heats", "--game", "groove", "--json", "--zone", "Europe/Paris"
        year = date.today().year + 1
        once = json.loads(run_client(*command, "--at", f"{year}-07-02T20:00", "--bots", 2, "--name", "Mo").stdout)
        assert (once["starts_at"], once["state"], len(once["standings"])) == (f"{year}-07-02T18:00:00Z", "open", 2)
        weekly = *command, "--at", f"{year}-01-02T20:00", "--repeat", "weekly"
        refused = run_client(*weekly)
        assert (refused.returncode, f"admin moderator {once['organiser']['id']}" in refused.stderr) == (1, True)
        assert run(*SERVER, "admin", "moderator", once["organiser"]["id"], "--data-dir", tmp_path).returncode == 0
        made = json.loads(wait_until(lambda: run_client(*weekly).stdout))
        assert (made["starts_at"], made["official"]) == (f"{year}-01-02T19:00:00Z", True)
        assert made["organiser"]["name"] == "Mo"
    assert f"starts 2 Jan {year} 20:00 Europe/Paris," in tournament_lines(msgspec.convert(made, Tournament))[0]
