"""`deadheat-server` as a real process."""

import io
import json
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from deadheat_client.hosting.children import ChildError, ServerChild
from deadheat_server.cli import main
from deadheat_server.telemetry.qr_code import draw_qr_code
from tests.rigs.processes import SERVER, Process, ServerProcess, refusing_port, run, start_client, wait_until


@contextmanager
def match_running(server):
    bot = ("bot", server.url, "--game", "breakpoint", "--json")
    with start_client(*bot) as left, start_client(*bot):
        wait_until(lambda: server.get("/api/live")["matches"], "a live match")
        yield left


def stored_matches():
    with ServerProcess() as restarted:
        return restarted.get("/api/matches")["matches"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--prot 1", "did you mean --port?"),
        ("export backup.gz", "begin an action such as export with `deadheat-server admin`"),
        ("--data-dir=here --config nowhere.toml admin players", "cannot read nowhere.toml"),
        ("--port", "expected one argument"),
        ("--port many", "--port cannot be 'many'"),
        ("--config nowhere.toml", "cannot read nowhere.toml"),
        ("--stor=redis://:hunter2@db", "***@db; did you mean --store?"),
    ],
)
def test_a_wrong_call_exits_2_with_one_line(line, said):
    finished = run(*SERVER, *line.split())
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (2, "", 1)
    assert said in finished.stderr


def test_help_lists_the_settings(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    assert "--match-seconds N" in capsys.readouterr().out


def test_a_taken_port_is_named_unless_another_may_be_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        finished = run(*SERVER, "--port", port)
        assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (1, "", 1)
        assert f"port {port} is taken" in finished.stderr
        with ServerProcess("--port", port, "--next-free-port") as server:
            assert server.fetch("/healthz") == b"ok\n"


def test_an_unreachable_redis_is_one_line_without_its_password():
    with refusing_port() as port:
        finished = run(*SERVER, "--port", "0", "--store", f"redis://:hunter2@127.0.0.1:{port}")
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (1, "", 1)
    assert "Redis" in finished.stderr
    assert "hunter2" not in finished.stderr


def test_a_child_that_cannot_start_passes_on_its_reason(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ChildError, match=r"the server stopped: .*file"):
        ServerChild(["--port=0", f"--data-dir={tmp_path / 'file'}"]).wait_ready()


def test_it_reads_its_file_prints_one_line_and_ends_when_its_input_closes(tmp_path):
    (tmp_path / "server.toml").write_text('name = "Café"', "utf-16")
    with ServerProcess("--config", tmp_path / "server.toml", "--until-stdin-closes", stdin=subprocess.PIPE) as server:
        assert server.get("/api/server")["name"] == "Café"
        server.process.stdin.close()
        assert server.wait() == 0
        assert server.stdout == f"listening on ws://127.0.0.1:{server.port}\n"
        assert f"the link for players is http://127.0.0.1:{server.port}/play\n" in server.stderr


@pytest.mark.parametrize(("encoding", "is_terminal"), [("utf-8", True), ("utf-8", False), ("ascii", True)])
def test_a_qr_code_is_drawn_only_on_a_terminal_that_can_show_it(encoding, is_terminal):
    output = io.TextIOWrapper(io.BytesIO(), encoding, "backslashreplace")
    output.isatty = lambda: is_terminal
    draw_qr_code("http://192.168.1.20:7457/play", output)
    drawn = output.buffer.getvalue().decode()
    assert "█" in drawn if is_terminal and encoding == "utf-8" else drawn == ""


@pytest.mark.linux
def test_a_signal_lets_the_running_match_finish_and_be_recorded():
    with ServerProcess("--match-seconds", "3", "--log-format", "json") as server, match_running(server) as player:
        server.signal(signal.SIGTERM)
        assert (server.wait(), player.wait()) == (0, 0)
        (result,) = player.objects()
        assert any(result["match"] in json.loads(line)["message"] for line in server.stderr.splitlines())
    assert (result["end"], result["rated"]) == ("finished", True)
    assert stored_matches() == [result]


@pytest.mark.linux
def test_a_second_signal_aborts_the_match_unrated():
    with ServerProcess() as server, match_running(server) as player:
        server.signal(signal.SIGINT)
        server.wait_for("signal again")
        server.signal(signal.SIGINT)
        assert (server.wait(), player.wait()) == (0, 0)
        (result,) = player.objects()
        assert "Traceback" not in server.stderr
    assert (result["end"], result["rated"]) == ("aborted", False)


@pytest.mark.linux
def test_it_raises_its_own_limit_of_open_files():
    with Process("sh", "-c", 'ulimit -Sn 64 && exec "$@"', "sh", *SERVER, "--port", "0") as server:
        server.wait_for("listening on")
        limits = Path(f"/proc/{server.process.pid}/limits").read_text()
    soft, hard = re.search(r"Max open files +(\d+) +(\d+)", limits).groups()
    assert soft == hard
