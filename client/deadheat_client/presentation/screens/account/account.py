"""The account screen: a player's devices, their recovery code, and their data."""

from functools import partial

from deadheat_client import routes
from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.account.codes import EnterCodeModel, ShowCodeModel
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.people import own_name
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Line, Row, Stack, Text, Widget, muted, section, waiting
from deadheat_protocol.features.accounts import AccountView, DeviceView, GoBack, RemoveDevice, ShowAccount
from deadheat_protocol.features.personal_data import DeleteAccount, ExportAccount, ExportReady
from deadheat_protocol.language import tr
from deadheat_protocol.names import TAG_LENGTH, plain_name, printable
from deadheat_protocol.text.results import isolated
from deadheat_protocol.wire.api import PlayerPage

_EXPORT_NAME = "deadheat-account.json"


class AccountModel(Model):
    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app)
        self._visit = visit
        self._earlier: dict[str, Feed[PlayerPage]] = {}
        visit.request(ShowAccount(self.profile.device_label))

    def layout(self, now_ms: float) -> Screen:
        view, now = self._visit.latest(AccountView), self._visit.now
        if view is None or now.you is None or now.phase != "online":
            return Page(tr("Account"), self.back, waiting(tr("Loading…")))
        player = section(
            tr("Player"),
            own_name(self, now.you.name),
            (self._go_back(player_id) for player_id in view.earlier),
            Action("use_code", tr("I have played here before"), self.opener(EnterCodeModel, self._visit)),
        )
        data = section(
            tr("Your data"),
            Row(
                Action("export", tr("Save your data"), partial(self._visit.request, ExportAccount())),
                Action("delete", tr("Delete this player"), partial(self._delete, now.you.name), "dangerous"),
            ),
        )
        return Page(
            tr("Account"), self.back, Columns(Stack(self._recovery(view), self._devices(view)), Stack(player, data))
        )

    def update(self, now_ms: float) -> None:
        view, address = self._visit.latest(AccountView), self._visit.address
        for player_id in view.earlier if view else ():
            if player_id not in self._earlier:
                self._earlier[player_id] = Feed.of(self, address, partial(routes.player, player_id))
            self._earlier[player_id].update(now_ms)
        for ready in self._visit.take(ExportReady):
            self.fetch(address, routes.export_route(ready.path), self._save_export, self.app.warn)

    def _recovery(self, view: AccountView) -> Widget:
        make = self.opener(ShowCodeModel, self._visit, "recovery")
        if not view.has_recovery_code:
            why = muted(tr("If you lose your devices, only a recovery code brings this player back."))
            return section(tr("Recovery"), why, Action("recovery", tr("Get a recovery code"), make, "primary"))
        detail = tr("The recovery code that you have will stop working.")
        ask = self.opener(Confirm, tr("Make a new recovery code?"), detail, tr("Replace it"), make, tr("Cancel"))
        return section(
            tr("Recovery"), muted(tr("You have a recovery code.")), Action("new_recovery", tr("New recovery code"), ask)
        )

    def _devices(self, view: AccountView) -> Widget:
        add = Action("add_device", tr("Add a device"), self.opener(ShowCodeModel, self._visit, "link"))
        return section(
            tr("Devices"),
            (self._device(device, is_own=device.id == view.this_device) for device in view.devices),
            add.in_role("primary") if view.has_recovery_code else add,
        )

    def _device(self, device: DeviceView, *, is_own: bool) -> Widget:
        label = f"{printable(device.label) or tr('Device')} #{device.id[:TAG_LENGTH]}"
        if is_own:
            return Stack(Text(label), Text(tr("This device"), "muted", theme.GREEN), tight=True)
        detail = tr("{device} will no longer play as you. Any code that it made stops working.", device=isolated(label))
        remove = partial(self._visit.request, RemoveDevice(device.id))
        ask = self.opener(Confirm, tr("Remove this device?"), detail, tr("Remove"), remove, tr("Cancel"))
        return Line(Text(label), Action("remove_device", tr("Remove"), ask, subject=device.id))

    def _go_back(self, player_id: str) -> Action:
        feed = self._earlier.get(player_id)
        name = printable(feed.value.name) if feed and feed.value else plain_name(player_id)
        go_back = partial(self._visit.request, GoBack(player_id))
        return Action("go_back", tr("Go back to {name}", name=isolated(name)), go_back, subject=player_id)

    def _delete(self, name: str) -> None:
        detail = tr(
            "This cannot be undone. {name} is removed from this server, with their ratings, on every device. Their "
            'matches stay, under "Deleted player".',
            name=isolated(name),
        )
        delete = partial(self._visit.request, DeleteAccount())
        self.app.push(Confirm(self.app, tr("Delete this player?"), detail, tr("Delete"), delete, tr("Cancel")))

    def _save_export(self, data: bytes) -> None:
        if web := self.platform.web:
            web.save_file(_EXPORT_NAME, data)
        else:
            self.app.toast(tr("Saved as {file}", file=self.desktop.save_file(_EXPORT_NAME, data)))
