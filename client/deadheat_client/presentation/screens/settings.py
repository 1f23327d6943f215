"""The settings. Each change is saved as it is made."""

from collections.abc import Callable

from deadheat_client.presentation import icons
from deadheat_client.presentation.screens.account.account import AccountModel
from deadheat_client.presentation.screens.bindings import BindingsModel
from deadheat_client.presentation.screens.calibration import CalibrationModel, offset_slider
from deadheat_client.presentation.screens.choose_language import language_action
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.people import own_name
from deadheat_client.presentation.screens.privacy import privacy_section
from deadheat_client.presentation.screens.tap_offset import tap_offset_action
from deadheat_client.presentation.screens.visit import Visit, VisitOwner
from deadheat_client.presentation.ui.controls import Action, Choice, Slider, Toggle
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Row, Stack, Widget, muted, section
from deadheat_protocol.language import tr

_FRAME_CAPS = (30, 60, 120, 144, 165, 240)


def settings_action(model: Model) -> Action:
    return Action("settings", tr("Settings"), model.opener(SettingsModel))


def player_row(model: Model) -> Row:
    """The player's name and the settings, for the screens that a link opens without the menu."""
    return Row(own_name(model), settings_action(model), small=True)


class SettingsModel(Model):
    def layout(self, now_ms: float) -> Screen:
        visit = next((model.visit for model in self.app.models if isinstance(model, VisitOwner)), None)
        privacy = privacy_section(self, visit) if visit and visit.now.phase == "online" else None
        body = Columns(Stack(self._player(visit), self._picture()), Stack(self._sound(), privacy))
        return Page(tr("Settings"), self.back, body, note=tr("Changes are saved at once"))

    def _player(self, visit: Visit | None) -> Widget:
        account = visit is not None and Action("account", tr("Account"), self.opener(AccountModel, visit))
        desktop = self.platform.desktop
        where = desktop is not None and muted(tr("Your key, bests and replays are in {folder}", folder=desktop.folder))
        return section(
            tr("Player"), own_name(self, visit.now.you.name if visit and visit.now.you else ""), account, where
        )

    def _sound(self) -> Widget:
        volume = self.profile.preferences.volume
        return section(
            tr("Sound"),
            not self.sound.available and muted(tr("No sound device was found.")),
            Slider("volume", tr("Volume"), volume, range(0, 101, 5), self._set_volume, f"{volume}%"),
            self._toggle("muted", tr("Mute")),
            offset_slider(self.profile),
            Action("calibrate", tr("Calibrate by tapping"), self.opener(CalibrationModel), icon=icons.SPEAKER),
        )

    def _picture(self) -> Widget:
        platform, cap = self.platform, self.profile.preferences.frame_cap
        caps, label = {each: str(each) for each in sorted({*_FRAME_CAPS, cap})}, tr("Most frames a second")
        return section(
            tr("Screen and keys"),
            language_action(self),
            platform.full_screen is not None
            and Toggle("full_screen", tr("Full screen"), platform.full_screen, platform.set_full_screen),
            self._toggle("reduced_flashing", tr("Reduced flashing")),
            Row(Action("bindings", tr("Key bindings"), self.opener(BindingsModel)), tap_offset_action(self)),
            bool(platform.desktop) and section(label, Choice("frame_cap", label, caps, cap, self._sets("frame_cap"))),
        )

    def _toggle(self, preference: str, label: str) -> Toggle:
        return Toggle(preference, label, getattr(self.profile.preferences, preference), self._sets(preference))

    def _sets(self, preference: str) -> Callable[[object], None]:
        return lambda value: self.profile.update(**{preference: value})

    def _set_volume(self, volume: int) -> None:
        self.profile.update(volume=volume)
        self.sound.play("select")
