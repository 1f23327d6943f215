"""The list of tournaments, the form that makes one, and the organiser's controls."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.models.tournaments.listing import ListingModel
from deadheat_client.presentation.models.tournaments.making import MakingModel
from deadheat_client.presentation.models.tournaments.organiser import OrganiserModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens.people import draw_people
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui, foot
from deadheat_protocol.features.tournaments import MAX_TITLE


class ListingScreen(Screen[ListingModel]):
    def __init__(self, model: ListingModel) -> None:
        super().__init__(model)
        self._code, self._pager = TextField("tournament code", hint=model.hint, limit=16), Pager(6)

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, colour=theme.GOLD)
        side = Rect(BODY.x, BODY.y + 32, 400, 76)
        ui.button(side, *model.make, colour=theme.GOLD, icon=icons.CROWN, primary=True, size=theme.LARGE)
        self._code.draw(ui, (side.x, side.y + 108, side.width - 110, 56), self._open_typed)
        ui.button((side.right - 100, side.y + 108, 100, 56), "Open", self._open_typed)
        if model.resume:
            ui.button((side.x, side.y + 180, side.width, 56), *model.resume, colour=theme.GREEN, icon=icons.RIGHT)
        area = Rect(side.right + 32, side.y, BODY.right - side.right - 32, BODY.bottom - side.y)
        ui.caption(model.heading, (area.x, BODY.y + 10))
        if model.listed.value is None:
            ui.absence(area, model.listed)
            return
        for each, box in self._pager.show(ui, area, model.rows, model.empty):
            ui.card(box, each.code, each.open, theme.GOLD)
            ui.text(each.code, (box.right - 18, box.centery), theme.LARGE, theme.GOLD, "midright", bold=True)
            ui.text(each.title, (box.x + 18, box.centery - 14), bold=True, max_width=box.width - 180)
            ink = theme.GREEN if each.inviting else theme.MUTED
            ui.text(each.detail, (box.x + 18, box.centery + 16), theme.SMALL, ink, max_width=box.width - 180)

    def _open_typed(self) -> None:
        self.model.open(self._code.value)


class MakingScreen(Screen[MakingModel]):
    def __init__(self, model: MakingModel) -> None:
        super().__init__(model)
        self._title = TextField("title", hint=model.hint, limit=MAX_TITLE)

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, colour=theme.GOLD)
        left, right = columns(BODY.move_to(height=56, y=BODY.y + 32), 2, 32)
        self._title.draw(ui, left, self._create)
        ui.choice(left.move(0, 76), "format", model.formats, model.plan.format, model.set_format, theme.GOLD)
        ui.paragraph(model.about, left.move(0, 148).move_to(height=130), 19)
        ui.slider(left.move(0, 290), *model.length, colour=theme.GOLD)
        ui.caption(model.games_heading, (right.x, BODY.y + 10))
        for game, box in zip(model.games, rows(right.move_to(height=188), len(model.games), 10), strict=True):
            ui.toggle(box, *game)
        for index, switch in enumerate(model.switches):
            ui.toggle(right.move(0, 224 + 66 * index), *switch, theme.CYAN)
        estimate, create = columns(BODY.move_to(height=76, bottom=BODY.bottom), 2, 32)
        ui.text(model.estimate, estimate.center, theme.LARGE, theme.CYAN, "center", max_width=estimate.width)
        ui.button(create, model.create_label, self._create, colour=theme.GREEN, primary=True, size=theme.LARGE)

    def _create(self) -> None:
        self.model.create(self._title.value)


class OrganiserScreen(Screen[OrganiserModel]):
    def __init__(self, model: OrganiserModel) -> None:
        super().__init__(model)
        self._players, self._matches = Pager(8, key="players"), Pager(8, key="matches")

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, colour=theme.GOLD)
        bots, players, matches = columns(Rect(BODY.x, BODY.y + 32, BODY.width, BODY.height - 32), 3, 24)
        for heading, box in zip(
            (model.bots_heading, model.players_heading, model.matches_heading), (bots, players, matches), strict=True
        ):
            ui.caption(heading, (box.x, BODY.y + 10))
        line = bots.move_to(height=56)
        ui.choice(line, "skill", model.skills, model.skill, model.set_skill)
        ui.slider(line.move(0, 68), "How many", model.bot_count, model.bot_counts, model.set_bot_count)
        ui.button(line.move(0, 136), *model.add_bots, icon=icons.BOT, primary=True, key="add bots")
        ui.paragraph(model.bots_note, line.move(0, 206), theme.SMALL)
        ui.caption(model.tv_heading, (line.x, line.y + 292))
        ui.button(line.move(0, 312), *model.tv, colour=theme.MAGENTA, icon=icons.EYE)
        ui.paragraph(model.tv_note, line.move(0, 378).move_to(height=80), 14)
        ui.button(foot(bots), *model.cancel, colour=theme.RED, icon=icons.CROSS)
        draw_people(ui, players, self._players, model.players, model.no_players, model.remove)
        for action, box in self._matches.show(ui, matches, model.matches, model.no_matches):
            ui.button(box, *action, size=19)
