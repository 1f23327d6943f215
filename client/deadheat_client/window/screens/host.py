"""Hosting a LAN server. It runs for as long as this screen is in the stack, whatever becomes of the host's log-in."""

from functools import partial

from deadheat_client.address import Address, parse_address
from deadheat_client.hosting.children import ServerChild, start_lan_server
from deadheat_client.net.api import Api
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import counted
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import Confirm, Notice, Wait, foot
from deadheat_client.window.feed import Feed
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens.lobby import LobbyScreen
from deadheat_client.window.screens.people import draw_people
from deadheat_client.window.screens.player import PlayerScreen
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_client.window.visit import Visit
from deadheat_client.window.watching.spectate import SpectateScreen
from deadheat_protocol.api import ServerInfo
from deadheat_protocol.errors import DeadHeatError

_POLL_MS = 1000


def host(app: App) -> None:
    """Start a LAN server and join it."""
    server = start_lan_server(app.profile, f"{app.name}'s server")

    def started(address: Address) -> None:
        screen = HostScreen(app, server, address)
        app.push(screen)
        screen.play()

    def failed(reason: str) -> None:
        app.push(Notice(app, "Could not host", reason))

    app.push(Wait(app, "Starting your server", server.wait_ready, started, failed, partial(server.stop, wait=False)))


class HostScreen(Screen):
    def __init__(self, app: App, server: ServerChild, address: Address) -> None:
        super().__init__(app)
        self._server, self._address = server, address
        api = Api(address)
        self._info, self._live = Feed(self, api.info, _POLL_MS), Feed(self, api.live, _POLL_MS)
        self._pages = Pager(9)

    def play(self) -> None:
        self.app.push(LobbyScreen(self.app, Visit(self._address, self.app.profile.identity(self.app.name))))

    def update(self, now_ms: float) -> None:
        self._live.update(now_ms)
        if self.on_top:
            self._info.update(now_ms)
        try:
            self._server.check()
        except DeadHeatError as error:
            self.close()
            self.app.push(Notice(self.app, "Your server has stopped", str(error)))

    def quit_warning(self) -> str | None:
        if running := len(self._live.value.matches) if self._live.value else 0:
            matches = "A match is" if running == 1 else f"{running} matches are"
            return f"{matches} being played on your server, and would be cut short."
        return None

    def back(self) -> None:
        detail = self.quit_warning() or "Everyone here is disconnected. The rankings are kept for next time."
        self.app.push(Confirm(self.app, "Stop hosting?", detail, "Stop", self.close))

    def closed(self) -> None:
        self._server.stop(wait=False)

    def draw(self, ui: Ui, now_ms: float) -> None:
        app, info = self.app, self._info.value
        ui.page("Hosting", self.back, info.name if info else "", theme.GOLD)
        area = BODY.move_to(height=BODY.height - 76)
        if info is None:
            self._info.draw_absence(ui, area, "the address")
        else:
            _draw_address(ui, area.move_to(width=780), info)
            people = Rect(area.right - 364, area.y + 32, 364, area.height - 32)
            ui.caption(f"{counted(len(info.players), 'player')} here", (people.x, area.y + 10))
            draw_people(ui, people, self._pages, info.players, "Nobody yet. Read out the address.", self._open_player)
        play, tv, stop = columns(foot(BODY), 3)
        ui.button(play, "Play", self.play, colour=theme.GREEN, icon=icons.PLAY, primary=True)
        ui.button(tv, "TV mode", lambda: app.push(SpectateScreen(app, self._address, tv=True)), icon=icons.EYE)
        ui.button(stop, "Stop hosting", self.back, colour=theme.RED)

    def _open_player(self, player: str) -> None:
        self.app.push(PlayerScreen(self.app, self._address, player, next(iter(VIEWS)), self.app.profile.identity().id))


def _draw_address(ui: Ui, box: Rect, info: ServerInfo) -> None:
    ui.panel(box)
    words = box.inflate(-80, 0)
    if not info.addresses:
        ui.paragraph("This computer is on no network. Connect it to one, then host again.", words, centred=True)
        return
    best, *others = info.addresses
    size = min(76, 76 * words.width / ui.width(best, 76))
    ui.caption("Friends join at", (box.centerx, box.y + 110), anchor="center")
    ui.text(best, (box.centerx, box.y + 186), size, theme.GOLD, "center", bold=True, glow=True)
    page = parse_address(best).http_url
    advice = f"They pick Join a server, where this one should be listed. A browser shows the scores at {page}"
    if others:
        advice += f"\n\nIf that address does not work, try {' or '.join(others[:4])}."
    ui.paragraph(advice, words.move_to(y=box.y + 260, height=200), centred=True)
