"""Each player's privacy switches and block list. They are a document, so they follow the player to any client."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import asdict, replace

from deadheat_protocol.features.social import MOST_BLOCKED, Block, Privacy, SetPrivacy
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import plain_name
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.journal import Journal
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.documents import DocumentKind
from deadheat_server.features.social.names import Names, changed_players
from deadheat_server.records import Moderation

PRIVACY = DocumentKind("privacy", Privacy, Privacy())


class PrivacyChoices(Feature):
    """Players' privacy choices. A change takes effect at once, and is confirmed to the player only when the store has
    it.
    """

    requests = SetPrivacy, Block

    def __init__(self, lobby: Lobby, journal: Journal) -> None:
        self.on_change: list[Callable[[Guest], object]] = []
        """What other features run when a guest has changed their choices."""
        self._lobby = lobby
        self._names = Names(lobby, journal, lambda guest: [each.id for each in self.of(guest).blocked], self._tell)
        self._choices: dict[Guest, tuple[Privacy, frozenset[str]]] = {}
        """Each guest's choices and the ids that they block, unpacked once because the queue asks so often."""

    def of(self, guest: Guest) -> Privacy:
        return (self._choices.get(guest) or self._unpack(guest))[0]

    def blocks(self, guest: Guest, player_id: str) -> bool:
        choice = self._choices.get(guest)
        return choice is not None and player_id in choice[1]

    def takes_challenges(self, guest: Guest, sender: Guest) -> bool:
        return self.of(guest).challenges and not self.blocks(guest, sender.player.id)

    def takes_phrases(self, guest: Guest, sender: Guest) -> bool:
        return self.of(guest).phrases and not self.blocks(guest, sender.player.id)

    def change(self, guest: Guest, edit: Callable[[Privacy], Privacy]) -> None:
        self._lobby.documents.change(PRIVACY, guest.player.id, edit, partial(self._stored, guest.player.id))
        self._unpack(guest)
        for heard in self.on_change:
            heard(guest)

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        if isinstance(message, Block):
            self._check_room_for(guest, message)
            edit = partial(_with_block, message.player, message.blocked)
        else:
            edit = partial(replace, **{name: value for name, value in asdict(message).items() if value is not None})
        self.change(guest, edit)

    def arrived(self, guest: Guest, now_ms: int) -> None:
        self._unpack(guest)
        self._names.tell(guest)

    def departed(self, guest: Guest, now_ms: int) -> None:
        self._choices.pop(guest, None)

    def moderated(self, before: Moderation) -> None:
        changed = changed_players(before, self._lobby.moderation)
        for guest, (_, blocked) in self._choices.items():
            if not blocked.isdisjoint(changed):
                self._names.tell(guest)

    def _unpack(self, guest: Guest) -> tuple[Privacy, frozenset[str]]:
        choice = self._lobby.documents.get(PRIVACY, guest)
        unpacked = choice, frozenset(player.id for player in choice.blocked)
        if self._lobby.guests.get(guest.player.id) is guest:
            self._choices[guest] = unpacked
        return unpacked

    def _stored(self, player_id: str, _: Privacy) -> None:
        if guest := self._lobby.guests.get(player_id):
            self._unpack(guest)
            self._names.tell(guest)

    def _tell(self, guest: Guest, players: dict[str, Player]) -> None:
        # If a privacy change is still on its way to the store, the player is told when it arrives there.
        if self._lobby.documents.is_stored(PRIVACY, guest):
            choice = self.of(guest)
            blocked = tuple(players.get(each.id) or _unnamed(each.id) for each in choice.blocked)
            self._lobby.updates.send([guest], replace(choice, blocked=blocked))

    def _check_room_for(self, guest: Guest, request: Block) -> None:
        if request.blocked and len(self.of(guest).blocked) >= MOST_BLOCKED and not self.blocks(guest, request.player):
            text = sentence(
                "You can block at most {most_blocked} players. Unblock one, or refuse all challenges.",
                most_blocked=MOST_BLOCKED,
            )
            raise RefusedError("too_many_blocked", text)


def has_blocked(choice: Privacy, player_id: str) -> bool:
    return any(player.id == player_id for player in choice.blocked)


def _with_block(player_id: str, blocked: bool, choice: Privacy) -> Privacy:
    others = tuple(each for each in choice.blocked if each.id != player_id)
    return replace(choice, blocked=(*others, _unnamed(player_id))[:MOST_BLOCKED] if blocked else others)


def _unnamed(player_id: str) -> Player:
    return Player(player_id, plain_name(player_id), bot=False)
