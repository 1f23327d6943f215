"""The interface of a game's view: all that a front end knows about one game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Literal

from msgspec import Struct

from deadheat_client.presentation.geometry import Point, Rect
from deadheat_client.presentation.painter import Painter
from deadheat_protocol.language import tr, trn
from deadheat_protocol.palette import Colour
from deadheat_protocol.rules import Action, State, Step, Verdict

EFFECT_MS = 2000
"""No effect outlasts this, so a scene needs no older verdicts."""

_MOST_KEYS_LISTED = 4

Share = tuple[float, float]
"""A position in the play area, from (0, 0) at its top left to (1, 1) at its bottom right."""

Cue = Literal["perfect", "hit", "miss", "life", "level"]
"""The sounds that a verdict can make. `life` is a lost life, and `level` a new level or stage."""


class Key(Struct, frozen=True):
    """Something that a key does. The name is unique among all games, and a player's bindings refer to it."""

    name: str
    label: str
    scancode: int
    """Where the key lies: its USB HID usage, as in `presentation.keys`."""
    arguments: Mapping[str, int] = {}
    """The values of any names in braces in the label."""

    @property
    def does(self) -> str:
        return tr(self.label, **self.arguments)


class Press(Struct, frozen=True):
    """A click or a touch or, if it names one, a key."""

    key: str | None
    pointer: Share | None
    """Where the pointer was, inside the play area or not."""
    frame_age_ms: int
    """The press's stamp less the match time of the frame that was on screen. Negative if that was drawn ahead."""
    by_touch: bool = False


class Beat(Struct, frozen=True):
    """One beat of a 4/4 bar. `in_bar` runs from 0 to 3."""

    at_ms: int
    length_ms: int
    in_bar: int


class Guide(Struct, frozen=True):
    """How to play, in sentences, which are translated where they are shown.

    Of each list of rules, the first matters most.
    """

    tagline: str
    controls: str
    """`{keys}` in it stands for the player's own keys."""
    solo: tuple[str, ...]
    versus: tuple[str, ...]
    tips: tuple[str, ...]
    versus_rule: str = ""
    """The one thing to know before a first match, for its countdown. It is the first of `versus` if not given."""
    touch_controls: str = ""
    """What `controls` says on a touch screen, where no key is named."""

    def first_rule(self, seats: int) -> str:
        return self.solo[0] if seats == 1 else self.versus_rule or self.versus[0]


class Scene(Struct, Generic[State], frozen=True):
    """Everything that one picture depends on."""

    state: State
    verdicts: Sequence[Verdict]
    """The verdicts of the last `EFFECT_MS`, in order of time."""
    now_ms: int
    """Negative before play, in a countdown or while solo waits to be started."""
    seat: int | None
    """Whose eyes. None is a spectator, who sees everyone."""
    names: Sequence[str] = ()
    """The players by seat."""
    settled: Step[State] | None = None
    """The match `SETTLE_MS` earlier, from which opponents are drawn. Wanted if the view `shows_settled`."""
    pointers: Sequence[Share | None] = ()
    """The pointers to draw, by seat."""
    hover: Share | None = None
    """The player's own pointer."""
    key_labels: Mapping[str, str] = {}
    """What is printed on the key that the player has bound to each action, by `Key.name`."""
    reduced_flashing: bool = False
    breathe: Callable[[], None] = lambda: None
    """Call it between the larger steps of a drawing. It stamps the input that has come meanwhile."""
    remembered: Sequence[Verdict] = ()
    """The verdicts of the view's `remembered_kinds`, however old. Some are missing if the player was away."""
    by_touch: bool = False
    """Whether the player has a touch screen, on which no key is named."""


class View(ABC, Generic[State, Action]):
    """Draws a game and its own statistics, and turns presses into actions.

    A view judges nothing and keeps nothing between frames: every effect is a function of a verdict's age.
    Names, scores, the clock, the countdown and buttons belong to the screen around it.
    """

    accent: Colour
    guide: Guide
    keys: tuple[Key, ...]
    aims: bool = False
    """Whether aim decides. The cursor is then a crosshair, and the photo finish magnifies `aimed_at`."""
    foreseeable: bool = False
    """Whether presses are timed against something that can be seen coming. Only then does a personal offset apply."""
    shows_settled: bool = False
    remembered_kinds: frozenset[str] = frozenset()
    """The kinds of verdict that a player's picture shows for longer than `EFFECT_MS`."""

    @abstractmethod
    def paint(self, painter: Painter, rect: Rect, scene: Scene[State]) -> None:
        """Paint every pixel of `rect`, and none outside it. On a phone it may be upright."""

    @abstractmethod
    def pointing_area(self, rect: Rect, seats: int) -> Rect:
        """The part of `rect` in which a seated player points."""

    @abstractmethod
    def action(self, press: Press) -> Action | None:
        """What a press does, if anything."""

    @abstractmethod
    def cue(self, verdict: Verdict, seat: int | None) -> Cue | None:
        """What `seat`, or a spectator, hears of a verdict. Play it once for each verdict id."""

    @abstractmethod
    def ends_ms(self, state: State) -> int | None:
        """When the match will end, if that is fixed."""

    @abstractmethod
    def summary(self, state: State) -> Sequence[tuple[str, str]]:
        """Labels and values to show under a solo game's score, which is also its measure for a personal best."""

    def for_audience(self, step: Step[State]) -> Step[State]:
        """A moment of a live match without whatever a spectator could call out to help a player."""
        return step

    def may_lead(self, state: State) -> bool:
        """Whether the rules judge a press fairly when the picture is drawn ahead of the match clock."""
        return True

    def stages_cleared(self, state: State) -> int | None:
        """How many stages are cleared, in a solo game that scores once a stage. Its pace is then compared by stage, not
        by time.
        """
        return None

    def aimed_at(self, rect: Rect, scene: Scene[State]) -> Sequence[Point]:
        """Where in `rect` the latest contest was decided. Unless the view knows better, that is at the pointers."""
        area = self.pointing_area(rect, len(scene.names))
        return [(area.x + x * area.width, area.y + y * area.height) for x, y in filter(None, scene.pointers)]

    def controls(self, key_labels: Mapping[str, str], *, by_touch: bool = False) -> str:
        """The guide's sentence, with the player's own keys if they are few enough to list."""
        if by_touch:
            return tr(self.guide.touch_controls) if self.guide.touch_controls else self.controls({})
        labels = [key_labels[key.name] for key in self.keys if key.name in key_labels]
        sentence, listing = self.guide.controls, " / ".join(labels)
        if "{keys}" in sentence:
            return tr(sentence, keys=listing or tr("its key"))
        if not 0 < len(labels) <= _MOST_KEYS_LISTED:
            return tr(sentence)
        return f"{tr(sentence)} {trn('Key: {keys}.', 'Keys: {keys}.', len(labels), keys=listing)}"

    def share_at(self, rect: Rect, seats: int, position: Point) -> Share:
        """A position in pixels as the game sees it. A view that turns its picture turns this back."""
        return share_of(self.pointing_area(rect, seats), position)

    def beats(self, state: State, from_ms: int, to_ms: int) -> Sequence[Beat]:
        """The drum beats from `from_ms` up to but not including `to_ms`. Final for `SETTLE_MS` ahead of the state."""
        return ()


AnyView = View[Any, Any]


def share_of(area: Rect, position: tuple[float, float]) -> Share:
    """A position in pixels as a share of a play area."""
    return (position[0] - area.x) / area.width, (position[1] - area.y) / area.height
