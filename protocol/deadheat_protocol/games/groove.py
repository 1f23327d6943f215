"""Groove Grid: tiles light on the beat, and each must be hit before its bar runs out."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from deadheat_protocol.language import tr_later
from deadheat_protocol.randomness import between
from deadheat_protocol.rules import Move, Setup, Standings, Step, Verdict, events_until
from deadheat_protocol.signs import REACTING, RHYTHM, Signs
from deadheat_protocol.timing import NEVER, SETTLE_MS
from deadheat_protocol.traits import Traits


class Level(Struct, frozen=True):
    """One level of Groove Grid: a burst of `fewest` to `most` tiles lights on every `stride`th beat."""

    from_score: int
    bpm: int
    fewest: int
    most: int
    stride: int
    window_ms: int


LEVELS = (
    Level(0, 96, 1, 1, 2, 1200),
    Level(300, 120, 1, 2, 2, 1000),
    Level(1000, 144, 2, 3, 3, 1150),
    Level(3000, 168, 3, 4, 4, 1250),
    Level(8000, 192, 3, 5, 4, 1250),
)
TIGHTEN_MS = 10
"""On the last level, how much shorter each burst's time to hit is than the one before."""
SHORTEST_WINDOW_MS = 500

SIDE = 4
CELLS = SIDE * SIDE
COLOURS = 5
BEATS_A_BAR = 4

HIT_POINTS = 100
MOST_COMBO = 8
PENALTY = 30
LIVES = 3

VERSUS_MS = 75_000
VERSUS_LEVEL_MS = 12_000
MS_A_POINT = 5
BARS_OUT = 2


class Strike(Struct, frozen=True, array_like=True, gc=False):
    """Groove Grid's action: a press on a cell. Cells are numbered in rows from the top left."""

    cell: Annotated[int, Meta(ge=0, lt=CELLS)]


class Tempo(Struct, frozen=True, gc=False):
    """A level's beats, numbered from 0 at its start."""

    level: int
    start_ms: int

    @property
    def bpm(self) -> int:
        return LEVELS[self.level - 1].bpm

    def beat_ms(self, beat: int) -> int:
        return self.start_ms + beat * 60_000 // self.bpm

    def next_beat(self, ms: int) -> int:
        """The first beat at or after `ms`."""
        return max(0, -((self.start_ms - ms) * self.bpm // 60_000))

    def next_bar_ms(self, ms: int) -> int:
        """The first bar line at or after `ms`."""
        return self.beat_ms(-(-self.next_beat(ms) // BEATS_A_BAR) * BEATS_A_BAR)


class Tile(Struct, frozen=True, array_like=True, gc=False):
    """A lit cell and the time in which it can be hit. Every seat's board has the same tiles."""

    cell: int
    colour: int
    lit_ms: int
    until_ms: int


class Claim(Struct, frozen=True, array_like=True, gc=False):
    """The earliest hit by any seat on a tile that is still lit."""

    cell: int
    stamp: int
    seat: int
    number: int


class Board(Struct, frozen=True, array_like=True, gc=False):
    score: int = 0
    combo: int = 0
    lives: int = LIVES
    hits: int = 0
    cleared: int = 0
    """One bit for each cell whose lit tile this seat has hit."""
    back_ms: int = 0
    """When this seat last came back, or will come back, from sitting out after losing its last life."""

    def awaits(self, tile: Tile) -> bool:
        """Whether a tile is lit, and not yet hit, on this seat's board."""
        return self.lives > 0 and tile.lit_ms >= self.back_ms and not self.cleared >> tile.cell & 1


class State(Struct, frozen=True, array_like=True, gc=False):
    seed: int
    ends_ms: int
    over: bool
    level: int
    starts_ms: tuple[int, ...]
    """When each level began or, beyond `level`, will begin."""
    burst: int
    """The number of the level's next burst of tiles."""
    tiles: tuple[Tile, ...]
    claims: tuple[Claim, ...]
    boards: tuple[Board, ...]

    @property
    def tempo(self) -> Tempo:
        return Tempo(self.level, self.starts_ms[self.level - 1])


class World(Struct, frozen=True, gc=False):
    tempo: Tempo
    tiles: tuple[Tile, ...]


_Placed = TypeVar("_Placed", Tile, Claim)


class Groove:
    """Verdicts: `hit`, with (cell, colour, combo) as its detail; `wrong` and `expired`, with (cell,);
    `out` and `back`, when a seat loses its last life and returns; `level`, with (level,).
    """

    id = "groove"
    title = "Groove Grid"
    version = 1
    traits = Traits(
        fixed_course_from=1,
        about=tr_later("Sixteen tiles light on the beat. Hit each in time, and keep the combo alive."),
        first_earns=False,
        versus_signs=REACTING,
        # A daily challenge can be learnt by heart, so in solo play quickness only asks for a review.
        solo_signs=Signs((RHYTHM,), REACTING.conclusive),
    )
    state_type = State
    action_type = Strike

    def start(self, setup: Setup) -> State:
        starts_ms, ends_ms = [0], setup.limit_ms or NEVER
        if setup.seats > 1:
            ends_ms = min(ends_ms, VERSUS_MS)
            for level in range(1, len(LEVELS)):
                starts_ms.append(Tempo(level, starts_ms[-1]).next_bar_ms(level * VERSUS_LEVEL_MS))
        # Start at burst 1, so that no tile is lit at the very moment when the game begins.
        return State(setup.seed, ends_ms, False, 1, tuple(starts_ms), 1, (), (), (Board(),) * setup.seats)

    def advance(self, state: State, to_ms: int) -> Step[State]:
        if state.over or (at_ms := _due_ms(state)) > to_ms:
            return Step(state)
        verdicts: list[Verdict] = []
        for _ in events_until(to_ms):
            state = _expire(state, at_ms, verdicts)
            if at_ms == state.ends_ms:
                state = replace(state, over=True)
                break
            state = _rise(_bring_back(state, at_ms, verdicts), at_ms, verdicts)
            if at_ms == _burst_ms(state):
                state = _light(state, at_ms)
            if (at_ms := _due_ms(state)) > to_ms:
                break
        return Step(state, tuple(verdicts))

    def apply(self, state: State, moves: Sequence[Move[Strike]]) -> Step[State]:
        boards, claims, verdicts = list(state.boards), state.claims, []
        for move in moves:
            board, cell = boards[move.seat], move.action.cell
            if not board.lives:
                continue
            name = f"{move.seat}.{move.number}"
            tile = _on_cell(state.tiles, cell)
            if tile is None or not board.awaits(tile):
                cost = min(PENALTY, board.score)
                boards[move.seat] = replace(board, score=board.score - cost, combo=0)
                verdicts.append(Verdict(name, move.seat, move.stamp, "wrong", -cost, (cell,), False))
                continue
            combo = min(MOST_COMBO, board.combo + 1)
            points = HIT_POINTS * combo + ((tile.until_ms - move.stamp) // MS_A_POINT if len(boards) > 1 else 0)
            boards[move.seat] = replace(
                board, score=board.score + points, combo=combo, hits=board.hits + 1, cleared=board.cleared | 1 << cell
            )
            detail = (cell, tile.colour, combo)
            verdict = Verdict(name, move.seat, move.stamp, "hit", points, detail, True, move.stamp - tile.lit_ms)
            if first := _on_cell(claims, cell):
                contest = ((first.seat, first.number), move.name)
                verdict = replace(verdict, margin_ms=move.stamp - first.stamp, moves=contest)
            else:
                claims = (*claims, Claim(cell, move.stamp, move.seat, move.number))
            verdicts.append(verdict)
        starts_ms = _follow_score(state.starts_ms, boards[0].score, moves[0].stamp)
        return Step(replace(state, starts_ms=starts_ms, claims=claims, boards=tuple(boards)), tuple(verdicts))

    def world(self, state: State) -> World:
        return World(state.tempo, state.tiles)

    def standings(self, state: State) -> Standings:
        scores = tuple([board.score for board in state.boards])
        return Standings(scores, state.ends_ms if state.over else None, state.ends_ms if len(scores) > 1 else None)


def window_ms(level: int, burst: int) -> int:
    tightened_ms = burst * TIGHTEN_MS if level == len(LEVELS) else 0
    return max(SHORTEST_WINDOW_MS, LEVELS[level - 1].window_ms - tightened_ms)


def _on_cell(things: Sequence[_Placed], cell: int) -> _Placed | None:
    for thing in things:
        if thing.cell == cell:
            return thing
    return None


def _burst_ms(state: State) -> int:
    level = LEVELS[state.level - 1]
    return state.starts_ms[state.level - 1] + state.burst * level.stride * 60_000 // level.bpm


def _due_ms(state: State) -> int:
    """The time of the game's next event that needs no move, such as a tile lighting or expiring."""
    due_ms = min(state.ends_ms, _burst_ms(state), *state.starts_ms[state.level :])
    for tile in state.tiles:
        due_ms = tile.until_ms if tile.until_ms < due_ms else due_ms
    for board in state.boards:
        due_ms = board.back_ms if not board.lives and board.back_ms < due_ms else due_ms
    return due_ms


def _light(state: State, at_ms: int) -> State:
    level, tiles = LEVELS[state.level - 1], list(state.tiles)
    stream, index = state.level, state.burst * CELLS
    count = between(state.seed, stream, index, level.fewest, level.most)
    free = sorted({*range(CELLS)} - {tile.cell for tile in tiles})
    # Tiles that are left over from the level before count towards the most that may be lit at once.
    for n in range(1, 1 + min(count, level.most - len(tiles))):
        cell = free.pop(between(state.seed, stream, index + n, 0, len(free) - 1))
        tiles.append(Tile(cell, (state.burst + n) % COLOURS, at_ms, at_ms + window_ms(state.level, state.burst)))
    return replace(state, burst=state.burst + 1, tiles=tuple(tiles))


def _expire(state: State, at_ms: int, verdicts: list[Verdict]) -> State:
    expired = [tile for tile in state.tiles if tile.until_ms == at_ms]
    if not expired:
        return state
    solo, gone = len(state.boards) == 1, sum(1 << tile.cell for tile in expired)
    boards = []
    for seat, board in enumerate(state.boards):
        missed = [tile for tile in expired if board.awaits(tile)][: board.lives]
        lives, back_ms = board.lives - len(missed), board.back_ms
        for tile in missed:
            verdicts.append(
                Verdict(f"expired{at_ms}.{tile.cell}.{seat}", seat, at_ms, "expired", 0, (tile.cell,), False)
            )
        if missed and not lives:
            back_ms = at_ms + BARS_OUT * BEATS_A_BAR * 60_000 // state.tempo.bpm
            verdicts.append(Verdict(f"out{at_ms}.{seat}", seat, at_ms, "out"))
        combo = 0 if missed else board.combo
        boards.append(replace(board, combo=combo, lives=lives, cleared=board.cleared & ~gone, back_ms=back_ms))
    return replace(
        state,
        ends_ms=at_ms if solo and not boards[0].lives else state.ends_ms,
        tiles=tuple(tile for tile in state.tiles if tile.until_ms > at_ms),
        claims=tuple(claim for claim in state.claims if not gone >> claim.cell & 1),
        boards=tuple(boards),
    )


def _bring_back(state: State, at_ms: int, verdicts: list[Verdict]) -> State:
    boards = list(state.boards)
    for seat, board in enumerate(boards):
        if not board.lives and board.back_ms == at_ms:
            boards[seat] = replace(board, lives=LIVES)
            verdicts.append(Verdict(f"back{at_ms}.{seat}", seat, at_ms, "back"))
    return replace(state, boards=tuple(boards))


def _rise(state: State, at_ms: int, verdicts: list[Verdict]) -> State:
    if at_ms not in state.starts_ms[state.level :]:
        return state
    level = state.level + 1
    verdicts.append(Verdict(f"level{level}", 0, at_ms, "level", detail=(level,)))
    return replace(state, level=level, burst=0)


def _follow_score(starts_ms: tuple[int, ...], score: int, stamp: int) -> tuple[int, ...]:
    """Schedule each level that a solo score has reached, at least a bar after the one before.

    Versus levels go by time.
    """
    while len(starts_ms) < len(LEVELS) and score >= LEVELS[len(starts_ms)].from_score:
        last = Tempo(len(starts_ms), starts_ms[-1])
        starts_ms = (*starts_ms, last.next_bar_ms(max(stamp + SETTLE_MS, last.start_ms + 1)))
    return starts_ms
