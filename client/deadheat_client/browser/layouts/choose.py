"""Choosing a game, to play alone or against a bot."""

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.games import game_thumbnail
from deadheat_client.browser.widgets import button, card, choice, columns, muted, page, row, text
from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.models.choose import ChooseBotModel, ChooseSoloModel, GameChoice
from deadheat_client.presentation.views import VIEWS


@layout.register
def choose_solo(model: ChooseSoloModel, now_ms: float) -> Element:
    games = [
        _game(
            each, text(best, colour=theme.GOLD, bold=True) if (best := model.best(each.game)) else muted(model.no_best)
        )
        for each in model.games
    ]
    return page(model.title, model.back, columns(games, least_rem=15), note=model.note, colour=theme.CYAN)


@layout.register
def choose_bot(model: ChooseBotModel, now_ms: float) -> Element:
    skill = choice("Bot's skill", model.skills, model.skill, model.set_skill, theme.GREEN)
    return page(model.title, model.back, skill, columns(map(_game, model.games), least_rem=15), note=model.note)


def _game(game: GameChoice, best: Element | None = None) -> Element:
    colour, title = VIEWS[game.game].accent, html("b.tinted", wording.title(game.game).upper())
    start = card(game.start, game_thumbnail(game.game, (360, 160)), title, text(game.tagline), best, colour=colour)
    return html(
        ".stack.game-choice", start, row(game.timed and button(*game.timed, colour=colour), button(*game.guide))
    )
