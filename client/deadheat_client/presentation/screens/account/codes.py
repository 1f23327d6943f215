"""Showing a code on one device, and using it on another."""

from collections.abc import Callable
from functools import partial

from deadheat_client.presentation import theme
from deadheat_client.presentation.platform import Web
from deadheat_client.presentation.screens.dialogs import Confirm, cancel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.sharing import SharedLink, qr_code
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action, Field, FileChooser
from deadheat_client.presentation.ui.screens import Dialog, Page, Screen
from deadheat_client.presentation.ui.widgets import Row, Stack, Text, muted, problem, waiting
from deadheat_protocol.features.accounts import (
    LINK_CODE_S,
    AccountView,
    CodeKind,
    MakeCode,
    NewAccountCode,
    UseCode,
    clean_account_code,
    code_link,
)
from deadheat_protocol.language import tr
from deadheat_protocol.names import TextError
from deadheat_protocol.text.results import isolated

_ANSWER_MS = 5000
"""How long a request may go unanswered before the player can make it again."""
_REFUSALS = "wrong_code", "expired_code", "own_code", "too_many_guesses", "too_many_devices", "banned_player"


class ShowCodeModel(Model):
    refresh_ms = 1000

    def __init__(self, app: App, visit: Visit, kind: CodeKind) -> None:
        super().__init__(app)
        self._visit, self._kind = visit, kind
        self._link = SharedLink(self, visit.address, lambda address: code_link(address.http_url, self.code))
        self._ask()

    def layout(self, now_ms: float) -> Screen:
        title = tr("Add a device") if self._kind == "link" else tr("Your recovery code")
        url, waited_ms = self._link.url, now_ms - self._asked_ms
        again = Action("new_code", tr("New code"), self._ask, "primary")
        if not self.code or url is None:
            return Page(title, self.back, waiting(""), actions=waited_ms > _ANSWER_MS and again)
        if self._kind == "link" and waited_ms >= 1000 * LINK_CODE_S:
            return Page(title, self.back, problem(tr("That code has expired.")), actions=again)
        if self._kind == "link":
            advice = tr(
                'On your other device, scan this. Or join this server there, and choose "I have played here before".'
            )
            warning = tr("It works once, for ten minutes. Whoever has it can play as you.")
        else:
            advice = tr("Write it down, or take a picture of it. It brings your player back if you lose every device.")
            warning = tr("It works once, and is not shown again. Whoever has it can play as you.")
        shown = Text(self.code, "large" if self._kind == "link" else "bold", theme.GOLD)
        actions = (
            Action("copy_code", tr("Copy link"), partial(self._copy, url)),
            Action("done", tr("Done"), self.close, "primary"),
        )
        return Page(
            title, self.back, Stack(advice, shown, qr_code(url, 200), muted(warning), centred=True), actions=actions
        )

    def update(self, now_ms: float) -> None:
        self._link.update(now_ms)
        for made in self._visit.take(NewAccountCode):
            if made.kind == self._kind:
                self.code = made.code
                self.app.redraw()

    def _ask(self) -> None:
        self.code, self._asked_ms = "", self.platform.now_ms()
        self._visit.forget(NewAccountCode)
        self._visit.request(MakeCode(self._kind))

    def _copy(self, url: str) -> None:
        self.platform.copy(url)
        self.app.toast(tr("The link is copied."))


class EnterCodeModel(Model):
    """Takes a code that is typed, or asks about one that came in a link."""

    overlay = True

    def __init__(self, app: App, visit: Visit, linked: str = "") -> None:
        super().__init__(app)
        self.problem = self._typed = ""
        self._visit, self._linked = visit, linked
        self._sent_ms: float | None = None

    def layout(self, now_ms: float) -> Screen:
        if self._sent_ms is not None:
            return Dialog(
                tr("Checking the code"), waiting(""), actions=Action("close", tr("Close"), self.close, "back")
            )
        if self._linked:
            detail = tr("This device will play as the player who made the link. Go on only if that is you.")
            add = Action("add_this_device", tr("Add this device"), partial(self._use, self._linked), "primary")
            return Dialog(tr("Add this device?"), detail, self._leaving(), actions=(add, cancel(self.close)))
        web = self.platform.web
        return Dialog(
            tr("I have played here before"),
            tr('Type your recovery code, or the code from Account, "Add a device" on your other device.'),
            Field(
                "account_code",
                tr("Code"),
                tr("Use code"),
                self._submit,
                "primary",
                start=self._typed,
                hint="7KQM-2XDF",
                longest=300,
                capitals=True,
            ),
            problem(self.problem),
            web is not None
            and Row(
                FileChooser("saved_key", tr("I saved a key file from this page"), partial(self._open_key, web)),
                small=True,
            ),
            actions=cancel(self.close),
        )

    def update(self, now_ms: float) -> None:
        if self._sent_ms is not None and now_ms - self._sent_ms > _ANSWER_MS:
            self.refuse(tr("The server has not answered yet."))

    def refuse(self, why: str) -> None:
        self.problem, self._linked, self._sent_ms = why, "", None
        self.app.redraw()

    def _leaving(self) -> str:
        """What happens to the present player, if they have anything to lose."""
        view, you = self._visit.latest(AccountView), self._visit.now.you
        if not (view and you and view.has_results):
            return ""
        return tr(
            "This device now plays as {name}, who has results. You can go back to them under Account.",
            name=isolated(you.name),
        )

    def _submit(self, typed: str) -> None:
        self._typed = typed
        if (code := self._cleaned(typed)) and (leaving := self._leaving()):
            use = partial(self._use, code)
            self.app.push(Confirm(self.app, tr("Play as another player?"), leaving, tr("Use code"), use, tr("Cancel")))
        elif code:
            self._use(code)

    def _use(self, typed: str) -> None:
        if code := self._cleaned(typed):
            self._sent_ms = self.platform.now_ms()
            self._visit.request(UseCode(code, self.profile.device_label))

    def _cleaned(self, typed: str) -> str | None:
        try:
            return clean_account_code(typed)
        except TextError as error:
            self.refuse(tr(str(error)))
            return None

    def _open_key(self, web: Web, content: bytes) -> None:
        if (use := web.read_key(content)) is None:
            self.refuse(tr("That is the key that you already have."))
            return
        detail = tr("This browser's present player will be gone from it, unless you have their recovery code.")
        self.app.push(Confirm(self.app, tr("Use this key?"), detail, tr("Use it"), use, tr("Cancel")))


def show_refusals(app: App, visit: Visit) -> None:
    """Put the server's refusal of a code beside the field in which it was typed."""
    if isinstance(top := app.models[-1], EnterCodeModel):
        with visit.online.session() as session:
            for notice in [notice for notice in session.notices if notice.code in _REFUSALS]:
                session.notices.remove(notice)
                top.refuse(notice.text)


class RetiredModel(Model):
    overlay = True

    def __init__(self, app: App, begin_afresh: Callable[[], None]) -> None:
        super().__init__(app)
        self._begin_afresh = begin_afresh

    def layout(self, now_ms: float) -> Screen:
        return Dialog(
            tr("This device has no player"),
            tr("This device was removed from its player, or that player was deleted."),
            muted(tr("You can begin as a new player, and then use a code if you have one.")),
            actions=(Action("begin_afresh", tr("Begin as a new player"), self._begin, "primary"), cancel(self.close)),
            colour=theme.ORANGE,
        )

    def _begin(self) -> None:
        self.close()
        self._begin_afresh()
