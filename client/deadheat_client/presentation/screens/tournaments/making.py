"""Making a tournament. Every choice has a default, so Create alone is enough."""

from collections.abc import Callable

from msgspec.structs import replace

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.tournaments.participation import Participation
from deadheat_client.presentation.screens.tournaments.timing import Timing
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Choice, Field, Slider, Toggle
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Stack, Text, muted, section
from deadheat_protocol import CATALOG
from deadheat_protocol.features.tournament_shape import estimate_ms
from deadheat_protocol.features.tournaments import (
    MAX_FIRST_TO,
    MAX_GAMES,
    MAX_ROUNDS,
    MAX_TITLE,
    Format,
    Plan,
    clean_title,
)
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import game_title
from deadheat_protocol.text.tournament_words import format_name

_ANSWER_MS = 3000
"""How long the server's answer is waited for. A second press meanwhile would make a second tournament."""

_ABOUT = {
    "heats": tr_later(
        "Everyone plays every round, in heats of up to 8. Places earn points, and the top half play a final. "
        "Late-comers can join."
    ),
    "knockout": tr_later(
        "Head to head, seeded by rating. Losers watch the rest, and there is a match for third place."
    ),
}


class MakingModel(Model):
    def __init__(self, app: App, visit: Visit, on_made: Callable[[Participation], object]) -> None:
        super().__init__(app)
        self.plan = Plan("heats", visit.now.games[:MAX_GAMES])
        self._all_games, self._on_made = self.plan.games, on_made
        self._enters = True
        self._timing = Timing(visit)
        self._part: Participation | None = Participation(visit)
        self._asked_ms: float | None = None
        self._entered_ms: float | None = None

    def layout(self, now_ms: float) -> Screen:
        plan, change = self.plan, self._change
        length = Slider(
            "rounds", tr("Rounds"), plan.rounds, range(1, MAX_ROUNDS + 1), lambda rounds: change(rounds=rounds)
        )
        if plan.format == "knockout":
            length = Slider(
                "first_to",
                tr("First to"),
                plan.first_to,
                range(1, MAX_FIRST_TO + 1),
                lambda wins: change(first_to=wins),
            )
        formats = {kind: format_name(kind) for kind in _ABOUT}
        shape = section(
            tr("Format"),
            Choice("format", tr("Format"), formats, plan.format, self.set_format, theme.GOLD),
            muted(tr(_ABOUT[plan.format])),
            length,
            Text(self.estimate, "bold", theme.CYAN),
        )
        games = section(
            tr("Games, played in turn"),
            (
                Toggle("want", game_title(game), game in plan.games, self._game_setter(game), subject=game)
                for game in self._all_games
            ),
        )
        options = (
            Toggle("enters", tr("I play too"), self._enters, self._set_enters, colour=theme.CYAN),
            Toggle("listed", tr("Listed on this server"), plan.listed, lambda on: change(listed=on), colour=theme.CYAN),
        )
        create = Field("title", tr("Title (optional)"), tr("Create"), self.create, "primary", longest=MAX_TITLE)
        return Page(
            tr("New tournament"),
            self.back,
            Columns(Stack(shape, options), Stack(games, self._timing.layout())),
            status=create,
            colour=theme.GOLD,
        )

    @property
    def estimate(self) -> str:
        few, many = (figures.minutes(estimate_ms(self.plan, entrants, CATALOG)) for entrants in (8, 16))
        if self.plan.format == "heats":
            return tr("About {time}", time=few)
        return tr("About {few} for 8, {many} for 16", few=few, many=many)

    def set_format(self, chosen: Format) -> None:
        self._change(format=chosen)

    def create(self, typed_title: str) -> None:
        now_ms = self.platform.now_ms()
        awaited = self._asked_ms is not None and now_ms - self._asked_ms < _ANSWER_MS
        if self._part and not (self._part.tournament or awaited):
            self._part.create(self._timing.applied(replace(self.plan, title=clean_title(typed_title))))
            self._asked_ms = now_ms

    def update(self, now_ms: float) -> None:
        if self._part is None or self._asked_ms is None:
            return
        part = self._part
        part.update()
        if part.tournament is None:
            return
        if self._enters and self._entered_ms is None:
            part.enter()
            self._entered_ms = now_ms
        # Wait for the entry, or the tournament's screen would show its maker an Enter button that then vanishes.
        if self._entered_ms is None or part.standing or now_ms - self._entered_ms >= _ANSWER_MS:
            self._part = None
            self._on_made(part)

    def closed(self) -> None:
        if self._part:
            self._part.close()

    def _change(self, **choices: object) -> None:
        self.plan = replace(self.plan, **choices)

    def _set_enters(self, enters: bool) -> None:
        self._enters = enters

    def _game_setter(self, game: str) -> Callable[[bool], None]:
        def set_chosen(chosen: bool) -> None:
            wanted = {*self.plan.games, game} if chosen else {*self.plan.games} - {game}
            if wanted:
                self._change(games=tuple(each for each in self._all_games if each in wanted))
            else:
                self.app.toast(tr("A tournament needs one game at least."))

        return set_chosen
