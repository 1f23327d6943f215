"""A sample of `python -m sim.tournaments`, and proof that its checks can fail."""

from itertools import groupby

import pytest

from deadheat_server.features.tournaments import heats, runner
from sim.club_year import Year
from sim.tournaments import Evening


@pytest.mark.parametrize(("seed", "entrants"), [*((seed, 2 + seed) for seed in range(10)), (10, 40)])
def test_a_troubled_tournament_ends_with_the_table_that_its_results_give(seed, entrants):
    assert len(Evening(seed, entrants).run().tournament.standings) >= entrants


@pytest.mark.parametrize(
    ("part", "name", "broken", "fault"),
    [
        (heats, "FULL_POINTS", 90, "table differs"),
        (heats, "split", lambda players: [players[:2], players[2:]], "has heats of"),
        (runner._Outcome, "finished", lambda self, result, now_ms: self.lost(now_ms), "result is lost"),
    ],
)
def test_a_broken_server_is_found_out(monkeypatch, part, name, broken, fault):
    monkeypatch.setattr(part, name, broken)
    monkeypatch.setattr(runner, "MOST_LOSSES", 2)
    with pytest.raises(AssertionError, match=fault):
        Evening(3, 7).run()


def test_a_weekly_tournament_keeps_its_local_hour_through_a_year_of_trouble():
    year = Year(seed=1)
    held = year.run()
    assert (len(held), len(year.troubles)) == (53, 6)
    assert [hour for hour, _ in groupby(each.starts_at[11:16] for each in held)] == ["19:00", "18:00", "19:00"]
