"""The account's place in the lobby, and what follows from logging in as it."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.account.account import AccountModel
from deadheat_client.presentation.screens.account.codes import EnterCodeModel, RetiredModel, show_refusals
from deadheat_client.presentation.screens.account.sync import ProgressSync
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.screens.visiting import VisitingModel
from deadheat_client.presentation.ui.controls import Action
from deadheat_protocol.features.accounts import AccountView, KeyRetired, ShowAccount, Switched
from deadheat_protocol.language import tr
from deadheat_protocol.match.results import Player
from deadheat_protocol.text.results import isolated


class AccountPart(LobbyPart):
    def __init__(self, lobby: Model, visit: Visit) -> None:
        super().__init__(lobby, visit)
        self.has_switched = False
        self._profile, self._sync = lobby.profile, ProgressSync(lobby.platform, visit)
        self._you: Player | None = None
        self._linked_code: str | None = None
        self._news_count = -1
        visit.keep_requesting(ShowAccount(self._profile.device_label))

    @property
    def action(self) -> Action | None:
        """The way to the account, worded for what this player most likely wants of it."""
        view, account = self.visit.latest(AccountView), self.lobby.opener(AccountModel, self.visit)
        if view and not view.has_recovery_code and (view.has_results or self._sync.has_shared):
            return Action("keep_player", tr("Keep your player"), account, icon=icons.PERSON, colour=theme.GOLD)
        if view and len(view.devices) == 1 and not (view.has_recovery_code or view.earlier):
            return Action(
                "played_before", tr("I have played here before"), self.lobby.opener(EnterCodeModel, self.visit)
            )
        return Action("account", tr("Account"), account, icon=icons.PERSON)

    def offer_code(self, code: str) -> None:
        """Ask, once logged in, whether to use the code of a link."""
        self._linked_code = code

    def update(self, now_ms: float) -> None:
        now = self.visit.now
        if now.phase == "online" and now.you and now.you != self._you:
            self._welcome(now.you, is_first=self._you is None)
            self._you = now.you
        self._sync.update()
        show_refusals(self.app, self.visit)
        if self._linked_code is not None and self._you and self.lobby.on_top and self.visit.latest(AccountView):
            self.app.push(EnterCodeModel(self.app, self.visit, self._linked_code))
            self._linked_code = None
        if now.news_count != self._news_count:
            self._news_count = now.news_count
            if self.visit.take(Switched):
                self.lobby.close()
                self._rejoin().has_switched = True
            elif self.visit.take(KeyRetired):
                self._profile.hold_seat(self.visit.address, None)
                self.lobby.close()
                self.app.push(RetiredModel(self.app, self._begin_afresh))

    def _welcome(self, you: Player, *, is_first: bool) -> None:
        profile, address, web = self._profile, self.visit.address, self.lobby.platform.web
        profile.note_account(address, you.id, self.app.name, switched=self.has_switched and is_first)
        if not is_first:
            return
        # A window plays on many servers, so it takes a name only from an account that it was added to.
        follows = web or (profile.membership(address).since_s and not profile.saved.name_is_chosen)
        if follows and self.app.name == profile.preferences.name:
            profile.take_name(address, you.name)
        if self.has_switched:
            self.app.toast(tr("You are now playing as {name}.", name=isolated(you.name)))
        if web:
            web.renew_cookie()

    def _rejoin(self) -> "AccountPart":
        assert isinstance(self.lobby, VisitingModel)
        lobby = type(self.lobby)(self.app, Visit(self.lobby.platform, self.visit.address, self.app.name))
        self.app.push(lobby)
        return lobby.part(AccountPart)

    def _begin_afresh(self) -> None:
        self._profile.begin_afresh(self.visit.address, forget_name=bool(self.lobby.platform.web))
        part = self._rejoin()
        if self._linked_code is not None:
            part.offer_code(self._linked_code)
