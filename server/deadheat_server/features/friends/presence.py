"""Who is around: each player's online friends, the strangers who are open to a challenge, and invitations to rooms."""

from functools import partial
from itertools import islice

from msgspec import Struct, field
from msgspec.structs import replace

from deadheat_protocol.features.friends import MOST_OTHERS, Around, FollowPeople, InviteFriend, OnlineFriend
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import shown_names
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import Bucket
from deadheat_server.features.friends.friendships import Friendships
from deadheat_server.features.rooms.feature import RoomFeature
from deadheat_server.features.social.privacy import PrivacyChoices

REFRESH_MS = 1000
MOST_REFRESHED = 5
"""How many followers are brought up to date in one round of the lobby. In a larger crowd each waits longer."""
MOST_SKIPPED = 200
"""How many followers one round may pass over because they are in a match."""
INVITATION_BURST = 10
INVITATION_REFILL_MS = 60_000


class _Follower(Struct):
    told: Around | None = None
    looked_ms: int = 0
    allowed: Bucket = field(default_factory=lambda: Bucket(3, 15_000))
    """Limits how often the follower is answered out of turn."""


class _Invitations(Struct):
    """The friends whom a guest has invited to the room with this code."""

    code: str = ""
    friends: set[str] = set()
    allowed: Bucket = field(default_factory=lambda: Bucket(INVITATION_BURST, INVITATION_REFILL_MS))


class Presence(Feature):
    """Followers take turns to be brought up to date. Telling every friend of every change would cost as much as the
    number of changes times the number of friends, whereas turns cost the same in any crowd.
    """

    requests = FollowPeople, InviteFriend

    def __init__(self, lobby: Lobby, friendships: Friendships, *, is_public: bool) -> None:
        self._lobby, self._friendships, self._is_public = lobby, friendships, is_public
        self._privacy, self._rooms = lobby.feature(PrivacyChoices), lobby.feature(RoomFeature).rooms
        self._followers: dict[Guest, _Follower] = {}
        """The guests who asked who is around. The one whose turn is next comes first."""
        self._free: dict[Guest, OnlineFriend] = {}
        """The guests who were open to a challenge when their status last changed, as their friends see them."""
        self._open: dict[Guest, None] = {}
        """The free guests who are listed to strangers."""
        self._invitations: dict[Guest, _Invitations] = {}

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        if isinstance(message, InviteFriend):
            self._invite(guest, message.player, now_ms)
        elif self._followers.setdefault(guest, _Follower()).allowed.take(now_ms):
            self._refresh(guest, now_ms)

    def signed_up(self, guest: Guest) -> None:
        # Only an account from before there was a list has to be asked first.
        if self._is_public and not guest.player.bot and self._privacy.of(guest).listed is None:
            self._privacy.change(guest, partial(replace, listed=True))

    def hides(self, guest: Guest) -> bool:
        return not self._is_listed(guest)

    def arrived(self, guest: Guest, now_ms: int) -> None:
        self._followers.pop(guest, None)

    def disconnected(self, guest: Guest, now_ms: int) -> None:
        self._followers.pop(guest, None)
        self._free.pop(guest, None)
        self._open.pop(guest, None)

    def departed(self, guest: Guest, now_ms: int) -> None:
        self.disconnected(guest, now_ms)
        self._invitations.pop(guest, None)

    def before_status(self, guest: Guest) -> None:
        if is_free := guest.connection is not None and self._is_free(guest):
            self._free[guest] = OnlineFriend(guest.player, True)
        else:
            self._free.pop(guest, None)
        if is_free and self._is_listed(guest):
            self._open[guest] = None
        else:
            self._open.pop(guest, None)

    def changed(self, guest: Guest) -> None:
        self.before_status(guest)

    def tick(self, now_ms: int) -> None:
        refreshed, playing = 0, self._lobby.placements.by_player
        for guest, follower in [*islice(self._followers.items(), MOST_SKIPPED)]:
            if refreshed == MOST_REFRESHED or now_ms - follower.looked_ms < REFRESH_MS:
                break
            if guest.player.id in playing:
                self._end_turn(guest, now_ms)
            else:
                self._refresh(guest, now_ms)
                refreshed += 1

    def _end_turn(self, guest: Guest, now_ms: int) -> _Follower:
        follower = self._followers[guest] = self._followers.pop(guest)
        follower.looked_ms = now_ms
        return follower

    def _refresh(self, guest: Guest, now_ms: int) -> None:
        follower, friends = self._end_turn(guest, now_ms), self._online_friends(guest)
        around = Around(friends, *self._others(guest, friends), self._is_listed(guest))
        if around != follower.told:
            follower.told = around
            self._lobby.updates.send([guest], around)

    def _online_friends(self, guest: Guest) -> tuple[OnlineFriend, ...]:
        here = map(self._lobby.guests.get, self._friendships.of(guest).friends)
        online = [friend for friend in here if friend and self._sees_online(guest, friend)]
        return tuple(self._free.get(friend) or self._as_busy(friend, guest) for friend in online)

    def _sees_online(self, guest: Guest, friend: Guest) -> bool:
        return (
            friend.connection is not None
            and self._friendships.counts_as_friend(friend, guest.player.id)
            and not self._privacy.blocks(guest, friend.player.id)
        )

    def _as_busy(self, friend: Guest, guest: Guest) -> OnlineFriend:
        code, placement = None, self._lobby.placements.by_player.get(friend.player.id)
        if room := self._rooms.by_guest.get(friend):
            sent = self._invitations.get(friend)
            is_invited = sent and sent.code == room.code and guest.player.id in sent.friends
            code = room.code if is_invited or not room.locked or guest in room.members else None
            if room.locked:
                return OnlineFriend(friend.player, False, None, code)
        if placement is None:
            return OnlineFriend(friend.player, False, None, code)
        order = placement.order
        can_watch = order.listed and placement.running and order.setup.seats > 1
        return OnlineFriend(friend.player, False, order.match if can_watch else None, code)

    def _others(self, guest: Guest, friends: tuple[OnlineFriend, ...]) -> tuple[tuple[Player, ...], int]:
        """The strangers to show a guest, the latest to be free first, and about how many there are in all."""
        blocks, own = self._privacy.blocks, guest.player.id
        shown = {own, *(friend.player.id for friend in friends)}
        strangers = (
            other.player
            for other in reversed(self._open)
            if not (other.player.id in shown or blocks(other, own) or blocks(guest, other.player.id))
        )
        others = tuple(islice(strangers, MOST_OTHERS))
        if len(others) < MOST_OTHERS:
            return others, len(others)
        known = (guest in self._open) + sum(friend.free for friend in friends)
        return others, max(len(self._open) - known, MOST_OTHERS)

    def _is_listed(self, guest: Guest) -> bool | None:
        choice = self._privacy.of(guest).listed
        return True if choice is None and not self._is_public else choice

    def _is_free(self, guest: Guest) -> bool:
        return (
            guest.player.id not in self._lobby.placements.by_player
            and guest not in self._rooms.by_guest
            and not guest.is_simple
            and self._privacy.of(guest).challenges
            and not self._lobby.why_busy(guest)
        )

    def _invite(self, guest: Guest, friend_id: str, now_ms: int) -> None:
        room, friend = self._rooms.by_guest.get(guest), self._lobby.guests.get(friend_id)
        if room is None:
            raise RefusedError("not_in_room", sentence("Create a room first, and then invite your friend to it."))
        sent = self._invitations.setdefault(guest, _Invitations())
        if not sent.allowed.take(now_ms):
            raise RefusedError("too_many_requests", sentence("That is enough for a moment; wait a few seconds."))
        if friend is None or not self._sees_online(guest, friend):
            raise RefusedError("not_available", sentence("That friend is not online."))
        if sent.code != room.code:
            sent.code, sent.friends = room.code, set()
        sent.friends.add(friend_id)
        own_name, their_name = (shown_names([each.player])[0] for each in (guest, friend))
        text = sentence("{name} invites you to their room. Join it from the lobby.", name=own_name)
        self._lobby.updates.tell([friend], "invited", text)
        self._lobby.updates.tell([guest], "invitation_sent", sentence("You have invited {name}.", name=their_name))
        if friend in self._followers:
            # The room may have been made in this very tick, before the guest's status has changed.
            self.changed(guest)
            self._refresh(friend, now_ms)
