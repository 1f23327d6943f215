"""Runs the real `deadheat` command, and answers a test's questions about its window between frames.

The first argument is the number of a socket. Each line on it is a Python expression, and each answer a line of JSON.
"""

import json
import select
import socket
import sys
import traceback
from math import inf
from types import SimpleNamespace

import pygame

from deadheat_client import cli
from deadheat_client.clock import local_ms
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window import text
from deadheat_client.window.app import App
from deadheat_client.window.repaint import Repaint
from tests.rigs.trees import names_of_control

seen = SimpleNamespace(texts=[], view=None, rect=None, scene=None, frames=0)


def after(owner, name, note):
    real = getattr(owner, name)

    def watched(*arguments, **options):
        outcome = real(*arguments, **options)
        note(*arguments)
        return outcome

    setattr(owner, name, watched)


def watch_drawing():
    real_draw = App.draw

    def draw(app, *arguments):
        seen.texts, seen.scene, seen.frames = [], None, seen.frames + 1
        real_draw(app, *arguments)

    real_part, texts_by_part = Repaint.part, {}

    def part(canvas, facts, draw_part):
        """A part that is kept is not drawn again, but its text is still on show."""
        first = len(seen.texts)
        real_part(canvas, facts, draw_part)
        if texts := seen.texts[first:]:
            texts_by_part[facts] = texts
        else:
            seen.texts += texts_by_part.get(facts, ())

    App.draw, Repaint.part = draw, part
    after(text, "draw", lambda _surface, string, *_: seen.texts.append(string))
    for view in VIEWS.values():
        after(type(view), "paint", lambda view, _, rect, scene: vars(seen).update(view=view, rect=rect, scene=scene))


def picture(app):
    hands, now_ms = app.view_of(app.top).hands, local_ms()
    spots = [spot for spot in hands.spots.values() if app.guard.allows(spot.control.key, now_ms)]
    in_view = [spot for spot in spots if spot.is_under(spot.area.center)]
    return {
        "screens": [type(model).__name__.removesuffix("Model") + "Screen" for model in app.models],
        "controls": {
            name: app._stage.rect(each.area) for each in in_view[::-1] for name in names_of_control(each.control)
        },
        "settled": app.top in app.screens and not app.stale and app.guard.next_change_ms(now_ms) == inf,
        "focus": hands.focus,
        "texts": seen.texts,
        "size": app.display.surface.get_size(),
    }


def answer(app, line):
    """Answer at most one question. `hold()` keeps the loop here, and so the event pump blocked, until the next one."""
    if not app.models or not select.select([line], [], [], 0)[0]:
        return
    question = b""
    while not question.endswith(b"\n"):
        question += line.recv(65536) or sys.exit("the test has gone")
    held = []
    names = {"app": app, "seen": seen, "pygame": pygame, "picture": picture, "hold": lambda: held.append(True)}
    try:
        reply = json.dumps({"value": eval(json.loads(question), names)})
    except Exception:
        reply = json.dumps({"error": traceback.format_exc()})
    line.sendall(f"{reply}\n".encode())
    if held:
        select.select([line], [], [])


if __name__ == "__main__":
    questions = socket.socket(fileno=int(sys.argv.pop(1)))
    watch_drawing()
    after(App, "step", lambda app: answer(app, questions))
    sys.exit(cli.main())
