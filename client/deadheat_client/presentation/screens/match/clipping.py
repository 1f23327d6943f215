"""Saving a clip: the dialog in which it plays while the front end's camera takes it."""

from collections.abc import Callable

from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.clip import Clip
from deadheat_client.presentation.platform import Camera, Task
from deadheat_client.presentation.screens.dialogs import Wait, cancel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_client.presentation.ui.widgets import Picture
from deadheat_protocol.language import tr


def clip_action(model: Model, choose: Callable[[], Clip]) -> Action | None:
    """The button that saves a clip, where the front end has a camera."""

    def save() -> None:
        clip = choose()
        model.app.push(ClipModel(model.app, clip, model.platform.camera(clip)))

    return Action("clip", tr("Save a clip"), save) if model.platform.has_camera else None


class ClipModel(Wait):
    refresh_ms = 0

    def __init__(self, app: App, clip: Clip, camera: Camera) -> None:
        super().__init__(app, tr("Saving a clip"))
        self._clip, self._camera, self._at_ms = clip, camera, clip.from_ms

    def layout(self, now_ms: float) -> Screen:
        picture = Picture(tr("The clip"), self._paint, (480, 270), moving=True)
        return Dialog(self.what, picture, actions=cancel(self.back))

    def update(self, now_ms: float) -> None:
        if self._at_ms >= self._clip.to_ms:
            return
        self._at_ms = self._camera.take(now_ms)
        if self._at_ms >= self._clip.to_ms:
            self.tasks.append(task := Task[str](self.closing(self._saved), self.closing(self.app.warn)))
            self._camera.save(task)

    def looked_away(self) -> None:
        # A browser films in real time, and paints nothing in a hidden tab.
        if self.platform.web and self._at_ms < self._clip.to_ms:
            self.close()
            self.app.warn(tr("The clip was not saved. Keep this tab in view while it plays."))

    def closed(self) -> None:
        self._camera.close()

    def _paint(self, stage: Stage, box: Rect) -> None:
        self._clip.paint(stage, box, self._at_ms)

    def _saved(self, where: str) -> None:
        self.app.toast(tr("Saved {file}", file=where))
