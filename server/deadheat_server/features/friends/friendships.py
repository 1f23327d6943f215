"""Making and ending friendships. Each player's document lists their own side, and a request is a letter."""

from collections.abc import Callable
from functools import partial

from deadheat_protocol.features.friends import (
    MOST_FRIENDS,
    AddFriend,
    AskFriendNames,
    Circle,
    FriendNames,
    RemoveFriend,
    request_letter_id,
)
from deadheat_protocol.language import sentence, tr_later
from deadheat_protocol.match.results import Player
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.journal import ReadPlayers
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import Bucket
from deadheat_server.core.services import Services
from deadheat_server.documents import DocumentKind
from deadheat_server.features.social.inbox import Inboxes, letter
from deadheat_server.features.social.names import Names
from deadheat_server.features.social.privacy import PrivacyChoices

CIRCLE = DocumentKind("friends", Circle, Circle())
REQUEST_BURST = 30
REQUEST_REFILL_MS = 60_000

_NOBODY = Circle(), frozenset[str]()


class Friendships(Feature):
    """Two documents cannot change as one. So the asker's side of a friendship is stored first and the request is
    removed last, and if the server stops in between, accepting again finishes the job.
    """

    requests = AddFriend, RemoveFriend, AskFriendNames

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self._lobby, self._journal, self._wall_ms = lobby, services.journal, services.wall_ms
        self._inboxes, self._privacy = lobby.feature(Inboxes), lobby.feature(PrivacyChoices)
        self._names = Names(lobby, services.journal, self._named_to, self._tell_names)
        self._circles: dict[Guest, tuple[Circle, frozenset[str]]] = {}
        """Each guest's circle and the set of their friends, unpacked once because presence asks so often."""
        self._allowed: dict[Guest, Bucket] = {}

    def of(self, guest: Guest) -> Circle:
        return self._circles.get(guest, _NOBODY)[0]

    def counts_as_friend(self, guest: Guest, player_id: str) -> bool:
        """Whether a guest has agreed to be that player's friend, and has not blocked them since."""
        return player_id in self._circles.get(guest, _NOBODY)[1] and not self._privacy.blocks(guest, player_id)

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        if not self._allowed.setdefault(guest, Bucket(REQUEST_BURST, REQUEST_REFILL_MS)).take(now_ms):
            raise RefusedError("too_many_requests", sentence("That is enough for a moment; wait a few seconds."))
        match message:
            case AddFriend(other):
                self._add(guest, other, now_ms)
            case RemoveFriend(other):
                self._remove(guest, other)
            case AskFriendNames():
                self._names.tell(guest)

    def arrived(self, guest: Guest, now_ms: int) -> None:
        self._unpack(guest)
        circle = self.of(guest)
        if deleted := {*filter(self._lobby.moderation.is_deleted, circle.friends + circle.asked)}:
            self._change(guest.player.id, partial(_without, deleted))
        self._lobby.updates.send([guest], self.of(guest))

    def departed(self, guest: Guest, now_ms: int) -> None:
        self._circles.pop(guest, None)
        self._allowed.pop(guest, None)

    def _add(self, guest: Guest, other: str, now_ms: int) -> None:
        circle = self.of(guest)
        was_asked = any(each.id == request_letter_id(other) for each in self._inboxes.letters(guest))
        if other == guest.player.id:
            raise RefusedError("not_available", sentence("You cannot add yourself as a friend."))
        if self._privacy.blocks(guest, other):
            raise RefusedError("not_available", sentence("Unblock that player first."))
        if other in circle.friends + circle.asked and not was_asked:
            return
        if len(circle.friends) >= MOST_FRIENDS:
            text = sentence("You can have at most {most} friends. Remove one first.", most=MOST_FRIENDS)
            raise RefusedError("too_many_friends", text)
        if not was_asked:
            self._inboxes.check_rate(guest, now_ms)
        self._journal.ask(ReadPlayers((other,)), partial(self._looked_up, guest, other))

    def _looked_up(self, guest: Guest, other: str, found: list[Player], now_ms: int) -> None:
        if not found or self._is_gone(other):
            self._lobby.updates.tell([guest], "no_such_player", sentence("This server has no such player."))
        else:
            self._change(guest.player.id, partial(_with_asked, other))
            self._change(other, partial(_with_friend_if_asked, guest.player.id), partial(self._answered, guest, other))

    def _answered(self, guest: Guest, other: str, theirs: Circle) -> None:
        """Go on with a request to add a friend, now that the store has said whether they had asked too."""
        own, now_s = guest.player.id, self._wall_ms() // 1000
        if own in theirs.friends:
            self._change(own, partial(_with_friend_if_asked, other))
            self._inboxes.remove(own, request_letter_id(other))
            text = sentence("{name} is now your friend.", name="")
            self._inboxes.remove(other, request_letter_id(own))
            self._inboxes.put(other, letter(f"befriended/{own}", text, now_s, sender=own))
        elif own in theirs.asked:
            self._change(own, partial(_without, {other}))
            self._lobby.updates.tell([guest], "too_many_friends", sentence("Their list of friends is full."))
        elif other in self.of(guest).asked:
            self._inboxes.remove(own, request_letter_id(other))
            text, link = sentence("{name} wants to be your friend.", name=""), f"/play?accept={own}"
            request = letter(request_letter_id(own), text, now_s, sender=own, link=link, action=tr_later("Accept"))
            self._inboxes.put(other, request)

    def _remove(self, guest: Guest, other: str) -> None:
        own, circle = guest.player.id, self.of(guest)
        if other in circle.friends + circle.asked:
            self._change(own, partial(_without, {other}))
            self._change(other, partial(_without, {own}))
            self._inboxes.remove(other, request_letter_id(own))

    def _change(
        self, player_id: str, edit: Callable[[Circle], Circle], then: Callable[[Circle], object] | None = None
    ) -> None:
        if self._lobby.moderation.is_deleted(player_id):
            return
        try:
            self._lobby.documents.change(CIRCLE, player_id, edit, partial(self._stored, player_id, then))
        except RefusedError as refusal:
            # Most changes follow an answer from the store, when there is no request left to refuse.
            if guest := self._lobby.guests.get(player_id):
                self._lobby.updates.send([guest], refusal.message)
        if guest := self._lobby.guests.get(player_id):
            self._unpack(guest)

    def _stored(self, player_id: str, then: Callable[[Circle], object] | None, circle: Circle) -> None:
        if guest := self._lobby.guests.get(player_id):
            self._unpack(guest)
            self._lobby.updates.send([guest], circle)
        if then:
            then(circle)

    def _unpack(self, guest: Guest) -> None:
        circle = self._lobby.documents.get(CIRCLE, guest)
        self._circles[guest] = (circle, frozenset(circle.friends)) if circle != _NOBODY[0] else _NOBODY

    def _is_gone(self, player_id: str) -> bool:
        return player_id in self._lobby.moderation.players or self._lobby.moderation.is_deleted(player_id)

    def _named_to(self, guest: Guest) -> list[str]:
        circle = self.of(guest)
        return [each for each in circle.friends + circle.asked if not self._lobby.moderation.is_deleted(each)]

    def _tell_names(self, guest: Guest, players: dict[str, Player]) -> None:
        self._lobby.updates.send([guest], FriendNames(tuple(players.values())))


def _with_asked(other: str, circle: Circle) -> Circle:
    if other in circle.friends + circle.asked:
        return circle
    return Circle(circle.friends, (*circle.asked, other)[-MOST_FRIENDS:])


def _with_friend_if_asked(other: str, circle: Circle) -> Circle:
    if other not in circle.asked or len(circle.friends) >= MOST_FRIENDS:
        return circle
    return Circle((*circle.friends, other), _without({other}, circle).asked)


def _without(others: set[str], circle: Circle) -> Circle:
    friends, asked = (tuple(each for each in ids if each not in others) for ids in (circle.friends, circle.asked))
    return Circle(friends, asked)
