"""What can be watched, and watching it. TV mode fills the screen with the pictures that the window shows."""

from deadheat_client.browser.elements import Element, Picture, html
from deadheat_client.browser.layout import layout, link_to
from deadheat_client.browser.layouts.match import ending_match, match_screen
from deadheat_client.browser.platform import PagePlatform
from deadheat_client.browser.widgets import (
    absence,
    button,
    card,
    columns,
    field,
    muted,
    name,
    page,
    row,
    seat_mark,
    section,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.watching.live import LiveModel, LiveRow, RoomRow
from deadheat_client.presentation.models.watching.spectate import SpectateModel
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage


@link_to.register
def spectate_link(model: SpectateModel) -> str | None:
    return model.page


@layout.register
def spectate(model: SpectateModel, now_ms: float) -> Element:
    unattended = model.unattended(now_ms)
    if model.shows_scene:
        shown = _scene(model, now_ms, unattended)
    elif model.frame and unattended:
        shown = match_screen(model, footer=html("p.tv-caption", model.caption))
    else:
        shown = ending_match(model, now_ms)
    if not unattended:
        return shown
    wake = html(
        "", on_pointermove=lambda event: model.stir(event.at_ms), on_click=lambda event: model.stir(event.at_ms)
    )
    return shown._replace(attributes=shown.attributes | wake.attributes)


@layout.register
def live(model: LiveModel, now_ms: float) -> Element:
    listed = [*map(_match, model.matches)] or muted(model.no_matches)
    matches = section(model.matches_heading, absence(model.live) if model.live.value is None else listed)
    rooms = section(
        model.rooms_heading,
        field("Code", "Watch", model.watch_room, longest=12, capitals=True),
        [*map(_room, model.rooms)] or muted(model.no_rooms),
        button("TV mode", model.start_tv, colour=theme.MAGENTA, icon=icons.EYE),
    )
    return page(model.title, model.back, columns(matches, rooms), colour=theme.MAGENTA)


def _scene(model: SpectateModel, now_ms: float, unattended: bool) -> Element:
    def paint(painter: Painter, density: float) -> None:
        model.paint_scene(Stage(painter), model.platform.now_ms())

    assert isinstance(model.platform, PagePlatform)
    device, picture = model.platform.device, Picture(paint, model.scene_moves, None)
    canvas = html("canvas", key="scene", role="img", aria_label=model.describe_scene(now_ms), data_picture=picture)
    fill = device.canFillScreen() and button("Full screen", lambda: device.fillScreen(not device.fillsScreen()))
    controls = html(".row.match-footer", button(*model.footer[0], colour=theme.MUTED, icon=icons.LEFT), fill)
    heading = html("h1.unseen", model.intermission.title)
    return html("main.match", heading, html(".match-picture", canvas, not unattended and controls), tabindex=-1)


def _match(match: LiveRow) -> Element:
    top = html(".row.spread", html("b.tinted", match.heading), html("span.muted", match.audience))
    leaders = (row(seat_mark(seat), name(who), html("b", score)) for seat, who, score in match.leaders)
    return card(match.watch, top, leaders, colour=match.accent)


def _room(room: RoomRow) -> Element:
    return card(room.watch, row(html("b.tinted", room.code), name(room.game)), muted(room.state), colour=theme.GOLD)
