"""The player's inbox on a server, and the lobby's button that says when something is new in it."""

from datetime import UTC, datetime
from functools import partial

from deadheat_client.links import destination_of
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.screens.visiting import VisitingModel
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Panel, Row, Widget, muted
from deadheat_protocol.features.social import DismissLetter, Inbox, InboxItem, MarkRead
from deadheat_protocol.language import tr, trn
from deadheat_protocol.text import figures
from deadheat_protocol.text.letters import letter_words


def items_of(visit: Visit) -> tuple[InboxItem, ...]:
    inbox = visit.latest(Inbox)
    return inbox.items if inbox else ()


class InboxPart(LobbyPart):
    """Mentions letters as they come, but never during play."""

    def __init__(self, lobby: Model, visit: Visit) -> None:
        super().__init__(lobby, visit)
        self._known: set[tuple[str, int]] | None = None

    @property
    def action(self) -> Action | None:
        if not items_of(self.visit) or self.news:
            return None
        return Action("inbox", tr("Inbox"), self.lobby.opener(InboxModel, self))

    @property
    def news(self) -> Action | None:
        """The button for unread letters, which the lobby puts where a phone shows it without scrolling."""
        if not (unread := sum(not item.read for item in items_of(self.visit))):
            return None
        label = trn("Inbox: {count} new", "Inbox: {count} new", unread)
        return Action("inbox", label, self.lobby.opener(InboxModel, self), colour=theme.GOLD)

    def update(self, now_ms: float) -> None:
        if self.app.models[-1].playing or not (news := self.visit.take(Inbox)):
            return
        items = news[-1].items
        if self._known is not None and not isinstance(self.app.models[-1], InboxModel):
            for item in [each for each in items if not each.read and (each.id, each.at_s) not in self._known][:1]:
                self.app.toast(letter_words(item), theme.GOLD)
        self._known = {(item.id, item.at_s) for item in items}

    def follow(self, link: str) -> None:
        """Open a letter's link within this visit."""
        assert isinstance(self.lobby, VisitingModel)
        if any(part.open_link(link) for part in self.lobby.parts):
            return
        to, address = destination_of(link), self.visit.address
        if to.player:
            profile_opener(self.lobby, address, to.player, to.game)()
        elif to.match:
            self.app.push(OpenReplayModel(self.app, match=to.match, address=address))
        else:
            self.app.toast(tr("Update Dead Heat to open that."))


class InboxModel(Model):
    def __init__(self, app: App, part: InboxPart) -> None:
        super().__init__(app)
        self._part, self._visit = part, part.visit
        self._new: set[tuple[str, int]] = set()
        """The letters that were unread when they appeared here. They stand out until the screen is closed."""

    def layout(self, now_ms: float) -> Screen:
        empty = tr("Nothing is waiting. Runs to answer, friend requests and notices arrive here.")
        return Page(tr("Inbox"), self.back, [*map(self._letter, items_of(self._visit))] or muted(empty))

    def update(self, now_ms: float) -> None:
        unread = {(item.id, item.at_s) for item in items_of(self._visit) if not item.read}
        if self.on_top and self._visit.now.phase == "online" and unread - self._new:
            self._new |= unread
            self._visit.request(MarkRead(max(at_s for _, at_s in unread)))

    def _letter(self, item: InboxItem) -> Widget:
        follow = partial(self._part.follow, item.link)
        profile = profile_opener(self, self._visit.address, item.sender.id) if item.sender else None
        dismiss = partial(self._visit.request, DismissLetter(item.id))
        is_new = not item.read or (item.id, item.at_s) in self._new
        return Panel(
            letter_words(item),
            muted(figures.local_time(datetime.fromtimestamp(item.at_s, UTC).isoformat(), with_year=False)),
            Row(
                bool(item.link)
                and Action("open_letter", tr(item.action) or tr("Open"), follow, colour=theme.GREEN, subject=item.id),
                profile and Action("sender", tr("Profile"), profile, icon=icons.PERSON, subject=item.id, brief=True),
                Action("dismiss", tr("Dismiss"), dismiss, "back", subject=item.id),
                small=True,
            ),
            colour=theme.GOLD if is_new else None,
        )
