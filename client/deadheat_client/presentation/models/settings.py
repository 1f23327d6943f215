"""The settings. Each change is saved as it is made."""

from collections.abc import Callable
from typing import NamedTuple

from deadheat_client.presentation.models.bindings import BindingsModel
from deadheat_client.presentation.models.calibration import CalibrationModel
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.rename import RenameModel
from deadheat_client.presentation.sound.rhythm import OFFSETS_MS

_FRAME_CAPS = (30, 60, 120, 144, 165, 240)


class Switch(NamedTuple):
    label: str
    on: bool
    set: Callable[[bool], None]


class Slider(NamedTuple):
    label: str
    value: int
    span: range
    set: Callable[[int], None]
    unit: str


class SettingsModel(Model):
    title, note = "Settings", "Changes are saved at once"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.calibrate = Action("Calibrate by tapping", self.opener(CalibrationModel))
        self.bindings = Action("Key bindings", self.opener(BindingsModel))
        self.set_frame_cap = self._sets("frame_cap")

    @property
    def rename(self) -> Action:
        return Action(self.app.name, self.opener(RenameModel))

    @property
    def volume(self) -> Slider:
        return Slider("Volume", self.profile.preferences.volume, range(0, 101, 5), self._set_volume, "%")

    @property
    def audio_offset(self) -> Slider:
        offset_ms = self.profile.preferences.audio_offset_ms
        return Slider("Audio offset", offset_ms, OFFSETS_MS, self._sets("audio_offset_ms"), " ms")

    @property
    def sound_note(self) -> str:
        if not self.sound.available:
            return "No sound device was found."
        return "The offset moves the drums against the picture, for headphones that lag. It never changes the judging."

    @property
    def mute(self) -> Switch:
        return self._switch("Mute", "muted")

    @property
    def full_screen(self) -> Switch:
        return self._switch("Full screen (F11)", "full_screen")

    @property
    def reduced_flashing(self) -> Switch:
        return self._switch("Reduced flashing", "reduced_flashing")

    @property
    def frame_caps(self) -> dict[int, str]:
        return {cap: str(cap) for cap in sorted({*_FRAME_CAPS, self.profile.preferences.frame_cap})}

    @property
    def where_kept(self) -> str:
        desktop = self.platform.desktop
        return f"Your key, bests and replays are in {desktop.folder if desktop else 'this browser.'}"

    def _switch(self, label: str, preference: str) -> Switch:
        return Switch(label, getattr(self.profile.preferences, preference), self._sets(preference))

    def _sets(self, preference: str) -> Callable[[object], None]:
        return lambda value: self.profile.update(**{preference: value})

    def _set_volume(self, volume: int) -> None:
        self.profile.update(volume=volume)
        self.sound.play("select")
