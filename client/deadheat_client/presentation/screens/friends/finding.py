"""The screen of friends and other people: who is online, a search, and the player's own link."""

from collections.abc import Sequence

from deadheat_client import links, routes
from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.friends.circle import around_of, circle_of
from deadheat_client.presentation.screens.friends.online import friend_rows, online_friends
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.people import people_list
from deadheat_client.presentation.screens.privacy import listed_toggle
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Field
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Child, Widget, muted, section
from deadheat_protocol.features.friends import AskFriendNames, Circle, FollowPeople, FriendNames
from deadheat_protocol.language import tr, trn
from deadheat_protocol.match.results import Player
from deadheat_protocol.text.people import listed

_ASK_MS = 10_000
"""How often this screen asks who is around, since in a large crowd the lobby is slow to say so unasked."""
_LONGEST_SEARCH = 40


class FriendsModel(Model):
    def __init__(self, app: App, visit: Visit, game: str) -> None:
        super().__init__(app)
        self._visit, self._game, self._search = visit, game, ""
        self._found = Feed.of(self, visit.address, lambda: routes.search(self._search))
        self._link = SharedLink(self, visit.address, lambda address: links.meet(address, visit.your_id or ""))
        self._named: Circle | None = None
        self._ask_ms = 0.0

    def layout(self, now_ms: float) -> Screen:
        visit, circle, around = self._visit, circle_of(self._visit), around_of(self._visit)
        online = online_friends(visit)
        away = {*circle.friends} - {friend.player.id for friend in online}
        names = sorted((visit.latest(FriendNames) or FriendNames()).players, key=lambda each: each.name.casefold())
        unnamed = around.others_total - len(around.others)
        return Page(
            tr("Friends"),
            self.back,
            Field("search", tr("Find a player by name"), tr("Search"), self.search, longest=_LONGEST_SEARCH),
            self._results(),
            bool(online) and section(tr("Friends online"), friend_rows(self, visit, online, self._game)),
            self._people(tr("Away"), [each for each in names if each.id in away], "away"),
            self._people(tr("Requests sent"), [each for each in names if each.id in circle.asked], "asked"),
            not circle.friends and muted(tr("No friends yet. Open anyone's profile to add them, or share your link.")),
            self._people(tr("Open to a challenge"), around.others, "player"),
            unnamed > 0 and muted(trn("and {count} other", "and {count} others", unnamed)),
            self._link.invitation(tr("Friends can add you at")),
            listed_toggle(visit),
            colour=theme.MAGENTA,
        )

    def search(self, typed: str) -> None:
        self._search = typed.strip()
        self._found.reload()

    def update(self, now_ms: float) -> None:
        visit = self._visit
        if not self.on_top or visit.now.phase != "online":
            self._named = None
            return
        self._link.update(now_ms)
        if self._search:
            self._found.update(now_ms)
        if (circle := circle_of(visit)) != self._named:
            self._named = circle
            if circle != Circle():
                visit.request(AskFriendNames())
        if now_ms >= self._ask_ms:
            self._ask_ms = now_ms + _ASK_MS
            visit.request(FollowPeople())

    def _results(self) -> Child:
        if not self._search:
            return None
        if (found := self._found.value) is None:
            return self._found.instead()
        nobody = muted(tr("Nobody here has that name. Try a part of it."))
        return people_list(listed(found, always_tagged=True), self._open_found, "found") if found else nobody

    def _people(self, heading: str, players: Sequence[Player], card_id: str) -> Widget | None:
        return section(heading, people_list(listed(players), self._open, card_id)) if players else None

    def _open_found(self, player_id: str) -> None:
        profile_opener(self, self._visit.address, player_id)()

    def _open(self, player_id: str) -> None:
        profile_opener(self, self._visit.address, player_id, self._game)()
