"""The words above and below Breakpoint's arena. None of them has the dot's colour."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.lines import fit
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views.sketch import Sketch, fade, name_of, watching_several
from deadheat_client.presentation.views.view import Scene
from deadheat_protocol.games.breakpoint import Seat, State, speed_percent
from deadheat_protocol.language import number, tr, tr_later
from deadheat_protocol.rules import Verdict
from deadheat_protocol.text import figures

MESSAGE_MS = 1500

_CARD_WIDTH, _CARD_HEIGHT = 124, 46
_CALLS = {
    "perfect": (tr_later("PERFECT HIT!"), theme.GOLD),
    "great": (tr_later("GREAT HIT!"), theme.GREEN),
    "good": (tr_later("GOOD HIT"), theme.TEXT),
    "miss": (tr_later("MISS!"), theme.RED),
    "false_start": (tr_later("FALSE START!"), theme.RED),
    "slow": (tr_later("TOO SLOW"), theme.MUTED),
}


def draw_words(sketch: Sketch, arena: Rect, scene: Scene[State]) -> None:
    seats = len(scene.state.seats)
    calls = {v.seat: v for v in scene.verdicts if v.kind in _CALLS and scene.now_ms - v.at_ms < MESSAGE_MS}
    if watching_several(scene, seats):
        sketch.part(_draw_seats, arena, tuple(scene.state.seats), tuple(calls.values()))
        _draw_summary(sketch, arena, scene, calls)
        return
    risen = any(verdict.kind == "level" and _alpha(scene, verdict) for verdict in scene.verdicts)
    sketch.part(_draw_statistics, arena, scene.state.seats[scene.seat or 0], scene.state.level, risen)
    if own := calls.get(scene.seat or 0):
        sketch.part(_draw_message, arena, own, _alpha(scene, own), seats)
    if seats > 1:
        for seat, call in calls.items():
            sketch.part(_draw_call, arena, seats, name_of(scene, seat), call, _alpha(scene, call))


def _alpha(scene: Scene[State], verdict: Verdict) -> float:
    return fade(scene.now_ms - verdict.at_ms, MESSAGE_MS, 500)


def _accuracy(seat: Seat) -> str:
    return f"{round(100 * seat.hits / seat.clicks) if seat.clicks else 100}%"


def _speed(level: int) -> str:
    return f"{number(speed_percent(level) / 100, 1)}×"


def _in_short(verdict: Verdict) -> tuple[str, Colour]:
    call, colour = _CALLS[verdict.kind]
    return figures.milliseconds(verdict.timing_ms or 0) if verdict.hit else tr(call).strip("¡!！").lower(), colour


def _cells(sketch: Sketch, first_row: Rect, count: int, gap: float) -> list[Rect]:
    """A cell for each seat, in two rows if one would be too narrow."""
    a_row = min(count, 4) if sketch.upright else count
    row = columns(first_row, a_row, gap)
    return [row[index % a_row].move(0, index // a_row * (first_row.height + gap)) for index in range(count)]


def _draw_statistics(sketch: Sketch, arena: Rect, seat: Seat, level: int, risen: bool) -> None:
    shown = (
        (
            tr("LEVEL UP!") if risen else tr("LEVEL {level}", level=level),
            _speed(level),
            theme.GOLD if risen else theme.GREEN,
        ),
        (tr("STREAK"), str(seat.streak), theme.ORANGE),
        (tr("BEST STREAK"), str(seat.best_streak), theme.GOLD),
        (tr("ACCURACY"), _accuracy(seat), theme.TEXT),
    )
    strip = Rect(arena.x, 4, arena.width, _CARD_HEIGHT)
    if sketch.upright:
        cards = columns(strip, 4, 8)
    else:
        pair = strip.move_to(width=2 * _CARD_WIDTH + 8)
        cards = columns(pair, 2, 8) + columns(pair.move_to(right=strip.right), 2, 8)
    for card, (label, value, colour) in zip(cards, shown, strict=True):
        lit = risen and card is cards[0]
        sketch.panel(card, *((theme.mix(theme.PANEL, theme.GOLD, 0.25), theme.GOLD) if lit else ()))
        sketch.text(label, (card.centerx, card.y + 12), 15, theme.GOLD if lit else theme.MUTED, width=card.width - 6)
        sketch.text(value, (card.centerx, card.y + 32), 21, colour)


def _contest(verdict: Verdict) -> str:
    """How a versus hit compared with the others."""
    if verdict.margin_ms:
        return tr("beaten by {ms} ms", ms=verdict.margin_ms)
    first_bonus = verdict.detail[3]
    return f"{tr('FIRST') if verdict.margin_ms is None else tr('DEAD HEAT')} +{first_bonus}" if first_bonus else ""


def _draw_message(sketch: Sketch, arena: Rect, verdict: Verdict, alpha: float, seats: int) -> None:
    """The contest has a place to itself, so news of an earlier hit changes only that."""
    call, colour = _CALLS[verdict.kind]
    x, y = arena.centerx - (105 if verdict.hit and seats > 1 else 0), arena.y - 34
    sketch.text(tr(call), (x, y - 9), 26, colour, glow=verdict.kind == "perfect", alpha=alpha, width=230)
    if not verdict.hit:
        if verdict.kind == "false_start":
            sketch.text(tr("wait for the light"), (x, y + 16), 15, colour, alpha=alpha)
        return
    _, _, streak_bonus, first_bonus = verdict.detail
    earned = tr(
        "{ms} ms  +{points}  +{bonus} streak",
        ms=verdict.timing_ms,
        points=verdict.points - streak_bonus - first_bonus,
        bonus=streak_bonus,
    )
    sketch.text(earned, (x, y + 16), 15, colour, alpha=alpha, width=240)
    if contest := _contest(verdict):
        sketch.text(
            contest, (arena.centerx + 120, y), 20, theme.GOLD if first_bonus else theme.ORANGE, alpha=alpha, width=200
        )


def _draw_call(sketch: Sketch, arena: Rect, seats: int, name: str, verdict: Verdict, alpha: float) -> None:
    """A seat's latest call, under the arena."""
    cell = _cells(sketch, Rect(arena.x, arena.bottom + 9, arena.width, 20), seats, 4)[verdict.seat]
    said, colour = _in_short(verdict)
    if cell.width > 260:
        said = f"{fit(sketch.painter.text_width, name, 15, 130)}  {said}"
    left = cell.centerx - min(sketch.painter.text_width(said, 15), cell.width - 20) / 2 + 8
    sketch.seat(verdict.seat, (left - 12, cell.centery), 6, alpha)
    sketch.text(said, (left, cell.centery), 15, colour, "midleft", alpha=alpha, width=cell.width - 20)


def _draw_seats(sketch: Sketch, arena: Rect, seats: tuple[Seat, ...], latest: tuple[Verdict, ...]) -> None:
    """For a spectator: each seat's streak, over its latest call or else its accuracy."""
    calls = {verdict.seat: verdict for verdict in latest}
    for index, card in enumerate(_cells(sketch, Rect(arena.x, 4, arena.width, _CARD_HEIGHT), len(seats), 6)):
        said, colour = (
            _in_short(calls[index])
            if index in calls
            else (tr("{share} hit", share=_accuracy(seats[index])), theme.MUTED)
        )
        size = 15 if card.width > 130 else 13
        sketch.panel(card)
        sketch.seat(index, (card.x + 14, card.centery), 7)
        sketch.text(
            tr("streak {count}", count=seats[index].streak),
            (card.x + 27, card.y + 14),
            size,
            theme.MUTED,
            "midleft",
            width=card.width - 30,
        )
        sketch.text(said, (card.x + 27, card.y + 32), size, colour, "midleft", width=card.width - 30)


def _draw_summary(sketch: Sketch, arena: Rect, scene: Scene[State], calls: dict[int, Verdict]) -> None:
    """For a spectator: the level, and who won the round by how much."""
    y, level = arena.bottom + 18, scene.state.level
    sketch.text(f"{tr('LEVEL {level}', level=level)}  {_speed(level)}", (arena.x, y), 15, theme.GREEN, "midleft")
    if contests := [verdict for verdict in calls.values() if verdict.margin_ms is not None]:
        closest = min(contests, key=lambda verdict: verdict.at_ms)
        winner = fit(sketch.painter.text_width, name_of(scene, closest.moves[0][0]), 19, 240)
        said = tr("{name} by {ms} ms", name=winner, ms=closest.margin_ms) if closest.margin_ms else tr("DEAD HEAT")
        at, alpha = (arena.right if sketch.upright else arena.centerx, y), _alpha(scene, closest)
        sketch.text(said, at, 19, theme.GOLD, "midright" if sketch.upright else "center", alpha=alpha)
