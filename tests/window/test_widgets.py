"""Widgets, the screen stack and the loop, fed events through SDL's queue with no display."""

import threading
from contextlib import closing

import pygame
import pytest
from deadheat_client.window.screen import Screen
from deadheat_client.window.ui.pager import Pager

from deadheat_client.presentation.screens.dialogs import Wait
from deadheat_client.presentation.screens.model import Model
from deadheat_client.profile import Profile
from deadheat_client.window.app import App
from deadheat_client.window.audio import Sound
from deadheat_client.window.display import Display, first_size
from deadheat_client.window.ui.field import TextField
from deadheat_protocol.errors import DeadHeatError
from tests.rigs.processes import wait_until


class Blank(Model):
    pass


class Form(Screen[Blank]):
    def __init__(self, model):
        super().__init__(model)
        self.app = model.app
        self.pressed, self.frames, self.level = [], 0, 50
        self.field, self.pager = TextField("field", "suggested", limit=12), Pager(2)
        self.items = list("abcde")

    def draw(self, ui, now_ms):
        self.frames += 1
        for label, box in {"left": (0, 0, 200, 50), "right": (300, 0, 200, 50), "below": (300, 100, 200, 50)}.items():
            ui.button(box, label, lambda label=label: self.pressed.append(label), primary=label == "right")
        ui.button((600, 0, 200, 50), "greyed", None)
        ui.button((900, 100, 200, 50), "fails", self.fail)
        ui.slider(
            (0, 200, 600, 50), "level", self.level, range(0, 101, 10), lambda level: setattr(self, "level", level)
        )
        self.field.draw(ui, (0, 300, 600, 50), lambda: self.pressed.append("entered"))
        self.shown = [item for item, _ in self.pager.show(ui, (0, 400, 600, 200), self.items, "nothing")]

    def fail(self):
        raise DeadHeatError("that went wrong")

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))
        self.app.step()

    def key(self, *keys, mod=0):
        for key in keys:
            self.post(pygame.KEYDOWN, key=key, scancode=1, mod=mod)
            self.post(pygame.KEYUP, key=key, scancode=1, mod=mod)

    def click(self, key, release_on=None):
        for kind, target in ((pygame.MOUSEBUTTONDOWN, key), (pygame.MOUSEBUTTONUP, release_on or key)):
            self.post(kind, button=1, pos=self.controls.drawn[target].rect.center)


@pytest.fixture
def form(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    profile = Profile()
    with closing(Display()) as display, closing(Sound(profile)) as sound:
        app = App(display, profile, sound)
        app.push(Blank(app))
        app.step()
        yield app.screen_of(app.top)


def test_arrows_move_from_the_primary_button_to_its_neighbours_and_pass_over_a_greyed_one(form):
    form.key(pygame.K_RETURN, pygame.K_LEFT, pygame.K_RETURN, pygame.K_RIGHT, pygame.K_DOWN, pygame.K_RETURN)
    assert form.pressed == ["right", "left", "below"]
    form.key(pygame.K_UP, pygame.K_RIGHT)
    assert form.controls.focus == "fails"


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
    form.controls.choose("level")
    form.key(*[pygame.K_RIGHT] * 7)
    assert form.level == 100
    rect = form.controls.drawn["level"].rect
    form.post(pygame.MOUSEBUTTONDOWN, button=1, pos=(rect.x + rect.width * 0.38, rect.centery))
    assert form.level == 0


def test_typing_replaces_a_suggestion_and_backspace_takes_a_whole_emoji(form):
    form.controls.choose("field")
    form.post(pygame.TEXTINPUT, text="a👨‍👩‍👧c")
    form.key(pygame.K_LEFT, pygame.K_BACKSPACE)
    form.post(pygame.TEXTINPUT, text="b" * 20)
    assert form.field.value == "a" + "b" * 10 + "c"


def test_enter_belongs_to_an_input_method_while_it_composes(form):
    form.controls.choose("field")
    form.post(pygame.TEXTEDITING, text="にほん")
    form.key(pygame.K_RETURN)
    assert (form.field.value, form.pressed) == ("suggested", [])
    form.post(pygame.TEXTINPUT, text="日本")
    form.key(pygame.K_RETURN)
    assert (form.field.value, form.pressed) == ("日本", ["entered"])


def test_pages_turn_by_key_wheel_and_button_and_follow_a_list_that_shrinks(form):
    form.key(pygame.K_PAGEDOWN)
    assert form.shown == ["c", "d"]
    form.post(pygame.MOUSEWHEEL, y=-1)
    form.click("next page")
    assert form.shown == ["e"]
    form.items = list("abc")
    form.app.redraw()
    form.app.step()
    assert form.shown == ["c"]


def test_an_untouched_screen_is_not_drawn_again(form):
    before = form.frames
    form.post(pygame.MOUSEMOTION, pos=(1, 399), buttons=(0, 0, 0))
    form.app.step()
    assert form.frames == before


def test_a_press_during_a_frame_is_stamped_before_that_frame_is_shown(form):
    draw, stamps = form.draw, []

    def draw_and_press(ui, now_ms):
        draw(ui, now_ms)
        pygame.event.post(pygame.Event(pygame.USEREVENT))

    form.draw = draw_and_press
    form.handle = lambda event, now_ms: event.type == pygame.USEREVENT and stamps.append(now_ms)
    form.app.redraw()
    form.app.step()
    shown_ms = form.app.shown_ms
    form.app.step()
    assert stamps[0] < shown_ms


def test_an_error_from_a_control_becomes_a_toast(form):
    form.click("fails")
    assert [toast.message for toast in form.app.toasts] == ["That went wrong"]
    assert form.model.on_top


def test_a_cancelled_wait_never_reports_and_a_finished_one_does(form):
    app, release, heard = form.app, threading.Event(), []
    app.push(Wait(app, "Waiting", release.wait, heard.append, cancelled=lambda: heard.append("cancelled")))
    form.key(pygame.K_ESCAPE)
    release.set()
    app.push(Wait(app, "Waiting", lambda: "answer", heard.append))
    wait_until(lambda: app.step() or form.model.on_top)
    assert heard == ["cancelled", "answer"]


@pytest.mark.parametrize(
    ("desktop", "size"), [((1024, 768), (1024, 576)), ((1920, 1080), (1280, 720)), ((3840, 2160), (2560, 1440))]
)
def test_the_first_size_suits_the_desktop(desktop, size):
    assert first_size(desktop) == size
