"""Replays kept as bytes from version 1 of each game must verify for ever, and bad files must say what is wrong.

Never write a golden file again. A change to an outcome needs a new rules version, and a new file beside the old.
"""

import os
import random
import zlib
from pathlib import Path

import pytest
from msgspec.structs import replace

from deadheat_protocol import CATALOG
from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import (
    MAGIC,
    MAX_BYTES,
    ReplayError,
    differences,
    read_replay,
    recompute,
    rerun,
    write_replay,
)

CASES = int(os.environ.get("DEADHEAT_CASES", "500"))
GOLDEN = {path.stem: path.read_bytes() for path in sorted((Path(__file__).parent / "golden").glob("*.dhr"))}
DUELS = [f"{game}-v1-2" for game in CATALOG]
HEADER = MAGIC + b"\0\1"


def verify(data):
    replay = read_replay(data)
    return differences(replay.result, recompute(replay, CATALOG))


def edited(name, **changes):
    """A golden file with each named field passed through a function."""
    replay = read_replay(GOLDEN[name])
    return write_replay(replace(replay, **{key: change(getattr(replay, key)) for key, change in changes.items()}))


def test_every_version_of_every_game_has_golden_replays():
    versions = [f"{rules.id}-v{version}" for rules in CATALOG.values() for version in range(1, rules.version + 1)]
    assert {f"{version}-{seats}" for version in versions for seats in (1, 2, 8)} <= set(GOLDEN)


@pytest.mark.parametrize("name", GOLDEN)
def test_golden_replay_verifies_and_packs_to_the_same_bytes(name):
    assert verify(GOLDEN[name]) == []
    assert all(player.score > 0 for player in read_replay(GOLDEN[name]).result.players)
    # Compared unpacked, since builds of zlib compress differently.
    written = write_replay(read_replay(GOLDEN[name]))
    assert zlib.decompress(written.removeprefix(HEADER)) == zlib.decompress(GOLDEN[name].removeprefix(HEADER))


@pytest.mark.parametrize("name", DUELS)
def test_duel_with_its_pointers_fits_in_20_kb_and_has_close_calls(name):
    assert len(GOLDEN[name]) <= 20_000
    margins = [call.margin_ms for call in rerun(read_replay(GOLDEN[name]), CATALOG).story.calls]
    assert margins == sorted(margins)
    assert len(margins) == 5


@pytest.mark.parametrize("name", DUELS)
def test_changed_move_fails(name):
    winner = rerun(read_replay(GOLDEN[name]), CATALOG).story.calls[0].inputs[0]

    def delay(moves):
        return [
            replace(m, stamp=m.stamp + 150) if (m.seat, m.number) == (winner.seat, winner.number) else m for m in moves
        ]

    assert any(f"seat {winner.seat + 1}'s score" in line for line in verify(edited(name, moves=delay)))


@pytest.mark.parametrize("name", DUELS)
def test_changed_score_fails_and_names_both_values(name):
    first, second = read_replay(GOLDEN[name]).result.players
    data = edited(name, result=lambda result: replace(result, players=(first, replace(second, score=7))))
    assert verify(data) == [f"seat 2's score is recorded as 7 but works out as {second.score}"]


@pytest.mark.parametrize("name", DUELS)
def test_dropped_move_or_another_seed_fails(name):
    assert any("moves" in line for line in verify(edited(name, moves=lambda moves: moves[1:])))
    assert any("seed" in line for line in verify(edited(name, setup=lambda setup: replace(setup, seed=1))))


BAD_FILES = {
    "empty": (lambda good: b"", "is empty"),
    "foreign": (lambda good: b"PK\3\4" + good, "not a Dead Heat replay"),
    "cut in the name": (lambda good: good[:5], "cut short"),
    "cut in the version": (lambda good: good[:9], "cut short"),
    "cut in half": (lambda good: good[: len(good) // 2], "cut short"),
    "cut by a byte": (lambda good: good[:-1], "cut short"),
    "large": (lambda good: good + bytes(MAX_BYTES), "too large"),
    "large unpacked": (lambda good: HEADER + zlib.compress(bytes(MAX_BYTES + 1), 1), "too large"),
    "millions of empty arrays": (lambda _: HEADER + zlib.compress(codec.pack([[]] * 2_000_000), 1), "too large"),
    "millions in short arrays": (lambda _: HEADER + zlib.compress(codec.pack([[{}] * 2000] * 1000), 1), "too large"),
    "newer format": (lambda good: MAGIC + b"\0\2" + good[10:], "newer format version 2"),
    "newer rules": (lambda _: edited(DUELS[0], setup=lambda setup: replace(setup, version=99)), "newer rules"),
    "wrong checksum": (lambda good: good[:-1] + bytes([good[-1] ^ 1]), "damaged"),
    "wrong shape": (lambda good: HEADER + zlib.compress(codec.pack({"setup": 3})), "damaged"),
    "wrong seats": (lambda _: edited(DUELS[0], setup=lambda setup: replace(setup, seats=3)), "damaged"),
    "wrong action": (
        lambda _: edited(DUELS[0], moves=lambda moves: [replace(moves[0], action=[900, 0, 0])]),
        "damaged",
    ),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_bad_file_gets_a_message_that_says_which_fault(fault):
    spoil, words = BAD_FILES[fault]
    with pytest.raises(ReplayError, match=words):
        verify(spoil(GOLDEN[DUELS[0]]))


@pytest.mark.parametrize("name", DUELS)
def test_any_damage_gives_a_verdict_or_one_clear_line(name):
    """The bytes are changed under the checksum, so that the damage reaches the decoder and the rules."""
    dice, whole, refusals = random.Random(name), read_replay(GOLDEN[name]), []
    # Most cases damage only a match's opening, which is ten times as quick to play.
    opening = replace(whole, setup=replace(whole.setup, limit_ms=4000), moves=whole.moves[:8], pointers=(b"abcd",) * 2)
    sources = [codec.pack(whole), *[codec.pack(opening)] * 19]
    for case in range(CASES):
        damaged = bytearray(sources[case % len(sources)])
        for _ in range(dice.randint(1, 3)):
            damaged[dice.randrange(dice.choice([300, len(damaged)]))] = dice.randrange(256)
        try:
            verify(HEADER + zlib.compress(damaged, 1))
        except ReplayError as error:
            refusals.append(str(error))
    assert refusals
    assert not [refusal for refusal in refusals if "\n" in refusal or "replay" not in refusal]


def test_values_are_counted_exactly_and_long_pointer_tracks_count_as_one():
    packed = codec.pack({"moves": [[1, -20, [2.5]], {}], "pointers": [bytes(70_000)]})
    assert [codec.holds_more_than(packed, most) for most in (11, 12)] == [True, False]
