import json
import os
import sys
from contextlib import ExitStack

import pytest

from deadheat_client.address import Address
from deadheat_client.profile import Profile, ProfileError, files, folder, read_replay_file
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.match.replay import ReplayError
from tests.rigs.processes import Process, wait_until


def test_everything_is_there_at_the_next_run(tmp_path):
    first = Profile(tmp_path)
    first.update(name="  Zoe\u0308 ", volume=15, bindings={"tap": 44})
    first.record_best("groove", 900)
    first.remember_server(Address("den", 9000))
    again = Profile(tmp_path)
    assert (again.identity().id, again.identity().name) == (first.identity().id, "Zoë")
    assert (again.preferences.volume, again.preferences.bindings) == (15, {"tap": 44})
    assert (again.best("groove"), again.best("pendulum"), again.recent_servers) == (900, None, ("den:9000",))
    assert again.notices == []


def test_the_suggested_name_stays_and_a_name_for_one_run_does_not_replace_it(home):
    profile = Profile()
    assert profile.identity("Guest").name == "Guest"
    assert Profile().preferences.name == profile.preferences.name != "Guest"
    assert home in profile.folder.parents


@pytest.mark.parametrize("change", [{"volume": 101}, {"audio_offset_ms": -501}, {"muted": "no"}, {"name": "\x1b"}])
def test_a_wrong_preference_is_refused_and_changes_nothing(tmp_path, change):
    profile = Profile(tmp_path)
    before = profile.preferences
    with pytest.raises(DeadHeatError):
        profile.update(**change)
    assert profile.preferences == Profile(tmp_path).preferences == before


def test_only_a_higher_score_is_a_personal_best(tmp_path):
    profile = Profile(tmp_path)
    assert [profile.record_best("groove", score) for score in (10, 10, 5, 11)] == [True, False, False, True]


def test_recent_servers_are_few_and_newest_first_with_no_repeats(tmp_path):
    profile = Profile(tmp_path)
    for number in [*range(10), 7]:
        profile.remember_server(Address(f"pc{number}"))
    assert profile.recent_servers == ("pc7", "pc9", "pc8", "pc6", "pc5", "pc4", "pc3", "pc2")


def test_a_bot_keeps_one_key_per_name_and_never_has_the_players(tmp_path):
    def keys():
        profile = Profile(tmp_path)
        every = [profile.key, *map(profile.bot_key, [None, "left", "Left", "../key"])]
        return [key.private_bytes_raw() for key in every]

    assert keys() == keys()
    assert len(set(keys())) == 5


@pytest.mark.linux
def test_the_key_is_private_even_after_being_copied_in(tmp_path):
    key = Profile(tmp_path / "new").folder / "key.pem"
    assert (key.stat().st_mode & 0o777, key.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    key.chmod(0o644)
    Profile(key.parent)
    assert key.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_that_a_windows_editor_saved_give_the_same_player(tmp_path, encoding):
    old = Profile(tmp_path / "old")
    old.update(name="Zoë")
    (tmp_path / "new").mkdir()
    for name in ("key.pem", "profile.json"):
        (tmp_path / "new" / name).write_text((old.folder / name).read_text("utf-8"), encoding, newline="\r\n")
    new = Profile(tmp_path / "new")
    assert (new.identity().id, new.identity().name, new.notices) == (old.identity().id, "Zoë", [])


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("key.pem", b""),
        ("key.pem", b"-----BEGIN PRIVATE KEY-----\nMC4C"),
        ("profile.json", b""),
        ("profile.json", b"\0\xff\xfe\x80"),
        ("profile.json", b'{"version": 1, "bests": {"gro'),
        ("profile.json", b'{"version": 1, "preferences": {"volume": 900}}'),
        ("profile.json", b'{"version": 1, "preferences": {"name": ""}}'),
        pytest.param("profile.json", b"[" * 100_000, id="nested"),
    ],
)
def test_a_damaged_file_is_set_aside_with_a_message_every_time(tmp_path, name, damage):
    for number in (1, 2):
        (tmp_path / name).write_bytes(damage)
        (notice,) = Profile(tmp_path).notices
        assert f"{name}.damaged-{number}" in notice
    assert [path.read_bytes() for path in tmp_path.glob("*.damaged-*")] == [damage, damage]
    assert Profile(tmp_path).notices == []


def test_a_newer_profile_is_never_written_to(tmp_path):
    newer = json.dumps({"version": 2, "preferences": ["rearranged"]})
    (tmp_path / "profile.json").write_text(newer)
    profile = Profile(tmp_path)
    profile.update(volume=5)
    assert profile.preferences.volume == 5
    assert (tmp_path / "profile.json").read_text() == newer
    (notice,) = profile.notices
    assert "newer" in notice


def test_a_change_that_the_disk_refused_leaves_the_old_file_and_is_saved_with_the_next(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    profile = Profile(tmp_path)
    before = (tmp_path / "profile.json").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(files.os, "fsync", full)
        profile.record_best("groove", 7)
    assert "no space left" in profile.notices[0]
    assert ((tmp_path / "profile.json").read_bytes(), list(tmp_path.glob("*.part"))) == (before, [])
    profile.update(muted=True)
    assert Profile(tmp_path).best("groove") == 7


def test_a_file_given_as_the_profile_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ProfileError, match="--profile"):
        Profile(tmp_path / "file")


RACER = """
import pathlib, sys, time
from deadheat_client.profile import Profile
folder, me = pathlib.Path(sys.argv[1]), sys.argv[2]
(folder / f"ready-{me}").touch()
while not (folder / "go").exists():
    time.sleep(0.001)
profile = Profile(folder / "profile")
for game in range(20):
    profile.record_best(f"{me}-{game}", game)
print(profile.identity().id, profile.preferences.name, profile.notices)
"""


def test_processes_that_start_together_share_one_key_and_lose_no_change(tmp_path):
    with ExitStack() as stack:
        racers = [stack.enter_context(Process(sys.executable, "-c", RACER, tmp_path, me)) for me in "abc"]
        wait_until(lambda: len(list(tmp_path.glob("ready-*"))) == 3)
        (tmp_path / "go").touch()
        assert [racer.wait() for racer in racers] == [0, 0, 0]
        profile = Profile(tmp_path / "profile")
        assert {racer.stdout for racer in racers} == {f"{profile.identity().id} {profile.preferences.name} []\n"}
    assert all(profile.best(f"{me}-{game}") == game for me in "abc" for game in range(20))


def test_only_the_newest_replays_are_kept_along_with_any_that_were_renamed(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "KEPT_REPLAYS", 2)
    profile = Profile(tmp_path)
    for age, match in enumerate("abcd"):
        profile.save_replay(match, match.encode())
        os.utime(profile.replay_path(match), (age, age))
        if match == "a":
            profile.replay_path("a").rename(tmp_path / "replays" / "the final.dhr")
    assert [path.read_bytes() for path in profile.replays()] == [b"d", b"c", b"a"]
    assert (profile.load_replay("d"), profile.load_replay("b")) == (b"d", None)


@pytest.mark.parametrize("match", ["../key", "/etc/x", "a/b", "a\\b", "", "a\n", "C:a"])
def test_a_server_cannot_choose_a_path(tmp_path, match):
    with pytest.raises(ProfileError):
        Profile(tmp_path).save_replay(match, b"x")


def test_a_server_cannot_replace_another_servers_replay(tmp_path):
    profile = Profile(tmp_path)
    profile.save_replay("con", b"first")
    profile.save_replay("con", b"second")
    assert profile.load_replay("con") == b"first"


def test_a_replay_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(ReplayError, match=r"cannot read .*lost\.dhr"):
        read_replay_file(tmp_path / "lost.dhr")
