"""Whom each player will hear from. It is kept in the journal, so it follows their key from window to browser."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import asdict, replace

from deadheat_protocol import codec
from deadheat_protocol.errors import MalformedError
from deadheat_protocol.messages import FromClient
from deadheat_protocol.names import plain_name
from deadheat_protocol.results import Player
from deadheat_protocol.social import MOST_BLOCKED, Block, Privacy, SetPrivacy
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.updates import Updates
from deadheat_server.core.records import Account
from deadheat_server.core.services import Services

_PREFIX = "privacy/"
_OPEN = Privacy()


class PrivacyChoices(Feature):
    requests = SetPrivacy, Block

    def __init__(self, services: Services, guests: Mapping[str, Guest], updates: Updates) -> None:
        self._journal, self._guests, self._updates = services.journal, guests, updates
        self._choices: dict[str, Privacy] = {}
        self._unsaved: dict[str, None] = {}
        self._journal.load(_PREFIX, self._restore)

    def takes_challenges(self, guest: Guest, sender: Guest) -> bool:
        choice = self._choices.get(guest.player.id, _OPEN)
        return choice.challenges and not _blocks(choice, sender)

    def takes_phrases(self, guest: Guest, sender: Guest) -> bool:
        choice = self._choices.get(guest.player.id, _OPEN)
        return choice.phrases and not _blocks(choice, sender)

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        choice = self._choices.get(guest.player.id, _OPEN)
        if isinstance(message, Block):
            choice = replace(choice, blocked=self._block(choice.blocked, message))
        else:
            choice = replace(choice, **{name: value for name, value in asdict(message).items() if value is not None})
        self._choices[guest.player.id] = choice
        self._unsaved[guest.player.id] = None
        self._updates.send([guest], choice)

    def arrived(self, guest: Guest, account: Account | None, now_ms: int) -> None:
        self._updates.send([guest], self._choices.get(guest.player.id, _OPEN))

    def tick(self, now_ms: int) -> None:
        for player_id in self._unsaved:
            if self._choices[player_id] == _OPEN:
                del self._choices[player_id]
                self._journal.drop(_PREFIX + player_id)
            else:
                self._journal.replace(_PREFIX + player_id, [codec.pack(self._choices[player_id])])
        self._unsaved.clear()

    def _block(self, blocked: tuple[Player, ...], request: Block) -> tuple[Player, ...]:
        others = tuple(player for player in blocked if player.id != request.player)
        if not request.blocked:
            return others
        if len(others) >= MOST_BLOCKED:
            text = f"You can block at most {MOST_BLOCKED} players. Unblock one, or refuse all challenges."
            raise RefusedError("too_many_blocked", text)
        guest = self._guests.get(request.player)
        return *others, guest.player if guest else Player(request.player, plain_name(request.player), bot=False)

    def _restore(self, streams: dict[str, list[bytes]], now_ms: int) -> None:
        for stream, events in streams.items():
            player_id = stream.removeprefix(_PREFIX)
            with suppress(MalformedError):
                self._choices.setdefault(player_id, codec.convert(codec.unpack(events[-1]), Privacy))
            if guest := self._guests.get(player_id):
                self.arrived(guest, None, now_ms)


def _blocks(choice: Privacy, sender: Guest) -> bool:
    return any(player.id == sender.player.id for player in choice.blocked)
