"""Playing a bot: a private server, a room on it, and one bot in the room."""

from deadheat_client.address import Address
from deadheat_client.hosting.children import Child, start_bot, start_private_server
from deadheat_client.presentation import theme
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import Notice, draw_wait
from deadheat_client.window.match.versus import VersusScreen
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.ui import Ui
from deadheat_client.window.visit import Visit
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.messages import CreateRoom, Ready

FIRST_SKILL = "easy"


def bot_name(skill: str) -> str:
    return f"{skill.title()} Bot"


class BotMatchScreen(Screen):
    """Shows the wait, and then stays under the match to stop what it started."""

    refresh_ms = theme.SPINNER_MS

    def __init__(self, app: App, game: str, skill: str) -> None:
        super().__init__(app)
        self._game, self._skill = game, skill
        self._server = start_private_server()
        self._visit: Visit | None = None
        self._bot: Child | None = None
        self.work(self._server.wait_ready, self._connect, self._fail)

    def update(self, now_ms: float) -> None:
        if self._visit and self.on_top:
            try:
                self._follow(self._visit)
            except DeadHeatError as error:
                self._fail(str(error))

    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.backdrop()
        draw_wait(ui, f"Waiting for the {self._skill} bot" if self._bot else "Starting a server", self.close, now_ms)

    def closed(self) -> None:
        if self._visit:
            self._visit.online.close()
        if self._bot:
            self._bot.stop(wait=False)
        self._server.stop(wait=False)

    def _connect(self, address: Address) -> None:
        self._visit = Visit(address, self.app.profile.identity(self.app.name))
        self._visit.request(CreateRoom(self._game))

    def _follow(self, visit: Visit) -> None:
        visit.look()
        self._server.check()
        if self._bot:
            self._bot.check()
        if visit.now.failure:
            self._fail(visit.now.failure)
        elif visit.now.in_match:
            self.app.push(VersusScreen(self.app, visit.online, visit.address, on_leave=self.close))
        elif self._bot is None and (room := visit.now.status.room):
            name = bot_name(self._skill)
            self._bot = start_bot(visit.address, self._game, skill=self._skill, room=room.code, name=name)
            visit.request(Ready(True))

    def _fail(self, reason: str) -> None:
        self.close()
        self.app.push(Notice(self.app, "The match could not start", reason))
