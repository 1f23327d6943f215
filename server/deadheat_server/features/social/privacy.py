"""Each player's privacy switches and block list. They are a document, so they follow the player to any client."""

from functools import partial

from msgspec.structs import asdict, replace

from deadheat_protocol.features.social import MOST_BLOCKED, Block, Privacy, SetPrivacy
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import plain_name
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.documents import DocumentKind

PRIVACY = DocumentKind("privacy", Privacy, Privacy())


class PrivacyChoices(Feature):
    """Players' privacy choices. A change takes effect at once, and is confirmed to the player only when the store has
    it.
    """

    requests = SetPrivacy, Block

    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby

    def takes_challenges(self, guest: Guest, sender: Guest) -> bool:
        choice = self._lobby.documents.get(PRIVACY, guest)
        return choice.challenges and not _blocks(choice, sender.player.id)

    def takes_phrases(self, guest: Guest, sender: Guest) -> bool:
        choice = self._lobby.documents.get(PRIVACY, guest)
        return choice.phrases and not _blocks(choice, sender.player.id)

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        if isinstance(message, Block):
            edit = partial(_with_block, self._to_block(guest, message), message.blocked)
        else:
            edit = partial(replace, **{name: value for name, value in asdict(message).items() if value is not None})
        self._lobby.documents.change(PRIVACY, guest.player.id, edit, partial(self._tell, guest.player.id))

    def arrived(self, guest: Guest, now_ms: int) -> None:
        # If a privacy change is still on its way to the store, the player is told when it arrives there.
        if self._lobby.documents.is_stored(PRIVACY, guest):
            self._tell(guest.player.id, self._lobby.documents.get(PRIVACY, guest))

    def _tell(self, player_id: str, choice: Privacy) -> None:
        if guest := self._lobby.guests.get(player_id):
            self._lobby.updates.send([guest], choice)

    def _to_block(self, guest: Guest, request: Block) -> Player:
        choice = self._lobby.documents.get(PRIVACY, guest)
        if request.blocked and len(choice.blocked) >= MOST_BLOCKED and not _blocks(choice, request.player):
            text = sentence(
                "You can block at most {most_blocked} players. Unblock one, or refuse all challenges.",
                most_blocked=MOST_BLOCKED,
            )
            raise RefusedError("too_many_blocked", text)
        other = self._lobby.guests.get(request.player)
        return other.player if other else Player(request.player, plain_name(request.player), bot=False)


def _with_block(player: Player, blocked: bool, choice: Privacy) -> Privacy:
    others = tuple(each for each in choice.blocked if each.id != player.id)
    return replace(choice, blocked=(*others, player)[:MOST_BLOCKED] if blocked else others)


def _blocks(choice: Privacy, player_id: str) -> bool:
    return any(player.id == player_id for player in choice.blocked)
