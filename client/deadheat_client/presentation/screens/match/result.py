"""The result of a match, as players and spectators see it."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

from msgspec.structs import replace

from deadheat_client import links, routes
from deadheat_client.address import Address
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.chart import draw_chart
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.match.finding import find_recording
from deadheat_client.presentation.screens.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.screens.match.review import Review, review_and_keep
from deadheat_client.presentation.screens.match.share import invitation, share_action
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.profiles import result_profile_opener
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.controls import Action, TableRow
from deadheat_client.presentation.ui.widgets import Child, Columns, Line, NameTag, Picture, Table, Text, seat_mark
from deadheat_client.presentation.views import VIEWS
from deadheat_client.progress.figures import Tally, tally_against
from deadheat_client.progress.played import Mode, rival_key
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.language import tr, tr_later, trn
from deadheat_protocol.match.results import Result
from deadheat_protocol.match.story import Form
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import (
    PlaceLine,
    ending,
    game_title,
    input_name,
    marker_of,
    outcome,
    place_lines,
    rating_change,
    rating_status,
    waits_for_store,
)
from deadheat_protocol.wire.messages import Ended

_STORE_POLL_MS = 3000


class ResultModel:
    """The result's part of a match screen.

    It fetches what the result came without: the replay, and ratings that were waiting.
    """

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
        self.link = SharedLink(model, address, partial(links.match, match_id=match_id)) if address else None
        self._shared_link = self.link or invitation(model, self.result.game)
        self.recording: Feed[Recording] = Feed(model, partial(find_recording, model, match_id, address, ended.replay))
        self._stored = address and Feed.of(model, address, partial(routes.match, match_id), _STORE_POLL_MS)

    @property
    def sound(self) -> str:
        winners = _winners(self.result)
        return "lose" if self.seat not in (None, *winners) else "win" if len(winners) == 1 else "draw"

    @property
    def headline(self) -> tuple[str, Colour]:
        return headline_of(self.result, self.seat)

    @property
    def subtitle(self) -> str:
        result, voided = self.result, 0 if self.seat is None else self.result.players[self.seat].voided
        void = (
            trn("{count} of your moves did not count", "{count} of your moves did not count", voided) if voided else ""
        )
        return figures.joined(
            game_title(result.game), rating_status(result) if self.address else "", ending(result), void
        )

    def table(self) -> Table:
        """The players' places and figures. Only a match on a server has pings, and only a rated one has ratings."""
        lines = place_lines(self.result)
        has_ping, has_rating = self.address is not None, any(line.rating for line in lines)
        heads = [
            "",
            tr("Player"),
            tr("Score"),
            tr("Accuracy"),
            figures.timing_label(self._timing_kind),
            tr("Ping"),
            tr("Rating"),
        ]
        shown = [True] * 5 + [has_ping, has_rating]
        rows = (
            TableRow(
                "player",
                str(line.seat),
                result_profile_opener(self._model, self.address, self.result, line.seat),
                compress(self._cells(line), shown),
                colour=theme.SEAT_COLOURS[line.marker] if line.seat == self.seat else None,
            )
            for line in lines
        )
        return Table(tr("Result"), [*compress(heads, shown)], rows)

    def charts(self) -> Child:
        if self.recording.value is None:
            return self.recording.instead()
        scores = Picture(tr("Score over time"), self.paint_chart, (380, 170))
        review = self.review
        if review is None:
            return scores
        return (
            Columns(scores, review.picture()),
            Text(review.lesson, colour=theme.GOLD),
            review.calibration(self._model),
        )

    @property
    def photo_finish(self) -> Action | None:
        if not (recording := self.recording.value) or not recording.run.story.calls:
            return None
        label = tr("Photo finish: {ms} ms", ms=recording.run.story.calls[0].margin_ms)
        opens = self._model.opener(PhotoFinishModel, recording)
        return Action("photo_finish", label, opens, icon=icons.TARGET, colour=theme.GOLD)

    @property
    def replay(self) -> Action:
        opens = self._model.opener(ViewerModel, self.recording.value, self.address) if self.recording.value else None
        return Action("replay", tr("Replay"), opens, icon=icons.PLAY)

    @property
    def share(self) -> Action | None:
        """Copies the player's result with its link. For someone who only watched, it copies the link."""
        if self.seat is None or not (place := self.result.players[self.seat].place):
            return self.link.copy if self.link else None
        players, seat = self.result.players, self.seat
        standing = figures.joined(figures.rank_among(place, len(players)), figures.points(players[seat].score))
        if len(players) == 2:
            other = players[1 - seat]
            words = (
                tr_later("Beat {name}, {score} to {other_score}")
                if place == 1
                else tr_later("Lost to {name}, {score} to {other_score}")
            )
            if place == other.place:
                words = tr_later("Tied with {name}, {score} to {other_score}")
            standing = tr(words, name=listed(players)[1 - seat], score=players[seat].score, other_score=other.score)
        return share_action(self._model, game_title(self.result.game), standing, self.review, self._shared_link)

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
        """Review the player's game, and add it to their history even if its replay cannot be had."""
        result, history, duel = self.result, self._model.platform.history, len(self.result.players) == 2
        verdicts = recording.verdicts() if recording else ()
        mode: Mode = "daily" if len(result.players) == 1 else "versus"
        review = review_and_keep(history, result, seat, self._form(seat), mode, verdicts)
        record = tally_against(history.everything(), result.game, rival_key(result.players[1 - seat])) if duel else None
        return review if recording else None, record

    def _reviewed(self, worked_out: tuple[Review | None, Tally | None]) -> None:
        self.review, self.record = worked_out

    def _form(self, seat: int) -> Form:
        return self.forms[seat] if seat < len(self.forms) else Form(0, 0, None, None)

    def _cells(self, line: PlaceLine) -> list[Child]:
        form, change = self._form(line.seat), rating_change(line.player) or 0
        return [
            Text(line.place, "bold", theme.GOLD if line.player.place == 1 else theme.MUTED),
            Line(
                seat_mark(line.marker),
                NameTag(line.name._replace(tag=figures.joined(line.name.tag, input_name(line.player)))),
                wide=1,
            ),
            Text(line.score, "bold", theme.SEAT_COLOURS[line.marker]),
            figures.accuracy(form),
            figures.timing(form.mean_ms, self._timing_kind),
            Text(
                figures.NOTHING if line.player.ghost else figures.milliseconds(line.player.rtt_ms), colour=theme.MUTED
            ),
            Text(line.rating, colour=theme.GREEN if change > 0 else theme.RED if change < 0 else theme.TEXT),
        ]


def headline_of(result: Result, seat: int | None) -> tuple[str, Colour]:
    winners = _winners(result)
    if not winners:
        return tr("Match aborted"), theme.ORANGE
    if len(winners) > 1 and seat in (None, *winners):
        return tr("Dead heat"), theme.GOLD
    if seat is None:
        return outcome(result), theme.SEAT_COLOURS[marker_of(result.markers, winners[0])]
    if seat in winners:
        return tr("You win"), theme.GREEN
    if (place := result.players[seat].place) and len(result.players) > 2:
        return tr("{place} place", place=figures.ordinal(place)), theme.CYAN
    return tr("You lose"), theme.MAGENTA


def _winners(result: Result) -> Sequence[int]:
    return [seat for seat, player in enumerate(result.players) if player.place == 1]
