"""The settings. Each change is saved as it is made."""

from collections.abc import Callable

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import columns, rows
from deadheat_client.window.audio.calibration import CalibrationScreen
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens.bindings import BindingsScreen
from deadheat_client.window.screens.rename import RenameDialog
from deadheat_client.window.toolkit.ui import BODY, Ui

_FRAME_CAPS = (30, 60, 120, 144, 165, 240)


class SettingsScreen(Screen):
    def draw(self, ui: Ui, now_ms: float) -> None:
        app, chosen = self.app, self.app.profile.preferences
        ui.page("Settings", self.back, "Changes are saved at once", theme.CYAN)
        left, right = (rows(column, 9, 10) for column in columns(BODY, 2, 48))

        ui.caption("Name", left[0].move(0, 12).midleft)
        ui.button(left[1], app.name, lambda: app.push(RenameDialog(app)), icon=icons.PERSON, key="name")
        ui.caption("Sound", left[2].move(0, 12).midleft)
        ui.slider(left[3], "Volume", chosen.volume, range(0, 101, 5), self._set_volume, "%")
        ui.toggle(left[4], "Mute", chosen.muted, self._sets("muted"))
        offsets = range(-500, 501, 5)
        ui.slider(left[5], "Audio offset", chosen.audio_offset_ms, offsets, self._sets("audio_offset_ms"), " ms")
        ui.button(left[6], "Calibrate by tapping", lambda: app.push(CalibrationScreen(app)), icon=icons.SPEAKER)
        note = "The offset moves the drums against the picture, for headphones that lag. It never changes the judging."
        ui.paragraph(
            note if app.sound.available else "No sound device was found.", left[7].through(left[8]), theme.SMALL
        )

        ui.caption("Controls", right[0].move(0, 12).midleft)
        ui.button(right[1], "Key bindings", lambda: app.push(BindingsScreen(app)))
        ui.caption("Picture", right[2].move(0, 12).midleft)
        ui.toggle(right[3], "Full screen (F11)", chosen.full_screen, self._sets("full_screen"))
        ui.toggle(right[4], "Reduced flashing", chosen.reduced_flashing, self._sets("reduced_flashing"))
        ui.caption("Most frames a second", right[5].move(0, 12).midleft)
        caps = {cap: str(cap) for cap in sorted({*_FRAME_CAPS, chosen.frame_cap})}
        ui.choice(right[6], "frame cap", caps, chosen.frame_cap, self._sets("frame_cap"))
        ui.paragraph(
            f"Your key, bests and replays are in {app.profile.folder}", right[7].through(right[8]), theme.SMALL
        )

    def _sets(self, preference: str) -> Callable[[object], None]:
        return lambda value: self.app.profile.update(**{preference: value})

    def _set_volume(self, volume: int) -> None:
        self.app.profile.update(volume=volume)
        self.app.sound.play("select")
