"""Damage costs only what is damaged, and a daily try counts for its challenge's day."""

import json
from datetime import date, datetime

from deadheat_client.profile import Profile
from deadheat_client.progress.history import PAGE_SIZE, History
from tests.rigs.progress import MemoryStorage, played, with_history


def test_evening_try_and_a_try_two_afternoons_later_are_two_challenges_in_a_row():
    history = History(MemoryStorage(), [])
    for at, day in ((datetime(2026, 12, 21, 17), 22), (datetime(2026, 12, 23, 15), 23)):
        history.add(played(at_s=int(at.timestamp()), mode="daily", challenge_day=date(2026, 12, day)), (), ())
    assert history.streak().days == 2


def test_one_bad_setting_costs_only_itself(tmp_path):
    saved = {"preferences": {"name": "Ada", "volume": 900}, "bests": {"groove": 7, "pendulum": "x"}}
    (tmp_path / "profile.json").write_text(json.dumps(saved))
    profile = Profile(tmp_path)
    assert (profile.preferences.name, profile.preferences.volume, profile.saved.bests) == ("Ada", 70, {"groove": 7})
    assert (len(profile.notices), Profile(tmp_path).notices) == (1, [])


def test_byte_order_mark_hides_nothing_and_missing_files_only_their_own_games():
    games, notices = [played() for _ in range(PAGE_SIZE + 5)], []
    storage = with_history(MemoryStorage(), games)
    storage.documents["page-1"] = b"\xef\xbb\xbf" + storage.documents["page-1"]
    assert History(storage, notices).everything() == games
    del storage.documents["summary"], storage.documents["page-0"]
    assert (History(storage, notices).everything(), len(notices)) == (games[PAGE_SIZE:], 1)
