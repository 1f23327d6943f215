"""A file that is dropped on the window: a replay to watch, or a key to play with."""

from functools import partial
from pathlib import Path

from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.visiting import VisitingModel
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_protocol.language import tr


def open_dropped(app: App, path: Path) -> None:
    if path.suffix.lower() != ".pem":
        app.push(OpenReplayModel(app, path))
    elif any(isinstance(model, VisitingModel) for model in app.models):
        app.warn(tr("Leave the server first, and then drop the key again."))
    else:
        detail = tr("You become the player whose key it is. Your present key is kept beside it, in your profile.")
        app.push(
            Confirm(app, tr("Play with this key?"), detail, tr("Use it"), partial(_adopt, app, path), tr("Cancel"))
        )


def _adopt(app: App, path: Path) -> None:
    assert app.platform.desktop is not None
    kept = app.platform.desktop.adopt_key(path)
    app.toast(
        tr("You now play with that key. The old one is kept as {file}", file=kept)
        if kept
        else tr("That is already your key.")
    )
