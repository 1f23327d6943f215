"""The client in real Chromium, on a plain-HTTP origin that is not localhost, as it is for a phone on a LAN."""

import inspect
import json
import os
import shlex
import shutil
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from bundler.tools import ROOT
from tests.rigs.bundle import build_bundle
from tests.rigs.processes import PATIENCE_S, wait_until
from tests.rigs.trees import Pseudo

HOST = "party.lan"
"""It leads to this computer."""

UPRIGHT, SIDEWAYS, DESKTOP = (390, 844), (844, 390), (1440, 900)
CHECKED_SIZES = (320, 500), (390, 720), (667, 300), DESKTOP
PICTURES = os.environ.get("DEADHEAT_PICTURES")

# Without these the browser calls on its maker's servers.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# Each new window would load its address bar's menus, which no test opens, for a second of CPU. Only the last
# --disable-features counts, so this adds to Playwright's own.
_NO_MENUS = """"$(printf '%s\\n' "$@" | grep -e ^--disable-features=),WebUIOmniboxPopup,WebUIOmniboxAimPopup" """
_NO_OPTIMISING = "--js-flags=--no-wasm-dynamic-tiering --no-wasm-tier-up"

_ASK = """([expression, values]) => (window.ask ??= deadheat.python.runPython(`
import msgspec
def ask(expression, values):
    names = {"app": app, "top": app.navigator.top, "msgspec": msgspec, **msgspec.json.decode(values)}
    return msgspec.json.encode(eval(expression, names)).decode()
ask`, {globals: deadheat.python.toPy({app: deadheat.app})}))(expression, values)"""

_SPEAK = """([source, pseudo]) => deadheat.python.runPython(`
import re
from gettext import NullTranslations
from math import ceil
from deadheat_protocol.language import Language, set_language
${source}
set_language(Language("en-XA", Pseudo()) if ${pseudo} else Language())
app.navigator.redraw()
app.update()`, {globals: deadheat.python.toPy({app: deadheat.app})})"""
# Each piece of text must lie within its element's sideways room, and clear of every other piece.
_MISFITS = """() => {
    const top = [...document.querySelectorAll(".app main, .app dialog")].pop() ?? document.querySelector(".app");
    const pieces = [...top.querySelectorAll("x-text")].filter(each => !each.closest(".unseen, .toasts, .rounds")
        && each.parentElement.getBoundingClientRect().width > 1 && each.checkVisibility());
    const boxes = pieces.flatMap(piece => [...piece.getClientRects()].map(box => ({ piece, box })));
    const scrolled = ({ piece }) => piece.closest(".body, .over, .foot, .footer");
    const outside = boxes.filter(({ piece, box }) => {
        const room = (piece.closest("button, td, .box, dialog") ?? document.documentElement).getBoundingClientRect();
        return box.left < Math.max(room.left, 0) - 1 || box.right > Math.min(room.right, innerWidth) + 1;
    });
    const crossing = boxes.filter((one, at) => boxes.slice(at + 1).some(other =>
        other.piece !== one.piece && scrolled(one) === scrolled(other)
        && Math.min(one.box.right, other.box.right) - Math.max(one.box.left, other.box.left) > 2
        && Math.min(one.box.bottom, other.box.bottom) - Math.max(one.box.top, other.box.top) > one.box.height / 2));
    const hidden = [...top.querySelectorAll(".app-full .foot x-text")]
        .filter(each => each.getBoundingClientRect().bottom > innerHeight);
    return [...outside, ...crossing].map(({ piece }) => piece.textContent).concat(hidden.map(each => each.textContent));
}"""
_RECORD_SOUNDS = """{
    window.sounds = [];
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        const { contextTime, performanceTime } = this.context.getOutputTimestamp();
        const peak = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample));
        sounds.push({ peak, at_ms: when ? performanceTime + 1000 * (when - contextTime) : null });
        start.call(this, when);
    };
}"""

expect.set_options(timeout=PATIENCE_S * 1000)


@contextmanager
def launch_chromium(hosts=None, prefix=(), optimising=False):
    """`hosts` maps each name or address that it may dial to where that leads. `prefix` runs it under a command.

    Optimising Pyodide's WebAssembly costs more CPU than it saves in a page that lives for only a test.
    Playwright runs a loop in this thread meanwhile, so `asyncio.run` and async tests cannot.
    """
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs chromium on the PATH (apt install chromium)")
    build_bundle()
    known = {HOST: "127.0.0.1", "127.0.0.1": "127.0.0.1", **(hosts or {})}
    rules = ", ".join([*(f"MAP {name} {place}" for name, place in known.items()), "MAP * ~NOTFOUND"])
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        launcher = Path(folder, "chromium")
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*prefix, program])} "$@" {_NO_MENUS}\n')
        launcher.chmod(0o755)
        options = [*QUIET, f"--host-resolver-rules={rules}", *([] if optimising else [_NO_OPTIMISING])]
        yield playwright.chromium.launch(executable_path=launcher, args=options, timeout=PATIENCE_S * 1000)


def new_device(chromium, size=UPRIGHT, **options):
    """A browser profile with storage of its own. At a phone's size, it has a touch screen."""
    phone = size != DESKTOP
    viewport = {"width": size[0], "height": size[1]}
    return chromium.new_context(viewport=viewport, has_touch=phone, is_mobile=phone, **options)


def origin_of(server):
    return f"http://{HOST}:{server.port}"


class Tab:
    """A page on a device. It notes in `faults` whatever should never happen: an error, or a request to a stranger."""

    def __init__(self, device, origin, nodes=()):
        """`origin` is the server's URL, and `nodes` the http(s) URLs of any others that the page may dial."""
        self.page, self.origin, self.faults = device.new_page(), origin, []
        self._allowed = origin, *nodes, "blob:", "data:"
        self.page.set_default_timeout(PATIENCE_S * 1000)
        self.page.on("console", self._on_console)
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on("request", lambda request: self._on_request(request.url))
        self.page.on("websocket", lambda socket: self._on_request(socket.url.replace("ws", "http", 1)))
        self.app = self.page.locator(".app")

    def open(self, link="/play", name=None):
        """Go to a link and wait for Python. With a name, a new device plays under that one."""
        if name:
            saved = json.dumps(json.dumps({"preferences": {"name": name}}))
            self.page.add_init_script(f"localStorage['deadheat.profile'] ??= {saved}")
        self.page.goto(self.origin + link)
        self.wait_started()
        return self

    def wait_started(self):
        self.page.locator(".app, .app-loading[role=alert]").wait_for(state="attached")
        assert self.app.count(), self.faults

    def button(self, name, exact=True):
        return self.app.get_by_role("button", name=name, exact=exact)

    def press(self, name, exact=True):
        """Tap or click a button, once it is there and enabled."""
        button = self.button(name, exact)
        button.tap() if self.page.evaluate("navigator.maxTouchPoints") else button.click()

    def settle(self):
        """Wait until every control takes presses."""
        expect(self.app.locator("[aria-disabled]")).to_have_count(0)

    def wait_text(self, text):
        expect(self.app).to_contain_text(text, ignore_case=True)

    def record_sounds(self):
        """Call it before `open`."""
        self.page.add_init_script(_RECORD_SOUNDS)

    def sounds(self):
        """Each sound's peak and, if it was timed, when it leaves the speaker by the page's clock."""
        return self.page.evaluate("sounds")

    def ask(self, expression, **values):
        """The value of a Python expression in the page, over `app`, `top` (the model on top) and the given values."""
        return json.loads(self.page.evaluate(_ASK, [expression, json.dumps(values)]))

    def check(self, picture, sizes=CHECKED_SIZES):
        """The screen is accessible, and fits at each size in a language that is 40% longer.

        Set DEADHEAT_PICTURES to a folder to keep its pictures, which are in English.
        """
        page, before = self.page, self.page.viewport_size
        self.assert_accessible()
        has_app = page.evaluate("'deadheat' in window")
        for width, height in sizes:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
            if PICTURES:
                page.screenshot(path=Path(PICTURES, f"{picture}-{width}.png"))
            if has_app:
                page.evaluate(_SPEAK, [inspect.getsource(Pseudo), 1])
                misfits = page.evaluate(_MISFITS)
                assert not misfits, f"{misfits} are cut or overprinted at {width} wide"
            too_wide = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.localName)"
            spilling = page.locator("html, .app, .app main, .app dialog, .app .body").evaluate_all(too_wide)
            assert not spilling, f"{spilling} would scroll sideways at {width} wide"
            if has_app:
                page.evaluate(_SPEAK, [inspect.getsource(Pseudo), 0])
        page.set_viewport_size(before)
        assert not self.faults, self.faults

    def assert_accessible(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text("utf-8"))
        violations = self.page.evaluate("axe.run({preload: false}).then(results => results.violations)")
        found = [(each["id"], node["html"], node["failureSummary"]) for each in violations for node in each["nodes"]]
        assert not found, found

    def _on_console(self, message):
        # A route that answers 404 is an answer like any other, but Chromium logs it.
        if message.type == "error" and "status of 404" not in message.text:
            self.faults.append(message.text)

    def _on_request(self, url):
        if not url.startswith(self._allowed):
            self.faults.append(f"a request to {url}")


def wait_in_play(tab, after_ms=0):
    wait_until(lambda: tab.ask(f"getattr(top, 'in_play', False) and top.frame.now_ms > {after_ms}"), "play to begin")


def in_play_area(tab, across, down):
    x, y, width, height = tab.ask("top.frame.view.pointing_area(top._view_rect, 2)")
    return x + across * width, y + down * height


def finish_match(tab, server):
    """Wait for the result on the page, and return it as the server has stored it."""
    match = wait_until(lambda: tab.ask("getattr(top, 'report', None) and top.report.result.match"), "the result")
    stored = partial(server.get, "/api/matches")
    return wait_until(lambda: next((each for each in stored()["matches"] if each["match"] == match), None), "the store")
