"""A distracted player who presses anything, on a simulated server where anything may happen meanwhile.

For a long walk: `python -m tests.rigs.walker STEPS`.
"""

import sys
from collections import Counter
from random import Random

from deadheat_client.presentation.screens.challenge import ChallengeModel
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.menu import MenuModel
from deadheat_client.presentation.screens.offer import OfferModel
from deadheat_client.presentation.ui.controls import Choice, Control, Field, Slider
from deadheat_protocol.features.social import SendChallenge
from deadheat_protocol.languages import LANGUAGES
from deadheat_protocol.wire import messages
from tests.rigs.models import Player, answer_from
from tests.rigs.tournaments import Hall

LONGEST_REACTION_MS = 350
"""From the last look at the screen to the press."""
MOST_PRESSES_TO_LEAVE = 60
TYPED = "", "Zoë", "  krmx ", "<b>x</b>", "W" * 60
WALKERS_NAMES = (
    *TYPED[1:],
    *(each.name for each in LANGUAGES.values()),
    "W" * 20,
    "W" * 40,
    "krmx",
    "Ada",
    "Rival",
    "Den",
    "server.test",
    "key",
    "Bot",
    "Easy",
    "Medium",
    "Hard",
)
"""What the screens show of a walk that is nobody's to translate. Bots' names are names like any other."""
NOT_PRESSED = "quit", "home", "host", "join", "replays", "full_screen"
"""These leave the program, or need a real computer."""


class StrayAnswerError(AssertionError):
    """An offer or a challenge was answered by a press that was meant for another screen."""


def walking_town(seed):
    return Hall(seed, match_seconds=2, lan=True, name="Den")


class Walker:
    """`run(ms)` passes the town's time, and keeps the navigator up to date. `inspect()` is called at each step."""

    def __init__(self, app, town, platform, seed, run=None, inspect=lambda: None):
        self.app, self.town, self.platform, self.random = app, town, platform, Random(seed)
        self.run, self.inspect = run or town.run, inspect
        self.seen, self._tried = Counter(), Counter()
        self._rival = town.visitor("Rival")
        answer_from(town, platform)
        app.push(MenuModel(app))

    def walk(self, steps):
        deeds = {
            self._press: 50,
            self._press_twice: 12,
            self._go_back: 5,
            self._wait: 12,
            self._rival_queues: 6,
            self._rival_challenges: 4,
            self._rival_joins: 4,
            self._lose_link: 1,
            self._restart: 0.3,
            self._find_the_way_out: 1.5,
        }
        for _ in range(steps):
            self.random.choices([*deeds], [*deeds.values()])[0]()
            self.run(self.random.choice((100, 100, 500, 900)))
            keys = [control.key for control in self._controls()]
            assert len(keys) == len(set(keys)), f"controls share a key: {keys}"
            self.seen[type(self.app.top).__name__] += 1
            self.inspect()
        return self.seen

    def _controls(self):
        self.app.lay_out(self.platform.now_ms())
        found = (each for each in self.app.screens[self.app.top].walk() if isinstance(each, Control))
        return [each for each in found if each.enabled and each.id not in NOT_PRESSED]

    def _press(self, times=1):
        """Aim at a control, and press whatever is in its place a moment later. Controls seldom tried come first."""
        if not (controls := self._controls()):
            return
        meant_for, name = self.app.top, type(self.app.top).__name__
        weights = [(4 if each.role == "primary" else 1) / (1 + self._tried[name, each.id]) ** 0.7 for each in controls]
        [place] = self.random.choices(range(len(controls)), weights)
        self._tried[name, controls[place].id] += 1
        for _ in range(times):
            self.run(self.random.randrange(0, LONGEST_REACTION_MS // times, 50))
            if now := self._controls():
                top, control = self.app.top, now[place % len(now)]
                worked = self.app.press(control.key, self.platform.now_ms(), self._value_for(control))
                self._judge(meant_for, top, worked)

    def _press_twice(self):
        self._press(2)

    def _go_back(self):
        meant_for = self.app.top
        self.run(self.random.randrange(0, LONGEST_REACTION_MS, 50))
        if not isinstance(top := self.app.top, MenuModel):
            self.app.back(self.platform.now_ms())
            self._judge(meant_for, top, top not in self.app.models)

    def _judge(self, meant_for, pressed, worked):
        if worked and pressed is not meant_for and isinstance(pressed, OfferModel | ChallengeModel):
            raise StrayAnswerError(f"{type(pressed).__name__} took a press for {type(meant_for).__name__}")

    def _value_for(self, control):
        if isinstance(control, Choice):
            return str(self.random.randrange(len(control.options)))
        if isinstance(control, Slider):
            return str(self.random.choice(control.span))
        return self.random.choice(TYPED) if isinstance(control, Field) else ""

    def _wait(self):
        self.run(self.random.choice((1000, 3000, 6000)))

    def _soon(self, deed):
        """Something happens while the player is doing something else."""
        self.town.world.after(self.random.randrange(1200), deed)

    def _ask(self, *requests):
        rival = self._rival
        for delay_ms, request in zip(range(0, 9000, 1500), requests, strict=False):
            self.town.world.after(delay_ms, lambda request=request: rival.ask(request))

    def _rival_queues(self):
        queue = messages.Queue(tuple(self.town.catalog))
        self._soon(lambda: self._ask(queue, messages.Accept(), messages.Accept()))

    def _rival_challenges(self):
        self._soon(lambda: self._ask(SendChallenge(self.platform.profile.player_id, "pendulum")))

    def _rival_joins(self):
        """The player's room or tournament, if they have one."""
        kind, _, code = self.app.path[1:].partition("/")
        if kind == "rooms":
            self._ask(messages.JoinRoom(code), messages.Ready(True), messages.Ready(True), messages.LeaveRoom())
        elif kind == "tournaments":
            self._rival.tell(lambda: self._rival.part.enter(code))

    def _lose_link(self):
        if person := self.platform.person:
            length_ms = self.random.choice((300, 4000, 20_000))
            self._soon(lambda: person.lose_link(length_ms))

    def _restart(self):
        self._soon(self.town.host.restart)

    def _find_the_way_out(self):
        """Going back, and agreeing to each question, always leads to the menu."""
        for _ in range(MOST_PRESSES_TO_LEAVE):
            self.run(900)
            if isinstance(top := self.app.top, MenuModel):
                return
            self._controls()
            if isinstance(top, Confirm):
                self.app.press(top.yes.key, self.platform.now_ms())
            elif "leave" in self.app.controls:
                self.app.press("leave", self.platform.now_ms())
            else:
                self.app.back(self.platform.now_ms())
        raise AssertionError(f"no way out of {[type(model).__name__ for model in self.app.models]}")


def walk(seed, steps, inspect=lambda player: None):
    town = walking_town(seed)
    player = Player(town, "Ada")
    return Walker(player, town, player.platform, seed, inspect=lambda: inspect(player)).walk(steps)


if __name__ == "__main__":
    STEPS_A_WALK = 1000
    screens = Counter()
    for each_seed in range(int(sys.argv[1]) // STEPS_A_WALK):
        print(f"seed {each_seed}", end="\r", flush=True)
        screens += walk(each_seed, STEPS_A_WALK)
    print(f"{screens.total():,} steps on {len(screens)} screens: {dict(screens.most_common())}")
