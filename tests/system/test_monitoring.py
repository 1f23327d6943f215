"""The alerts and the dashboard in deploy/, against promtool and a real server's metrics."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.rigs.processes import ServerProcess, run

DEPLOY = Path(__file__).parents[2] / "deploy"
ALERTS = (DEPLOY / "alerts.yml").read_text("utf-8")
PANELS = json.loads((DEPLOY / "grafana.json").read_bytes())["panels"]
QUERIES = [target["expr"].replace("$__rate_interval", "1m") for panel in PANELS for target in panel["targets"]]


def promtool(*arguments):
    if shutil.which("promtool") is None:
        pytest.skip("needs promtool (apt install prometheus)")
    finished = run("promtool", *arguments)
    assert finished.returncode == 0, finished.stdout + finished.stderr


@pytest.mark.linux
def test_promtool_accepts_the_rules_and_sees_every_alert_fire():
    promtool("check", "config", DEPLOY / "prometheus.yml")
    promtool("test", "rules", DEPLOY / "alerts_test.yml")
    firing = re.findall(r"- alertname: (\w+)\n.*\n +exp_alerts:\n +- ", (DEPLOY / "alerts_test.yml").read_text("utf-8"))
    assert firing == re.findall(r"- alert: (\w+)", ALERTS)


@pytest.mark.linux
def test_every_query_of_the_dashboard_parses(tmp_path):
    rules = [{"record": f"query{number}", "expr": query} for number, query in enumerate(QUERIES)]
    (tmp_path / "rules.yml").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "rules.yml")


def test_every_series_that_is_watched_exists_from_the_start():
    with ServerProcess() as server:
        page = server.fetch("/metrics").decode()
        assert [server.metric(f'ended_matches_total{{end="{end}"}}') for end in ("aborted", "called_off")] == [0, 0]
        assert (server.metric("healthy"), server.metric('problem{kind="store"}')) == (1, 0)
    watched = set(re.findall(r"deadheat_\w+", ALERTS + " ".join(QUERIES)))
    assert watched <= set(re.findall(r"^deadheat_\w+", page, re.MULTILINE))
