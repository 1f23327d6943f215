"""The replay file: everything needed to watch a match again, or to check its result.

A file is the eight bytes `DEADHEAT`, the format version as two bytes (big-endian), and then one
zlib stream that holds the `Replay` as MessagePack.
"""

import zlib
from collections import Counter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.errors import DeadHeatError, MalformedError
from deadheat_protocol.formats import codec
from deadheat_protocol.language import tr
from deadheat_protocol.match.results import Result
from deadheat_protocol.match.story import Chronicle, LoggedMove, Story
from deadheat_protocol.match.timeline import Outcome, Stop, Timeline
from deadheat_protocol.rules import Attempts, Move, Setup, action_type_of
from deadheat_protocol.timing import NEVER

MAGIC = b"DEADHEAT"
FORMAT_VERSION = 1
HEADER_BYTES = len(MAGIC) + 2
SUFFIX = ".dhr"
MAX_BYTES = 16 * 2**20
MAX_VALUES = 1_500_000
"""The most values in a replay file. It allows about 150,000 moves: eight seats, five moves a second each, for an hour.
"""
LONGEST_MATCH_MS = 3_600_000

_SEAL_EVERY_MS = 250


class ReplayError(DeadHeatError):
    """A replay that cannot be read, or whose result does not follow from its moves."""


class Replay(Struct, frozen=True):
    """Everything about one match. Its result has no ratings, which belong to a server and not to the match."""

    setup: Setup
    result: Result
    moves: tuple[LoggedMove, ...]
    voids: tuple[LoggedMove, ...] = ()
    stops: tuple[Stop, ...] = ()
    pointers: tuple[bytes, ...] = ()


class Rerun(Struct, frozen=True):
    """A replay simulated to its end. Any moment of the timeline can be visited."""

    timeline: Timeline[Any, Any]
    outcome: Outcome
    story: Story


def write_replay(replay: Replay) -> bytes:
    return MAGIC + FORMAT_VERSION.to_bytes(2, "big") + zlib.compress(codec.pack(replay))


def read_replay(data: bytes) -> Replay:
    """The replay in a file's bytes. No more than `MAX_BYTES + 1` of a file need be passed."""
    if not data:
        raise ReplayError(tr("the replay file is empty"))
    if not MAGIC.startswith(data[: len(MAGIC)]):
        raise ReplayError(tr("this is not a Dead Heat replay file"))
    version = int.from_bytes(data[len(MAGIC) : HEADER_BYTES], "big")
    if version > FORMAT_VERSION:
        raise ReplayError(
            tr("the replay file has the newer format version {version}; update Dead Heat to open it", version=version)
        )
    inflater = zlib.decompressobj()
    try:
        packed = inflater.decompress(data[HEADER_BYTES:], MAX_BYTES + 1)
        if max(len(data), len(packed)) > MAX_BYTES:
            raise ReplayError(
                tr("the replay file is too large: the limit is {max_bytes} MB unpacked", max_bytes=MAX_BYTES >> 20)
            )
        if not inflater.eof:
            raise ReplayError(tr("the replay file is cut short; copy or download it again"))
        if codec.holds_more_than(packed, MAX_VALUES):
            raise ReplayError(
                tr(
                    "the replay file is too large: the limit is {max_values} values, or about 150,000 moves",
                    max_values=f"{MAX_VALUES:,}",
                )
            )
        return codec.convert(codec.unpack(packed), Replay)
    except (zlib.error, MalformedError) as error:
        raise ReplayError(tr("the replay file is damaged ({reason})", reason=error)) from error


def rerun(replay: Replay, catalog: Catalog) -> Rerun:
    """Simulate a replay from its setup, moves and stops alone."""
    timeline = timeline_of(replay, catalog)
    chronicle = Chronicle(replay.setup.seats)
    for ms in range(_SEAL_EVERY_MS, LONGEST_MATCH_MS, _SEAL_EVERY_MS):
        chronicle.add(timeline.seal(ms))
        if outcome := timeline.outcome():
            return Rerun(timeline, outcome, chronicle.story(outcome.end_ms, replay.moves))
    raise ReplayError(tr("the replay file is damaged (its match never ends)"))


def attempts_in(replay: Replay, catalog: Catalog) -> tuple[Attempts, ...]:
    """Each seat's attempts in a replay, as its story would give them, but quicker to work out."""
    chronicle = Chronicle(replay.setup.seats)
    chronicle.add(timeline_of(replay, catalog).at(LONGEST_MATCH_MS).verdicts)
    return chronicle.attempts()


def recompute(replay: Replay, catalog: Catalog) -> Result:
    """A replay's recorded result, with its end, places, scores and move counts worked out afresh."""
    run = rerun(replay, catalog)
    outcome = run.outcome
    counted = Counter(
        move.seat
        for move in run.timeline.moves_after(0)
        if move.stamp < min(outcome.end_ms, run.timeline.out_ms(move.seat))
    )
    players = tuple(
        replace(player, place=outcome.places[seat], score=outcome.scores[seat], moves=counted[seat])
        for seat, player in enumerate(replay.result.players)
    )
    setup = replay.setup
    return replace(
        replay.result,
        end=outcome.end,
        players=players,
        seed=setup.seed,
        rules_version=setup.version,
        options=setup.options,
    )


def differences(recorded: Result, recomputed: Result) -> list[str]:
    """Where a recorded result departs from the recomputed one, in words."""
    pairs: list[tuple[str, object, object]] = [
        ("the end", recorded.end, recomputed.end),
        ("the seed", recorded.seed, recomputed.seed),
    ]
    pairs.append(("the large dot", recorded.options.large_dot, recomputed.options.large_dot))
    for seat, (was, now) in enumerate(zip(recorded.players, recomputed.players, strict=True), 1):
        pairs += [(f"seat {seat}'s {key}", getattr(was, key), getattr(now, key)) for key in ("place", "score", "moves")]
    return [f"{what} is recorded as {was} but works out as {now}" for what, was, now in pairs if was != now]


def timeline_of(replay: Replay, catalog: Catalog) -> Timeline[Any, Any]:
    """The replay's moves and stops on a timeline of which nothing is sealed yet."""
    setup, game = replay.setup, replay.result.game
    rules = catalog.get(game)
    if rules is None or setup.version > rules.version:
        raise ReplayError(
            tr(
                "the replay needs the newer rules of {game}, version {version}; update Dead Heat",
                game=game,
                version=setup.version,
            )
        )
    named = {entry.seat for entry in replay.moves} | {stop.seat or 0 for stop in replay.stops}
    if len(replay.result.players) != setup.seats or not named <= {*range(setup.seats)}:
        raise ReplayError(tr("the replay file is damaged (its seats do not match its players)"))
    timeline = Timeline(rules, setup, keep_ms=NEVER)
    action_type = action_type_of(rules, setup.version)
    try:
        for entry in sorted(replay.moves, key=lambda entry: (entry.stamp, entry.seat, entry.number)):
            timeline.add(Move(entry.stamp, entry.seat, entry.number, codec.convert(entry.action, action_type)))
    except MalformedError as error:
        raise ReplayError(tr("the replay file is damaged ({reason})", reason=error)) from error
    for stop in replay.stops:
        timeline.stop(stop)
    return timeline
