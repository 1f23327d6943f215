"""Lists of players, any of whom can be picked."""

from collections.abc import Callable, Iterable
from functools import partial

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.rename import RenameModel
from deadheat_client.presentation.ui.controls import Action, Card
from deadheat_client.presentation.ui.widgets import Columns, NameTag
from deadheat_protocol.language import tr, trn
from deadheat_protocol.text.people import Name
from deadheat_protocol.text.results import isolated


def people_list(names: Iterable[Name], on_pick: Callable[[str], object], card_id: str = "player") -> Columns:
    return Columns((Card(card_id, name.id, partial(on_pick, name.id), NameTag(name)) for name in names), least_em=11)


def players_here(count: int) -> str:
    return trn("{count} player here", "{count} players here", count)


def own_name(model: Model, name: str = "") -> Action:
    """The button that shows the player's name, and changes it."""
    label = tr("Playing as {name}", name=isolated(name or model.app.name))
    return Action("rename", label, model.opener(RenameModel), icon=icons.PERSON, colour=theme.MAGENTA)
