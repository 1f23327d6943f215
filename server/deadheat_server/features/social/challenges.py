"""Challenges: one player asks another for a duel."""

from itertools import takewhile

from msgspec import Struct

from deadheat_protocol.features.ghosts import ChallengeMissed
from deadheat_protocol.features.social import AnswerChallenge, SendChallenge
from deadheat_protocol.language import sentence
from deadheat_protocol.names import shown_names
from deadheat_protocol.timing import CHALLENGE_MS
from deadheat_protocol.wire.messages import DuelChallenge, FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature, StatusFields
from deadheat_server.core.lobby.guest import Guest, shared_version
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import Bucket
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.features.rooms.feature import RoomFeature
from deadheat_server.features.social.privacy import PrivacyChoices

MOST_RECEIVED = 5
CHALLENGE_BURST = 5
CHALLENGE_REFILL_MS = 60_000
DECLINED_MS = 60_000
"""For this long after a challenge is declined, its sender cannot challenge the same player again."""


class _Challenge(Struct, eq=False):
    sender: Guest
    receiver: Guest
    game: str
    made_ms: int

    def opponent(self, guest: Guest) -> Guest:
        return self.receiver if guest is self.sender else self.sender


class Challenges(Feature):
    """The open challenges. A player has at most one out, and both sides keep their place in the queue until it is
    accepted.
    """

    requests = SendChallenge, AnswerChallenge

    def __init__(self, lobby: Lobby, privacy: PrivacyChoices) -> None:
        self._lobby, self._privacy = lobby, privacy
        self._guests, self._updates = lobby.guests, lobby.updates
        self._duels, self._rooms = lobby.feature(QueueFeature).duels, lobby.feature(RoomFeature).rooms
        self._by_sender: dict[Guest, _Challenge] = {}
        """The open challenges by their sender, oldest first."""
        self._by_guest: dict[Guest, list[_Challenge]] = {}
        self._declined: dict[tuple[str, str], int] = {}
        """When each challenge was declined, by the ids of its sender and receiver, oldest first."""
        self._allowed: dict[Guest, Bucket] = {}

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        assert isinstance(message, SendChallenge | AnswerChallenge)
        other = self._guests.get(message.player)
        theirs = self._by_sender.get(other) if other else None
        theirs = theirs if theirs and theirs.receiver is guest else None
        if isinstance(message, SendChallenge):
            if theirs and theirs.game == message.game:
                self._accept(theirs, now_ms)
            else:
                self._send(guest, message.player, message.game, now_ms)
        elif message.accept:
            if theirs is None:
                raise RefusedError("no_challenge", sentence("That challenge has been withdrawn, or has run out."))
            self._accept(theirs, now_ms)
        elif theirs:
            self._decline(theirs, sentence("{name} declined your challenge.", name=_name(guest)), now_ms)
        elif (own := self._by_sender.get(guest)) and own.receiver is other:
            self._close(own)

    def disconnected(self, guest: Guest, now_ms: int) -> None:
        self.call_off(guest)

    def departed(self, guest: Guest, now_ms: int) -> None:
        self._allowed.pop(guest, None)

    def tick(self, now_ms: int) -> None:
        for challenge in [*takewhile(lambda c: now_ms - c.made_ms >= CHALLENGE_MS, self._by_sender.values())]:
            self._decline(
                challenge, sentence("{name} did not answer your challenge.", name=_name(challenge.receiver)), now_ms
            )
        while self._declined and now_ms - self._declined[oldest := next(iter(self._declined))] >= DECLINED_MS:
            del self._declined[oldest]

    def before_status(self, guest: Guest) -> None:
        """Drop the challenges of a guest who has gone to do something else, and those that they no longer take."""
        if guest not in self._by_guest:
            return
        if self._why_engaged(guest):
            self.call_off(guest)
        for challenge in [*self._by_guest.get(guest, ())]:
            if challenge.receiver is guest and not self._privacy.takes_challenges(guest, challenge.sender):
                self._refuse(challenge, sentence("{name} declined your challenge.", name=_name(guest)))

    def call_off(self, guest: Guest) -> None:
        for challenge in [*self._by_guest.get(guest, ())]:
            if challenge.receiver is guest:
                self._refuse(challenge, sentence("{name} is no longer free for your challenge.", name=_name(guest)))
            else:
                self._close(challenge)

    def fill_statuses(self, statuses: dict[Guest, StatusFields], now_ms: int) -> None:
        for guest in statuses.keys() & self._by_guest.keys():
            statuses[guest]["challenges"] = tuple(self._view(guest, each, now_ms) for each in self._by_guest[guest])

    def _why_engaged(self, guest: Guest) -> str | None:
        """Why a guest cannot take up a duel, if they cannot."""
        return sentence("Leave the room first.") if guest in self._rooms.by_guest else self._lobby.why_busy(guest)

    def _send(self, guest: Guest, player_id: str, game: str, now_ms: int) -> None:
        other = self._guests.get(player_id)
        if why := self._why_engaged(guest):
            raise RefusedError("busy", why)
        if other is guest:
            raise RefusedError("not_available", sentence("You cannot challenge yourself."))
        if not self._allowed.setdefault(guest, Bucket(CHALLENGE_BURST, CHALLENGE_REFILL_MS)).take(now_ms):
            raise RefusedError(
                "too_many_challenges", sentence("Too many challenges; wait a few seconds and try again.")
            )
        # Give one answer whether the other player is away, takes no challenges or has blocked the sender, to hide a
        # block.
        if other is None or other.connection is None or not self._privacy.takes_challenges(other, guest):
            self._updates.send([guest], ChallengeMissed(player_id, game))
            raise RefusedError("not_available", sentence("That player is not here, or is not taking challenges."))
        name = _name(other)
        if other.is_simple:
            raise RefusedError(
                "not_available", sentence("{name} has to update Dead Heat to take challenges.", name=name)
            )
        if shared_version((guest, other), game) is None:
            raise RefusedError(
                "unknown_game", sentence("You and {name} do not both have the game {game}.", name=name, game=game)
            )
        if self._why_engaged(other) or len(self._by_guest.get(other, ())) >= MOST_RECEIVED:
            raise RefusedError("not_available", sentence("{name} is busy just now; try again in a minute.", name=name))
        if (guest.player.id, other.player.id) in self._declined:
            raise RefusedError(
                "too_many_challenges", sentence("{name} has just turned you down; give them a minute.", name=name)
            )
        if earlier := self._by_sender.get(guest):
            self._close(earlier)
        challenge = self._by_sender[guest] = _Challenge(guest, other, game, now_ms)
        for each in (guest, other):
            self._by_guest.setdefault(each, []).append(challenge)
        self._updates.touch((guest, other))

    def _accept(self, challenge: _Challenge, now_ms: int) -> None:
        guests = challenge.sender, challenge.receiver
        if any(map(self._why_engaged, guests)):
            self._close(challenge)
            raise RefusedError("no_challenge", sentence("One of you has just begun something else."))
        if self._lobby.spare_capacity(now_ms) <= 0:
            raise RefusedError("full", sentence("The server cannot start a match just now. Try again in a moment."))
        for other in [c for c in self._by_guest[challenge.sender] if {c.sender, c.receiver} == {*guests}]:
            self._close(other)
        for guest in guests:
            self.call_off(guest)
        self._duels.start(*guests, challenge.game, now_ms)

    def _decline(self, challenge: _Challenge, text: str, now_ms: int) -> None:
        self._declined[challenge.sender.player.id, challenge.receiver.player.id] = now_ms
        self._refuse(challenge, text)

    def _refuse(self, challenge: _Challenge, text: str) -> None:
        self._close(challenge)
        self._updates.tell([challenge.sender], "challenge_declined", text)

    def _close(self, challenge: _Challenge) -> None:
        del self._by_sender[challenge.sender]
        for guest in (challenge.sender, challenge.receiver):
            self._by_guest[guest].remove(challenge)
            if not self._by_guest[guest]:
                del self._by_guest[guest]
            self._updates.touch([guest])

    def _view(self, guest: Guest, challenge: _Challenge, now_ms: int) -> DuelChallenge:
        other, game = challenge.opponent(guest), challenge.game
        return DuelChallenge(
            opponent=other.player,
            rating=round(other.rating(game)),
            game=game,
            unrated=self._duels.rated_policy.why_unrated(guest, other, game),
            left_ms=challenge.made_ms + CHALLENGE_MS - now_ms,
            yours=challenge.sender is guest,
        )


def _name(guest: Guest) -> str:
    return shown_names([guest.player])[0]
