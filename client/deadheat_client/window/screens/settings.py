"""The settings."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import columns, rows
from deadheat_client.presentation.models.settings import SettingsModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.ui import BODY, Ui


class SettingsScreen(Screen[SettingsModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        settings = self.model
        ui.page(settings.title, settings.back, settings.note, theme.CYAN)
        left, right = (rows(column, 9, 10) for column in columns(BODY, 2, 48))
        ui.caption("Name", left[0].move(0, 12).midleft)
        ui.button(left[1], *settings.rename, icon=icons.PERSON, key="name")
        ui.caption("Sound", left[2].move(0, 12).midleft)
        ui.slider(left[3], *settings.volume)
        ui.toggle(left[4], *settings.mute)
        ui.slider(left[5], *settings.audio_offset)
        ui.button(left[6], *settings.calibrate, icon=icons.SPEAKER)
        ui.paragraph(settings.sound_note, left[7].through(left[8]), theme.SMALL)
        ui.caption("Controls", right[0].move(0, 12).midleft)
        ui.button(right[1], *settings.bindings)
        ui.caption("Picture", right[2].move(0, 12).midleft)
        ui.toggle(right[3], *settings.full_screen)
        ui.toggle(right[4], *settings.reduced_flashing)
        ui.caption("Most frames a second", right[5].move(0, 12).midleft)
        ui.choice(
            right[6], "frame cap", settings.frame_caps, settings.profile.preferences.frame_cap, settings.set_frame_cap
        )
        ui.paragraph(settings.where_kept, right[7].through(right[8]), theme.SMALL)
