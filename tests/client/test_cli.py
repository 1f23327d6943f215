"""The command line, called in this process. What needs a server is in `tests/system/test_commands.py`."""

import io
import sys
from pathlib import Path

import pytest

from deadheat_client.cli import main, terminal
from deadheat_client.cli.tables import table
from deadheat_client.window import launch
from tests.rigs.processes import run

REPLAY = Path(__file__).parents[1] / "protocol" / "golden" / "groove-v1-2.dhr"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("jion den", "jion"),
        ("solo pendulem", "did you mean pendulum?"),
        ("solo chess", "choose from breakpoint, pendulum, groove"),
        ("join", "ADDRESS"),
        ("join den:99999", "1 to 65535"),
        ("join den --room TOOLONG", "4 letters"),
        ("join den --lag -5", "from 0 to 5000"),
        ("bot den", "--game"),
        ("bot den --game groove --skill hrad", "did you mean hard?"),
        ("bot den --game groove --name a\x1b[2J", "control"),
        ("watch den ../etc", "match id"),
        ("watch den abc --room KRMX", "only one"),
        ("watch den --tv --json", "only one"),
        ("watch den --room KRMX --tournament KRMX", "only one"),
        ("bot den --tournament KRMX --room new", "only one"),
        ("solo groove --timed", "only for breakpoint"),
        ("bot den --daily", "--game"),
        ("join den --tournament K", "4 to 8 letters"),
        ("join http://den/rooms/K", "link"),
        ("tournament den --game groove", "--format"),
        ("tournament den --format heets --game groove", "did you mean heats?"),
        ("tournament den --format heats --game groove --first-to 2", "--first-to is not for"),
        ("tournament den --format knockout --game groove --players 257", "from 2 to 256"),
        ("tournament den --format heats --game groove --title " + "x" * 41, "at most 40"),
        ("rankings den --game groove --colour\x1b", "--colour"),
    ],
)
def test_a_wrong_call_exits_2_with_one_line(capsys, line, said):
    assert main(line.split(" ")) == 2
    output, error = capsys.readouterr()
    assert output == ""
    assert said in error
    assert error.removesuffix("\n").isprintable()


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ([], launch.Menu()),
        (["--name", " Ann ", "host"], launch.Host(name="Ann")),
        (["solo", "Groove Grid"], launch.Solo("groove")),
        (["join", "den", "--room", "k r m x", "--lag", "80"], launch.Join("den", room="KRMX", lag_ms=80)),
        (["join", "den", "--game", "PENDULUM", "--jitter", "5"], launch.Join("den", "pendulum", jitter_ms=5)),
        (["watch", "den", "--tv", "--display", "1"], launch.Watch("den", tv=True, display=1)),
        (["watch", "den", "--name", "Ann", "http://den/matches/K3V9"], launch.Watch("den", "k3v9", name="Ann")),
        (["join", "http://den/play?game=groove"], launch.Join("http://den/play?game=groove", "groove")),
        (["join", "https://den/heat/rooms/krmx"], launch.Join("https://den/heat/rooms/krmx", room="KRMX")),
        (["join", "http://den/matches/k3v9"], launch.Watch("http://den/matches/k3v9", "k3v9")),
        (["watch", "http://den/tv?room=krmx"], launch.Watch("http://den/tv?room=krmx", room="KRMX", tv=True)),
        (["join", "den", "--tournament", "krmxq"], launch.Join("den", tournament="KRMXQ")),
        (["watch", "http://den/tournaments/KRMX"], launch.Watch("http://den/tournaments/KRMX", tournament="KRMX")),
        (["daily", "den", "--game", "groove"], launch.Daily("den", "groove")),
        (["join", "http://den/daily"], launch.Daily("http://den/daily")),
        (["solo", "breakpoint", "--timed"], launch.Solo("breakpoint", timed=True)),
        (["--name", "Ann", str(REPLAY)], launch.Replay(REPLAY, name="Ann")),
        ([str(REPLAY)], launch.Replay(REPLAY)),
        (["demo"], launch.Demo("breakpoint")),
    ],
)
def test_the_window_opens_where_the_command_says(monkeypatch, tmp_path, arguments, start):
    opened = []
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    monkeypatch.setattr("deadheat_client.window.run", lambda *given: opened.extend(given) or 0)
    assert main([*arguments, "--profile", str(tmp_path)]) == 0
    assert (opened[0], opened[1].folder) == (start, tmp_path)


@pytest.mark.linux
def test_a_window_without_a_display_says_what_to_do_instead(capsys, monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(variable, raising=False)
    assert main(["watch", "den"]) == 1
    assert "no display to open the window on; add --json" in capsys.readouterr().err
    assert main(["host"]) == 1
    assert "deadheat-server --lan" in capsys.readouterr().err


def test_a_replay_needs_no_command_even_after_options():
    assert main(["--language", "de", str(REPLAY), "--verify"]) == 0


@pytest.mark.parametrize("flags", [[], ["--verify"], ["--json"]])
def test_a_file_that_is_not_a_replay_exits_1_with_one_line(capsys, flags):
    assert main(["replay", __file__, *flags]) == 1
    assert capsys.readouterr() == ("", f"deadheat: {Path(__file__)}: this is not a Dead Heat replay file\n")


def test_discovery_that_finds_nothing_says_why_and_prints_no_json(capsys):
    assert main(["discover", "--json"]) == 0
    assert capsys.readouterr() == ("", "No server was found. Discovery is switched off by DEADHEAT_NO_DISCOVERY.\n")


def test_a_terminal_that_cannot_encode_a_name_gets_what_it_can(monkeypatch):
    written = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, "cp1252", newline="\n"))
    terminal.say("Zoë 山\x1b")
    terminal.say_json({"name": "山\x9b"})
    assert written.getvalue() == b'Zo\xeb ??\n{"name": "\\u5c71\\u009b"}\n'


def test_columns_line_up_in_any_script():
    assert table(("Player", "Won"), [("山田", 1), ("e\u0301", 20)], left={0}) == [
        "Player  Won",
        "山田      1",
        "e\u0301        20",
    ]


def test_a_command_without_a_window_loads_neither_pygame_nor_the_server():
    code = "import sys, deadheat_client.cli.printed; print({'pygame', 'numpy', 'deadheat_server'} & {*sys.modules})"
    assert run(sys.executable, "-c", code).stdout == "set()\n"
