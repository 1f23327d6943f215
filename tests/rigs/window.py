"""The real window on an X server of its own, worked with real key presses and clicks."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.rigs.processes import PATIENCE_S, Process, wait_until

ROOT = Path(__file__).parents[2]
SMALL = 800, 450

RESULT = "app.top.report and app.top.report.result.match"
"""For `Window.ask` during a match: the id of the result on show, if one is."""


@contextmanager
def x_server(size=(1280, 720), flags=()):
    """The name of a new display."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool: apt-get install xvfb xdotool")
    screen = f"{size[0]}x{size[1]}x24"
    with Process("Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset", *flags) as xvfb:
        try:
            yield f":{wait_until(lambda: xvfb.stdout.endswith(chr(10)) and xvfb.stdout.strip(), 'Xvfb')}"
        finally:
            # Killed outright, it would leave its socket behind.
            xvfb.process.terminate()
            xvfb.wait()


def desktop(display):
    """The environment of a program on that display."""
    return {
        "DISPLAY": display,
        "SDL_VIDEODRIVER": "x11",
        "SDL_AUDIODRIVER": "dummy",
        "SDL_FRAMEBUFFER_ACCELERATION": "0",
    }


class Window:
    """`deadheat ARGUMENTS`, filling a display of the given size. `prefix` runs it under another command."""

    def __init__(self, *arguments, size=(1280, 720), env=None, prefix=(), x_flags=()):
        with ExitStack() as stack:
            self.display = stack.enter_context(x_server(size, x_flags))
            self._line, theirs = map(stack.enter_context, socket.socketpair())
            self._line.settimeout(PATIENCE_S)
            command = *prefix, sys.executable, "-P", "-m", "tests.rigs.window_launcher", theirs.fileno(), *arguments
            environment = desktop(self.display) | {"PYTHONPATH": ROOT} | (env or {})
            self.process = stack.enter_context(Process(*command, env=environment, pass_fds=[theirs.fileno()]))
            theirs.close()
            self._answers = stack.enter_context(self._line.makefile("rb"))
            # One xdotool for all input, since starting one takes longer than the dot stays under the pointer.
            self._hands = stack.enter_context(
                subprocess.Popen(
                    ["xdotool", "-"], stdin=subprocess.PIPE, env=os.environ | desktop(self.display), text=True
                )
            )
            self.ask("True")
            self.id = self.xdotool("search", "--sync", "--onlyvisible", "--class", ".").split()[0]
            self.resize(size)
            self.focus()
            self._stack = stack.pop_all()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def ask(self, expression):
        """The value of an expression in the window's process, over the names in `window_launcher.answer`."""
        self._line.sendall(f"{json.dumps(expression)}\n".encode())
        line = self._answers.readline()
        assert line, f"the window has gone:\n{self.process.stderr}"
        reply = json.loads(line)
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def look(self):
        """The stack of screens, the top one's controls and focus, and all the text in the last frame."""
        return self.ask("picture(app)")

    def wait(self, condition, what):
        """The first look that meets a condition."""
        try:
            return wait_until(lambda: condition(look := self.look()) and look, what)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.look() if self.process.running else ''}") from None

    def wait_screen(self, name):
        return self.wait(lambda look: look["screens"][-1] == name, name)

    def wait_text(self, part):
        """Text may be wrapped over lines, and case is a matter of style."""
        return self.wait(lambda look: part.lower() in " ".join(look["texts"]).lower(), f"the text {part!r}")

    def wait_control(self, key):
        return self.wait(lambda look: key in look["controls"], f"the control {key!r}")

    def click(self, key, across=0.5):
        """Click a control, once it is there."""
        left, top, width, height = self.wait_control(key)["controls"][key]
        self.click_at(left + width * across, top + height - min(height / 2, 10))

    def click_at(self, x, y):
        self._do(f"mousemove {round(x)} {round(y)}", "mousedown 1", "mouseup 1")

    def press(self, *keys):
        """Keys by their X names, such as Return or ctrl+v. Return and Escape wait until the screen takes presses."""
        if {"Return", "Escape"} & set(keys):
            self.wait(lambda look: look["settled"] or self.ask("app.playing"), "the screen to take presses")
        self._do(*(f"key {key}" for key in keys))

    def type(self, words):
        self.press(*(f"U{ord(character):04X}" for character in words))

    def tab_to(self, key):
        """Bring the keyboard's focus to a control."""
        look = self.wait_control(key)
        while look["controls"].get(focus := look["focus"]) != look["controls"].get(key, "not in view"):
            self.press("Tab")
            look = self.wait(lambda look: look["focus"] != focus, "the focus to move")

    def resize(self, size):
        self.xdotool("windowmove", self.id, "0", "0", "windowsize", self.id, *size)
        self.wait(lambda look: tuple(look["size"]) == size, "the new size")

    def focus(self):
        """There is no window manager to do it."""
        self.xdotool("windowfocus", "--sync", self.id)
        wait_until(lambda: self.ask("pygame.key.get_focused()"), "the keyboard")

    def close(self):
        """What the title bar's button does."""
        self.ask("pygame.event.post(pygame.Event(pygame.QUIT))")

    @contextmanager
    def held(self, expression="None"):
        """Block the event pump, as dragging the window does on Windows. It gives the expression's value then."""
        yield self.ask(f"hold() or {expression}")
        self.ask("True")

    def screenshot(self, path):
        self.ask(f"pygame.image.save(app.display.surface, {str(path)!r})")

    def xdotool(self, *arguments):
        command, environment = ["xdotool", *map(str, arguments)], os.environ | desktop(self.display)
        return subprocess.check_output(command, env=environment, text=True, timeout=PATIENCE_S)

    def _do(self, *commands):
        self._hands.stdin.write("".join(f"{command}\n" for command in commands))
        self._hands.stdin.flush()
