"""A file that is dropped on the window: a replay to watch, or a key to play with."""

from functools import partial
from pathlib import Path

from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.model import App
from deadheat_client.presentation.models.visiting import VisitingModel
from deadheat_client.presentation.models.watching.replays import OpenReplayModel


def open_dropped(app: App, path: Path) -> None:
    if path.suffix.lower() != ".pem":
        app.push(OpenReplayModel(app, path))
    elif any(isinstance(model, VisitingModel) for model in app.models):
        app.warn("Leave the server first, and then drop the key again.")
    else:
        detail = "You become the player whose key it is. Your present key is kept beside it, in your profile."
        app.push(Confirm(app, "Play with this key?", detail, "Use it", partial(_adopt, app, path), "Cancel"))


def _adopt(app: App, path: Path) -> None:
    assert app.platform.desktop is not None
    kept = app.platform.desktop.adopt_key(path)
    app.toast(f"You now play with that key. The old one is kept as {kept}" if kept else "That is already your key.")
