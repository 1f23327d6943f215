"""Making a tournament. Every choice has a default, so Create alone is enough."""

from collections.abc import Callable
from typing import ClassVar

from msgspec.structs import replace

from deadheat_client.presentation import wording
from deadheat_client.presentation.models.model import App, Model
from deadheat_client.presentation.models.tournaments.outlook import minutes
from deadheat_client.presentation.models.tournaments.participation import Participation
from deadheat_client.presentation.models.visit import Visit
from deadheat_protocol import CATALOG
from deadheat_protocol.features.tournament_shape import estimate_ms
from deadheat_protocol.features.tournaments import MAX_FIRST_TO, MAX_GAMES, MAX_ROUNDS, Format, Plan, clean_title

_ANSWER_MS = 3000
"""How long the server's answer is waited for. A second press meanwhile would make a second tournament."""

_ABOUT = {
    "heats": "Everyone plays every round, in heats of up to 8. Places earn points, and the top half play a final. "
    "Late-comers can join.",
    "knockout": "Head to head, seeded by rating. Losers watch the rest, and there is a match for third place.",
}


class MakingModel(Model):
    title, hint, create_label = "New tournament", "Title (optional)", "Create"
    games_heading = "Games, played in turn"
    formats: ClassVar[dict[Format, str]] = {"heats": "Heats", "knockout": "Knockout"}

    def __init__(self, app: App, visit: Visit, on_made: Callable[[Participation], object]) -> None:
        super().__init__(app)
        self.plan = Plan("heats", visit.now.games[:MAX_GAMES])
        self._all_games, self._on_made = self.plan.games, on_made
        self._enters = True
        self._part: Participation | None = Participation(visit)
        self._asked_ms: float | None = None
        self._entered_ms: float | None = None

    @property
    def about(self) -> str:
        return _ABOUT[self.plan.format]

    @property
    def games(self) -> list[tuple[str, bool, Callable[[bool], None]]]:
        return [(wording.title(game), game in self.plan.games, self._game_setter(game)) for game in self._all_games]

    @property
    def length(self) -> tuple[str, int, range, Callable[[int], None]]:
        if self.plan.format == "heats":
            return "Rounds", self.plan.rounds, range(1, MAX_ROUNDS + 1), lambda rounds: self._change(rounds=rounds)
        return "First to", self.plan.first_to, range(1, MAX_FIRST_TO + 1), lambda wins: self._change(first_to=wins)

    @property
    def switches(self) -> list[tuple[str, bool, Callable[[bool], None]]]:
        return [
            ("I play too", self._enters, self._set_enters),
            ("Listed on this server", self.plan.listed, lambda listed: self._change(listed=listed)),
        ]

    @property
    def estimate(self) -> str:
        few, many = (minutes(estimate_ms(self.plan, entrants, CATALOG)) for entrants in (8, 16))
        return f"About {few}" if self.plan.format == "heats" else f"About {few} for 8, {many} for 16"

    def set_format(self, chosen: Format) -> None:
        self._change(format=chosen)

    def create(self, typed_title: str) -> None:
        now_ms = self.platform.now_ms()
        awaited = self._asked_ms is not None and now_ms - self._asked_ms < _ANSWER_MS
        if self._part and not (self._part.tournament or awaited):
            self._part.create(replace(self.plan, title=clean_title(typed_title)))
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
        # Shown sooner, it would offer its maker an Enter button that vanishes, moving the others under their finger.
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
                self.app.toast("A tournament needs one game at least.")

        return set_chosen
