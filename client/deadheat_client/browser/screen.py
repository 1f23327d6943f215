"""The whole page, from the navigator: its HTML, its title and its address."""

from collections.abc import Callable

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout, link_to
from deadheat_client.browser.layouts.match import match_screen
from deadheat_client.browser.widgets import accent, button, row, text
from deadheat_client.presentation import theme
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.presentation.models.match.versus import VersusModel
from deadheat_client.presentation.models.model import Model
from deadheat_client.presentation.models.navigator import Navigator
from deadheat_client.presentation.models.offer import OfferModel
from deadheat_client.presentation.models.watching.spectate import SpectateModel

_PRODUCT = "Dead Heat"


def screen_of(navigator: Navigator, now_ms: float, reload: Callable[[], None] | None) -> Element:
    """`reload` is given once the server has a newer client than this one."""
    toasts = _toasts(navigator)
    if reload and not navigator.playing:
        news = text("The server has been updated."), button("Reload", reload, colour=theme.GOLD)
        toasts.append(html("div", row(news), style=accent(theme.GOLD)))
    screens = [_keyed(layout(model, now_ms), model) for model in navigator.visible]
    whole = html(".whole", screens)
    # A dialog dims whatever is outside it, and hides that from screen readers.
    holder = screens[-1] if screens[-1].tag == "dialog" else whole
    holder.children.append(html(".stack.toasts", toasts, role="status", key="toasts"))
    return whole


def inset_of(navigator: Navigator, now_ms: float) -> Element:
    """The server's page has its own landmarks and its own list of matches, so this is only the picture."""
    top = navigator.top
    if not isinstance(top, SpectateModel):
        shown = layout(top, now_ms)
    elif top.frame:
        shown = match_screen(top, footer=button(*top.mute, colour=theme.MUTED))
    else:
        shown = layout(top, now_ms) if top.report else html("div")
    return html("", _keyed(shown._replace(tag="div"), top), html(".stack.toasts", _toasts(navigator), role="status"))


def title_of(navigator: Navigator) -> str:
    """It is all that a hidden tab can show."""
    top = navigator.top
    if isinstance(top, VersusModel) and not top.report:
        return f"▶ Your match is on · {_PRODUCT}"
    if isinstance(top, OfferModel):
        return f"▶ {top.title} · {_PRODUCT}"
    title = top.frame.title if isinstance(top, MatchModel) and top.frame else getattr(top, "title", None)
    return f"{title} · {_PRODUCT}" if title else _PRODUCT


def link_of(navigator: Navigator) -> str:
    return next(filter(None, map(link_to, reversed(navigator.models))), "/play")


def _toasts(navigator: Navigator) -> list[Element]:
    return [html("p", toast.message, style=accent(toast.colour)) for toast in navigator.toasts]


def _keyed(element: Element, model: Model) -> Element:
    """So that a new screen is made of new elements, and starts at its top with the focus on its first control."""
    return element._replace(attributes={**element.attributes, "key": f"{id(model)} {element.attributes.get('class')}"})
