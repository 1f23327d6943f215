"""What the pages, the screens and the terminal say of a match's close calls, and where charts mark them."""

from deadheat_protocol.catalog import traits_of
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.match.results import Result
from deadheat_protocol.match.story import Call, Input, Story
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import isolated


def call_words(call: Call, result: Result) -> str:
    """Who won a close call and by how much, in one or two sentences."""
    first, last, margin_ms = call.inputs[0], call.inputs[-1], call.margin_ms
    name = isolated(listed(result.players)[first.seat])
    if not traits_of(result.game).first_earns:
        return _sooner(name, first, last, margin_ms)
    won = tr("{name} won by {ms} ms.", name=name, ms=margin_ms) if margin_ms else tr("A dead heat.")
    return f"{won} {_arrivals(first, last, margin_ms) if call.is_race else _errors(first, last)}".rstrip()


def call_time(call: Call) -> str:
    """When in the match a close call was, with its stage in a game that has stages."""
    at = figures.seconds(call.moment_ms, 1)
    return tr("stage {stage}, at {time}", stage=call.stage, time=at) if call.stage else tr("at {time}", time=at)


def tap_words(move: Input) -> str:
    """How far off the mark a timed tap was, and whether it missed."""
    error = figures.off_the_mark(move.timing_ms or 0)
    return tr("{error}, a miss", error=error) if move.missed else error


def call_flags(story: Story, apart: float) -> list[tuple[float, list[int]]]:
    """A chart's flags for close calls: each one's share of the match's length, and the calls' numbers from 1.

    Calls that are nearer than the share `apart` have one flag, or their numbers would overlap.
    """
    flags: list[tuple[float, list[int]]] = []
    for call_number, call in sorted(enumerate(story.calls, 1), key=lambda each: each[1].moment_ms):
        share = min(call.moment_ms / max(story.length_ms, 1), 1)
        if flags and share - flags[-1][0] < apart * (len(flags[-1][1]) + 1) / 2:
            flags[-1][1].append(call_number)
        else:
            flags.append((share, [call_number]))
    return flags


def _sooner(name: str, first: Input, last: Input, margin_ms: int) -> str:
    if not margin_ms:
        return tr("Both hit it together.")
    if not (first.points and last.points):
        return tr("{name} hit it {ms} ms sooner.", name=name, ms=margin_ms)
    scored = tr_later("{name} hit it {ms} ms sooner, and scored {points} to {other_points}.")
    return tr(scored, name=name, ms=margin_ms, points=first.points, other_points=last.points)


def _errors(first: Input, last: Input) -> str:
    if first.timing_ms is None or last.timing_ms is None:
        return ""
    return tr("The taps were {first}, against {second}.", first=tap_words(first), second=tap_words(last))


def _arrivals(first: Input, last: Input, margin_ms: int) -> str:
    gap_ms = first.arrival_ms - last.arrival_ms
    if not gap_ms:
        return tr("Both clicks arrived together.")
    if not margin_ms:
        return tr("The clicks arrived {ms} ms apart.", ms=abs(gap_ms))
    if gap_ms > 0:
        return tr("The click arrived {ms} ms after the other.", ms=gap_ms)
    return tr("The click arrived {ms} ms before the other.", ms=-gap_ms)
