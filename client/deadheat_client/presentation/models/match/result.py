"""The result of a match, as players and spectators see it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.chart import draw_chart
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.match.finding import find_recording
from deadheat_client.presentation.models.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.models.match.viewer import ViewerModel
from deadheat_client.presentation.models.model import Action, Model
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.wording import Name
from deadheat_protocol.messages import Ended
from deadheat_protocol.results import Placing, Result
from deadheat_protocol.story import Form

_STORE_POLL_MS = 3000


class ResultRow(NamedTuple):
    seat: int
    place: str
    won: bool
    name: Name
    you: bool
    cells: tuple[tuple[str, Colour | None], ...]
    """One for each heading. With no colour, it has the seat's."""


class ResultModel:
    """A part of a match's model. It fetches what the result came without: the replay, and ratings that were waiting."""

    headings = "Score", "Accuracy", "Timing", "Ping", "Rating"

    def __init__(self, model: Model, ended: Ended, seat: int | None, address: Address | None) -> None:
        self.result, self.address = ended.result, address
        self.seat = seat if seat is not None and seat < len(self.result.players) else None
        self._model, self._forms, match_id = model, ended.forms, self.result.match
        self.recording: Feed[Recording] = Feed(
            model, "the replay", partial(find_recording, model, match_id, address, ended.replay)
        )
        self._stored = address and Feed.of(
            model, "the ratings", address, partial(routes.match, match_id), _STORE_POLL_MS
        )

    @property
    def waits_for_store(self) -> bool:
        return self.result.rated and any(player.rating_after is None for player in self.result.players)

    @property
    def sound(self) -> str:
        winners = _winners(self.result)
        return "lose" if self.seat not in (None, *winners) else "win" if len(winners) == 1 else "draw"

    @property
    def headline(self) -> tuple[str, Colour]:
        return headline_of(self.result, self.seat)

    @property
    def subtitle(self) -> str:
        result, recording = self.result, self.recording.value
        parts = [wording.title(result.game), "rated" if result.rated else "unrated"]
        parts += ["ended by forfeit"] * (result.end == "forfeit")
        parts += ["ratings follow when the store has the result"] * self.waits_for_store
        if self.seat is not None and (voided := result.players[self.seat].voided):
            parts.append(f"{voided} of your moves did not count")
        if recording and (calls := recording.run.story.calls):
            parts.append(f"closest call: {calls[0].margin_ms} ms")
        return " · ".join(parts)

    @property
    def rows(self) -> list[ResultRow]:
        """The winner first."""
        players, names = self.result.players, wording.listed(self.result.players)
        order = sorted(range(len(players)), key=lambda seat: (players[seat].place or 0, -players[seat].score))
        return [self._row(seat, players[seat], names[seat]) for seat in order]

    @property
    def photo_finish(self) -> Action:
        return Action("Photo finish", self._opens(PhotoFinishModel))

    @property
    def replay(self) -> Action:
        return Action("Replay", self._opens(ViewerModel))

    def update(self, now_ms: float) -> None:
        self.recording.update(now_ms)
        if self.waits_for_store and self._stored:
            self._stored.update(now_ms)
            if (stored := self._stored.value) and len(stored.players) == len(self.result.players):
                self.result = stored

    def paint_chart(self, stage: Stage, box: Rect) -> None:
        stage.painter.markers = self.result.markers
        if self.recording.value:
            draw_chart(stage, box, self.recording.value.run.story, 0)

    def _opens(self, model: type[Model]) -> Callable[[], None] | None:
        return self._model.opener(model, self.recording.value) if self.recording.value else None

    def _row(self, seat: int, player: Placing, name: Name) -> ResultRow:
        form = self._forms[seat] if seat < len(self._forms) else Form(0, 0, None, None)
        cells = (
            (f"{player.score:,}", None),
            (wording.accuracy(form), theme.TEXT),
            (wording.timing(form), theme.TEXT),
            (f"{player.rtt_ms} ms", theme.MUTED),
            rating_of(player, self.result.rated),
        )
        place = wording.ordinal(player.place) if player.place else wording.NOTHING
        return ResultRow(seat, place, player.place == 1, name, seat == self.seat, cells)


def headline_of(result: Result, seat: int | None) -> tuple[str, Colour]:
    winners = _winners(result)
    if not winners:
        return "MATCH ABORTED", theme.ORANGE
    if len(winners) > 1 and seat in (None, *winners):
        return "DEAD HEAT", theme.GOLD
    if seat is None:
        winner = winners[0]
        marker = result.markers[winner] if winner < len(result.markers) else winner
        return f"{wording.names(result.players)[winner]} WINS", theme.SEAT_COLOURS[marker]
    if seat in winners:
        return "YOU WIN", theme.GREEN
    if (place := result.players[seat].place) and len(result.players) > 2:
        return f"{wording.ordinal(place).upper()} PLACE", theme.CYAN
    return "YOU LOSE", theme.MAGENTA


def rating_of(player: Placing, rated: bool) -> tuple[str, Colour]:
    before, after = player.rating_before, player.rating_after
    if before is None or after is None:
        return ("waiting…", theme.ORANGE) if rated else ("unrated", theme.MUTED)
    change = round(after, 0) - round(before, 0)
    return f"{after:.0f} ({change:+.0f})", theme.GREEN if change > 0 else theme.RED if change < 0 else theme.TEXT


def _winners(result: Result) -> Sequence[int]:
    return [seat for seat, player in enumerate(result.players) if player.place == 1]
