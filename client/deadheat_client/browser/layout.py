"""Finds a model's layout. Each module of `layouts` registers its own with `@layout.register`."""

import pkgutil
from functools import singledispatch
from importlib import import_module

from deadheat_client.browser import layouts
from deadheat_client.browser.elements import Element
from deadheat_client.browser.widgets import button, dialog, page, text
from deadheat_client.presentation.models.model import Model


@singledispatch
def layout(model: Model, now_ms: float) -> Element:
    """The model as a `page`, or as a `dialog` if it is an overlay."""
    apology = text("This screen is only in the desktop client.")
    if model.overlay:
        return dialog("Not in the browser", apology, button("Back", model.back, primary=True))
    return page("Not in the browser", model.back, apology)


@singledispatch
def link_to(model: Model) -> str | None:
    """The path and query that open this model again, for the address bar. Most have none of their own."""
    return None


def load_layouts() -> None:
    for module in pkgutil.iter_modules(layouts.__path__):
        import_module(f"{layouts.__name__}.{module.name}")
