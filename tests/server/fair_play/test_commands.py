"""`admin audit`, `reports`, `hold`, `clear` and `dismiss`."""

import json
from itertools import repeat

import pytest
from msgspec.structs import replace

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import write_replay
from deadheat_protocol.names import plain_name
from deadheat_server.cli import main
from deadheat_server.features.fair_play.cases import CASES_STREAM, Reported
from deadheat_server.features.fair_play.jobs import EvidenceKeeper
from deadheat_server.features.fair_play.stored.auditor import Auditor
from tests.rigs.pressers import SUSPECT, record_of, replays_by
from tests.rigs.records import GAME, NOON_S, player, record

HONEST, RUDE = player("Honest"), player("Rude\x1b[2J")


def scripted(game, matches):
    return replays_by(game, repeat(1), matches, players=(SUSPECT, HONEST))


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


async def report(store, target, complaint, match=None, reporter=HONEST):
    event = codec.pack(Reported(target.id, NOON_S, reporter, complaint, match))
    await store.append(CASES_STREAM, str(len(await store.events(CASES_STREAM))), event)


def test_replay_files_are_audited_with_no_store_and_a_copy_counts_once(tmp_path, capsys):
    replays = scripted("pendulum", 2)
    paths = [tmp_path / name for name in ("one.dhr", "copy of one.dhr", "two.dhr")]
    for path, replay in zip(paths, (replays[0], *replays), strict=True):
        path.write_bytes(write_replay(replay))

    def audited(*files):
        assert main(["admin", "audit", *map(str, files), "--json", "--data-dir", str(tmp_path / "data")]) == 0
        return objects(capsys.readouterr().out)

    assert [(line["matches"], line["verdict"]) for line in audited(*paths[:2])] == [(1, "review"), (1, "clear")]
    script, honest = audited(*paths)
    assert honest == {
        "id": HONEST.id,
        "name": "Honest",
        "game": "pendulum",
        "matches": 2,
        "verdict": "clear",
        "reasons": [],
    }
    assert (script["id"], script["verdict"], len(script["reasons"])) == (SUSPECT.id, "held", 2)
    assert sorted(tmp_path.iterdir()) == sorted(paths)


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "cannot read"), (b"", "is empty"), (b"PK\3\4", "not a Dead Heat")]
)
def test_file_that_is_no_replay_is_named_with_the_cause(tmp_path, capsys, content, cause):
    path = tmp_path / "odd.dhr"
    if content is not None:
        path.write_bytes(content)
    assert main(["admin", "audit", str(path)]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), str(path) in err, cause in err) == ("", 1, True, True)


async def test_audit_of_a_store_changes_nothing_and_hides_a_name_that_was_reset(store, admin):
    await store.record_results([*map(record_of, scripted(GAME, 1))])
    await store.take_name(SUSPECT.id, SUSPECT.name)
    first, reason, last = (await admin("audit")).splitlines()
    assert first.split() == ["held", SUSPECT.id, GAME, "1", "match", *plain_name(SUSPECT.id).split()]
    assert reason.strip().startswith("match breakpoint0: ")
    assert last.split()[:2] == ["clear", HONEST.id]
    assert (await store.rulings(), await store.streams()) == ([], [])


async def test_reports_and_verdicts_are_listed_together_with_links_and_the_gravest_first(store, admin, monkeypatch):
    monkeypatch.setenv("DEADHEAT_PUBLIC_URL", "wss://example.org/heat")
    assert "nothing waits" in await admin("reports")
    met = await store.record_result(record(RUDE, HONEST))
    await store.record_results([*map(record_of, scripted("pendulum", 1))])
    await report(store, RUDE, "spoiling", met.match)
    await report(store, RUDE, "cheating", "pendulum0")
    await report(store, player("Nobody"), "name")
    await Auditor(store, CATALOG, holding=True).audit_some()
    cases = objects(await admin("reports", "--json"))
    assert [(case["id"], [(r["kind"], r["link"]) for r in case["reasons"]]) for case in cases] == [
        (SUSPECT.id, [("review", "https://example.org/heat/matches/pendulum0")]),
        (RUDE.id, [("spoiling", f"https://example.org/heat/matches/{met.match}"), ("cheating", None)]),
    ]
    text = await admin("reports")
    assert ("Honest reported them for spoiling matches" in text, "\x1b" in text) == (True, False)
    await admin("reset-name", HONEST.id)
    assert f"{plain_name(HONEST.id)} reported them for spoiling" in await admin("reports")


@pytest.mark.parametrize(
    ("action", "still_open"),
    [
        ("hold", ["name", "spoiling"]),
        ("reset-name", ["cheating", "spoiling"]),
        ("dismiss", []),
        ("clear", ["name"]),
        ("ban", []),
    ],
)
async def test_action_closes_the_reports_that_it_answers_and_no_later_one(store, admin, action, still_open):
    await store.record_result(record(RUDE, HONEST))
    for complaint in ("cheating", "name", "spoiling"):
        await report(store, RUDE, complaint)
    await admin(action, RUDE.id)
    await report(store, RUDE, "cheating")
    (case,) = objects(await admin("reports", "--json"))
    assert [reason["kind"] for reason in case["reasons"]] == [*still_open, "cheating"]


async def test_name_of_a_player_who_was_reported_while_away_is_kept_when_they_rename(store, admin):
    await store.record_result(record(HONEST, SUSPECT))
    await report(store, SUSPECT, "name")
    await EvidenceKeeper(store).step()
    await store.sign_in(replace(SUSPECT, name="Polite"), "", create=False)
    assert "which was then Suspect" in await admin("reports")


async def test_hold_refunds_once_and_clear_takes_it_back(store, admin):
    lost_to = (await store.record_result(record(SUSPECT, HONEST))).players[1].rating_after
    assert "1 refund given" in await admin("hold", "suspect")
    assert "already held" in await admin("hold", SUSPECT.id)
    assert "held" in await admin("players", "Suspect")
    assert (await store.standing(GAME, HONEST.id, NOON_S)).rating == 1500
    assert "1 refund taken back" in await admin("clear", "Suspect")
    assert "were not held" in await admin("clear", "Suspect")
    assert (await store.standing(GAME, HONEST.id, NOON_S)).rating == lost_to
    assert "there is no player" in await admin("hold", "Nobody", status=1)
