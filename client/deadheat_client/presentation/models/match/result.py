"""The result of a match, as players and spectators see it."""

from collections.abc import Callable, Sequence
from functools import partial
from math import isfinite
from typing import NamedTuple

from msgspec.structs import replace

from deadheat_client import links, routes
from deadheat_client.address import Address
from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.chart import draw_chart
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.match.finding import find_recording
from deadheat_client.presentation.models.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.models.match.review import Review, review_and_keep
from deadheat_client.presentation.models.match.share import invitation, share_action
from deadheat_client.presentation.models.match.viewer import ViewerModel
from deadheat_client.presentation.models.model import Action, Model
from deadheat_client.presentation.models.sharing import SharedLink
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import Name
from deadheat_client.progress.figures import Tally, tally_against
from deadheat_client.progress.played import Mode, rival_key
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.match.results import Placing, Result
from deadheat_protocol.match.story import Form
from deadheat_protocol.text.wording import has_left, rating_change, rating_status, waits_for_store
from deadheat_protocol.wire.messages import Ended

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

    def __init__(self, model: Model, ended: Ended, seat: int | None, address: Address | None) -> None:
        self.result, self.address = ended.result, address
        self.seat = seat if seat is not None and seat < len(self.result.players) else None
        self.forms, self._model, match_id = ended.forms, model, self.result.match
        self.review: Review | None = None
        """What a player's own play teaches, once the replay has been read."""
        self.record: Tally | None = None
        """After a duel, the player's record against that opponent in this game, as far as their history goes."""
        self._unreviewed = self.result.game in VIEWS
        self._timing_kind = traits_of(self.result.game).timing(len(self.result.players))
        self.headings = "Score", "Accuracy", wording.TIMING_LABELS[self._timing_kind], "Ping", "Rating"
        self.link = SharedLink(model, address, partial(links.match, match_id=match_id)) if address else None
        self._shared_link = self.link or invitation(model, self.result.game)
        self.recording: Feed[Recording] = Feed(
            model, "the replay", partial(find_recording, model, match_id, address, ended.replay)
        )
        self._stored = address and Feed.of(
            model, "the ratings", address, partial(routes.match, match_id), _STORE_POLL_MS
        )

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
        parts = [wording.title(result.game), rating_status(result)]
        parts += ["ended by forfeit"] * (result.end == "forfeit")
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
        return Action("Replay", self._opens(ViewerModel, self.address))

    @property
    def share(self) -> Action | None:
        """Only for those who played."""
        if self.seat is None or not (place := self.result.players[self.seat].place):
            return None
        players, seat = self.result.players, self.seat
        standing = f"{wording.rank_among(place, len(players))}, with {wording.counted(players[seat].score, 'point')}"
        if len(players) == 2:
            other = players[1 - seat]
            verb = "Tied with" if place == other.place else "Beat" if place == 1 else "Lost to"
            standing = f"{verb} {wording.listed(players)[1 - seat]}, {players[seat].score:,} to {other.score:,}"
        return share_action(self._model, wording.title(self.result.game), standing, self.review, self._shared_link)

    def update(self, now_ms: float) -> None:
        self.recording.update(now_ms)
        if self._shared_link:
            self._shared_link.update(now_ms)
        recording = self.recording.value
        if self.seat is not None and self._unreviewed and (recording or self.recording.failure):
            self._unreviewed = False
            self._model.work(partial(self._work_out, self.seat, recording), self._reviewed, self._model.app.warn)
        if waits_for_store(self.result) and self._stored:
            self._stored.update(now_ms)
            if (stored := self._stored.value) and len(stored.players) == len(self.result.players):
                self.result = stored

    def discount(self) -> None:
        """The lobby gave up on the match's node before the store had the result, so the match will never be rated."""
        self.result = replace(self.result, rated=False)

    def paint_chart(self, stage: Stage, box: Rect) -> None:
        stage.painter.markers = self.result.markers
        if self.recording.value:
            draw_chart(stage, box, self.recording.value.run.story, 0)

    def _work_out(self, seat: int, recording: Recording | None) -> tuple[Review | None, Tally | None]:
        """A match whose replay cannot be had still goes into the history."""
        result, history, duel = self.result, self._model.platform.history, len(self.result.players) == 2
        verdicts = recording.verdicts() if recording else ()
        mode: Mode = "daily" if len(result.players) == 1 else "versus"
        review = review_and_keep(history, result, seat, self._form(seat), mode, verdicts)
        record = tally_against(history.everything(), result.game, rival_key(result.players[1 - seat])) if duel else None
        return review if recording else None, record

    def _reviewed(self, outcome: tuple[Review | None, Tally | None]) -> None:
        self.review, self.record = outcome

    def _form(self, seat: int) -> Form:
        return self.forms[seat] if seat < len(self.forms) else Form(0, 0, None, None)

    def _opens(self, model: type[Model], *arguments: object) -> Callable[[], None] | None:
        return self._model.opener(model, self.recording.value, *arguments) if self.recording.value else None

    def _row(self, seat: int, player: Placing, name: Name) -> ResultRow:
        form = self._form(seat)
        cells = (
            (f"{player.score:,}", None),
            (wording.accuracy(form), theme.TEXT),
            (wording.timing(form.mean_ms, self._timing_kind), theme.TEXT),
            (f"{player.rtt_ms} ms", theme.MUTED),
            rating_of(player, self.result.rated),
        )
        place = wording.ordinal(player.place) if player.place else wording.NOTHING
        if has_left(self.result, seat):
            place = "left"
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
    # A server's ratings are floats, and one that is not finite cannot be rounded.
    finite = all(isfinite(rating or 0) for rating in (player.rating_before, player.rating_after))
    if not finite or (change := rating_change(player)) is None:
        return ("waiting…", theme.ORANGE) if rated else ("unrated", theme.MUTED)
    colour = theme.GREEN if change > 0 else theme.RED if change < 0 else theme.TEXT
    return f"{player.rating_after:.0f} ({change:+})", colour


def _winners(result: Result) -> Sequence[int]:
    return [seat for seat, player in enumerate(result.players) if player.place == 1]
