"""A replay with its playhead, and the photo finish."""

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.match import match_screen, small_button
from deadheat_client.browser.widgets import (
    actions,
    button,
    card,
    choice,
    headline,
    muted,
    page,
    picture,
    stack,
    text,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.models.match.viewer import ViewerModel

_SEEK_STEPS = 1000


@layout.register
def viewer(model: ViewerModel, now_ms: float) -> Element:
    seek = html(
        "input",
        type="range",
        min=0,
        max=_SEEK_STEPS,
        value=round(model.progress * _SEEK_STEPS),
        aria_label="Position",
        aria_valuetext=model.elapsed,
        on_input=lambda event: model.seek(int(event.value) / _SEEK_STEPS),
    )
    calls = (html("i", style={"left": f"{share:.1%}"}) for share in model.calls)
    controls = html(
        ".row.replay-controls",
        html(".row.seek", html("span", seek, calls), html("span.muted", model.elapsed)),
        map(small_button, model.footer),
        button(*model.photo_finish, colour=theme.GOLD),
        button(*model.link.copy) if model.link else None,
        choice("Speed", model.speeds, model.replay.speed, model.set_speed),
    )
    return match_screen(model, below=controls)


@layout.register
def photo_finish(model: PhotoFinishModel, now_ms: float) -> Element:
    moving = model.playhead_ms is not None
    stills = picture("The moment of the call", model.paint_stills, (600, 400), moving=moving)
    chart = picture("The scores through the match", model.paint_chart, (460, 150))
    side = [muted(model.no_calls)]
    if contest := model.contest:
        tabs = [
            card(action.run, muted(action.label), html("b", margin), colour=theme.GOLD, chosen=index == model.chosen)
            for index, (action, margin) in enumerate(model.tabs)
        ]
        lanes = picture("When each click was made, and when it arrived", model.paint_lanes, (430, 290), moving=moving)
        icon = icons.PAUSE if moving else icons.PLAY
        side = [
            html(".call-tabs", tabs),
            headline(model.headline, theme.GOLD),
            text(contest.sentence),
            lanes,
            muted(model.legend),
            actions(button(*model.slow_motion, colour=theme.GOLD, icon=icon, primary=True)),
        ]
    body = html(".photo-finish", stills, stack(side), chart)
    return page(model.title, model.back, body, note=model.note, colour=theme.GOLD)
