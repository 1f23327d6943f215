"""Widgets, the screen stack and the loop, fed events through SDL's queue with no display."""

import threading

import pygame
import pytest

from deadheat_client.presentation.screens.dialogs import Wait
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.ui.controls import Action, Field, Slider
from deadheat_client.presentation.ui.screens import Page
from deadheat_client.presentation.ui.widgets import Picture, Row
from deadheat_client.window.display import first_size
from deadheat_protocol.errors import DeadHeatError
from tests.rigs.processes import wait_until


class Form(Model):
    def __init__(self, desk):
        super().__init__(desk.app)
        self.desk, self.pressed, self.frames, self.level, self.items = desk, [], 0, 50, range(30)

    def layout(self, now_ms):
        def button(label, role="plain"):
            return Action(label, label, lambda: self.pressed.append(label), role)

        return Page(
            "Form",
            self.back,
            Row(button("left"), button("right", "primary"), Action("greyed", "greyed", None)),
            Row(button("corner"), button("below"), Action("fails", "fails", self.fail)),
            Slider("level", "level", self.level, range(0, 101, 10), lambda level: setattr(self, "level", level)),
            Field("field", "field", "Enter", self.pressed.append, start="suggested", longest=12),
            Picture("counter", lambda *_: self.on_frame(), (10, 10)),
            (button(f"item{item}") for item in self.items),
        )

    def on_frame(self):
        self.frames += 1

    def fail(self):
        raise DeadHeatError("that went wrong")

    @property
    def hands(self):
        return self.app.view_of(self).hands

    @property
    def typed(self):
        return self.hands.editor(self.app.controls["field"]).value

    def post(self, kind, **fields):
        self.desk.post(kind, **fields)

    def key(self, *keys, mod=0):
        for key in keys:
            self.post(pygame.KEYDOWN, key=key, scancode=1, mod=mod)
            self.post(pygame.KEYUP, key=key, scancode=1, mod=mod)

    def choose(self, key):
        while self.hands.focus != key:
            self.key(pygame.K_TAB)

    def click(self, key, release_on=None):
        for kind, target in ((pygame.MOUSEBUTTONDOWN, key), (pygame.MOUSEBUTTONUP, release_on or key)):
            self.post(kind, button=1, pos=self.desk.spot(target).center)


@pytest.fixture
def form(desk):
    form = desk.open(Form(desk))
    desk.settle()
    desk.app.step()
    return form


def test_arrows_move_from_the_primary_button_to_its_neighbours_and_pass_over_a_greyed_one(form):
    form.key(pygame.K_RETURN, pygame.K_LEFT, pygame.K_RETURN, pygame.K_RIGHT, pygame.K_DOWN, pygame.K_RETURN)
    assert form.pressed == ["right", "left", "below"]
    form.key(pygame.K_UP, pygame.K_RIGHT)
    assert form.hands.focus == "fails"


def test_space_presses_nothing_and_a_held_enter_presses_once(form):
    form.key(pygame.K_SPACE)
    for _ in range(3):
        form.post(pygame.KEYDOWN, key=pygame.K_RETURN, scancode=pygame.KSCAN_RETURN, mod=0)
    assert form.pressed == ["right"]


def test_a_click_counts_only_if_it_ends_where_it_began(form):
    form.click("left", release_on="right")
    form.click("below")
    assert form.pressed == ["below"]


def test_a_slider_steps_drags_and_stops_at_its_ends(form):
    form.choose("level")
    form.key(*[pygame.K_RIGHT] * 7)
    assert form.level == 100
    rect = form.desk.spot("level")
    form.post(pygame.MOUSEBUTTONDOWN, button=1, pos=(rect.x + rect.width * 0.38, rect.centery))
    assert form.level == 0


def test_typing_replaces_a_suggestion_and_backspace_takes_a_whole_emoji(form):
    form.choose("field")
    form.post(pygame.TEXTINPUT, text="a👨‍👩‍👧c")
    form.key(pygame.K_LEFT, pygame.K_BACKSPACE)
    form.post(pygame.TEXTINPUT, text="b" * 20)
    assert form.typed == "a" + "b" * 10 + "c"


def test_enter_belongs_to_an_input_method_while_it_composes(form):
    form.choose("field")
    form.post(pygame.TEXTEDITING, text="にほん")
    form.key(pygame.K_RETURN)
    assert (form.typed, form.pressed) == ("suggested", [])
    form.post(pygame.TEXTINPUT, text="日本")
    form.key(pygame.K_RETURN)
    assert (form.typed, form.pressed) == ("日本", ["日本"])


def test_a_long_page_scrolls_by_key_wheel_and_focus_and_follows_a_list_that_shrinks(form):
    form.key(pygame.K_PAGEDOWN)
    form.post(pygame.MOUSEWHEEL, y=-1)
    assert form.hands.scrolled == 470
    form.choose("item29")
    assert form.hands.focused.is_under(form.hands.focused.area.center)
    form.items = range(1)
    form.desk.look()
    assert form.hands.scrolled == 0


def test_an_untouched_screen_is_not_drawn_again(form):
    before = form.frames
    form.post(pygame.MOUSEMOTION, pos=(1, 399), buttons=(0, 0, 0))
    form.app.step()
    assert form.frames == before


def test_a_press_during_a_frame_is_stamped_before_that_frame_is_shown(form):
    stamps = []
    form.on_frame = lambda: pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_x, scancode=27, mod=0))
    form.press_key = lambda _, at_ms: stamps.append(at_ms)
    form.app.redraw()
    form.app.step()
    shown_ms = form.app.shown_ms
    form.app.step()
    assert stamps[0] < shown_ms


def test_an_error_from_a_control_becomes_a_toast(form):
    form.click("fails")
    assert [toast.message for toast in form.app.toasts] == ["That went wrong"]
    assert form.on_top


def test_a_cancelled_wait_never_reports_and_a_finished_one_does(form):
    app, release, heard = form.app, threading.Event(), []
    app.push(Wait(app, "Waiting", release.wait, heard.append, cancelled=lambda: heard.append("cancelled")))
    form.key(pygame.K_ESCAPE)
    release.set()
    app.push(Wait(app, "Waiting", lambda: "answer", heard.append))
    wait_until(lambda: app.step() or form.on_top)
    assert heard == ["cancelled", "answer"]


@pytest.mark.parametrize(
    ("desktop", "size"), [((1024, 768), (1024, 576)), ((1920, 1080), (1280, 720)), ((3840, 2160), (2560, 1440))]
)
def test_the_first_size_suits_the_desktop(desktop, size):
    assert first_size(desktop) == size
