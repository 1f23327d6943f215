"""The settings, with key bindings, audio calibration and the player's key."""

from deadheat_client.browser.elements import Element, Pointing, html
from deadheat_client.browser.key_file import KeyFile
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.games import game_tabs
from deadheat_client.browser.platform import PagePlatform
from deadheat_client.browser.widgets import (
    actions,
    button,
    card,
    columns,
    dialog,
    file_button,
    muted,
    page,
    picture,
    row,
    section,
    slider,
    stack,
    text,
    toggle,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.models.bindings import AskKeyModel, BindingsModel
from deadheat_client.presentation.models.calibration import CalibrationModel
from deadheat_client.presentation.models.settings import SettingsModel
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.views import VIEWS

_PAD = 760, 320


@layout.register
def settings(model: SettingsModel, now_ms: float) -> Element:
    assert isinstance(model.platform, PagePlatform)
    device, key_file = model.platform.device, KeyFile(model.app, model.platform)
    player = section(
        "Player",
        button(*model.rename, colour=theme.MAGENTA, icon=icons.PERSON),
        row(button(*key_file.save), file_button("Load a key", key_file.load)),
        muted(key_file.note),
    )
    sound = section(
        "Sound",
        slider(*model.volume),
        toggle(*model.mute),
        slider(*model.audio_offset),
        button(*model.calibrate, icon=icons.SPEAKER),
        muted(model.sound_note),
    )
    screen = section(
        "Screen and keys",
        device.canFillScreen() and toggle("Full screen", device.fillsScreen(), device.fillScreen),
        toggle(*model.reduced_flashing),
        button(*model.bindings),
    )
    return page(model.title, model.back, columns(stack(player, screen), sound, least_rem=22), note=model.note)


@layout.register
def bindings(model: BindingsModel, now_ms: float) -> Element:
    colour = VIEWS[model.game].accent
    keys = [
        card(each.change, muted(each.does), text(each.key_label, colour=colour, bold=True), colour=colour)
        for each in model.bindings
    ]
    grid = html(".grid.four", keys)
    tabs = game_tabs(model.game, model.set_game)
    return page(model.title, model.back, tabs, muted(model.advice), grid, row(button(*model.restore)), colour=colour)


@layout.register
def ask_key(model: AskKeyModel, now_ms: float) -> Element:
    return dialog(model.title, muted(model.note), button(*model.cancel, colour=theme.MUTED))


@layout.register
def calibration(model: CalibrationModel, now_ms: float) -> Element:
    def paint(stage: Stage, box: Rect) -> None:
        model.paint_pad(stage, box, model.platform.now_ms())

    def tap(pointing: Pointing) -> None:
        if pointing.kind != "move":
            model.tap(pointing.at_ms)

    offset_ms = model.profile.preferences.audio_offset_ms
    pad = picture("Tap here", paint, _PAD, moving=model.tapping is not None, on_pointer=tap)
    if only := model.only_action:
        buttons = [button(*only, primary=not model.measuring)]
    else:
        buttons = [button(*model.tap_along, colour=theme.GREEN, primary=True), button(*model.test), button(*model.done)]
    offset = slider("Audio offset", offset_ms, model.offsets_ms, model.set_offset, " ms")
    body = columns(stack(text(model.instructions), not model.measuring and offset), pad)
    return page(model.title, model.back, body, actions(buttons), note=model.note)
