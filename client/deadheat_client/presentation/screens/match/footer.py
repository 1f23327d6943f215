"""The line under a game: its small buttons, what most needs saying, who watches, and the round trip."""

from collections.abc import Sequence

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.match.frame import Conditions, Frame
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.widgets import Line, Symbol, Text
from deadheat_protocol.language import number, tr, tr_later
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import seat_names
from deadheat_protocol.text.results import isolated

_GOOD_TRIP_MS, _POOR_TRIP_MS = 120, 400
_VOID_WARNINGS = {
    "late": tr_later("A move came too late to count"),
    "early": tr_later("A move did not count: your clock ran ahead"),
    "rate": tr_later("A move did not count: too many at once"),
}


def footer_line(buttons: Sequence[Action | None], frame: Frame, caption: str) -> Line:
    connection = frame.connection or Conditions()
    news, spectators = _trouble(frame, connection) or Text(caption, colour=theme.MUTED), connection.spectators
    audience = Symbol(icons.EYE, theme.MUTED, tr("Watching")), Text(number(spectators), colour=theme.MUTED)
    return Line(
        buttons, news, audience if spectators else (None, None), _round_trip(frame, connection), wide=len(buttons)
    )


def _trouble(frame: Frame, connection: Conditions) -> Text | None:
    if connection.void:
        return Text(tr(_VOID_WARNINGS.get(connection.void, tr_later("A move did not count"))), "bold", theme.RED)
    for seat, (name, away_ms) in enumerate(zip(seat_names(frame.players), connection.away_ms, strict=False)):
        if away_ms is not None and seat not in frame.forfeited:
            words = tr("{name} is away and forfeits in {seconds} s", name=isolated(name), seconds=-(-away_ms // 1000))
            return Text(words, "bold", theme.ORANGE)
    return None


def _round_trip(frame: Frame, connection: Conditions) -> Text | None:
    """The player's own round trip. A spectator has none to show, and nor has a match that needs no server."""
    if frame.seat is None or connection.reconnecting or (rtt_ms := connection.rtt_of(frame.seat)) is None:
        return None
    colour = theme.GREEN if rtt_ms <= _GOOD_TRIP_MS else theme.GOLD if rtt_ms <= _POOR_TRIP_MS else theme.RED
    return Text(figures.milliseconds(rtt_ms), colour=colour)
