"""Messages between players: challenges, phrases, and whom a player will hear from."""

from typing import Annotated

from msgspec import Meta

from deadheat_protocol.language import tr_later
from deadheat_protocol.match.results import GameId, Label, Player, PlayerId
from deadheat_protocol.wire.messages import FromClient, FromServer, register

PHRASES = {
    "good_luck": tr_later("Good luck"),
    "good_game": tr_later("Good game"),
    "so_close": tr_later("So close"),
    "one_more": tr_later("One more?"),
}
"""All that players can say to each other, by id. With no free text there is nothing to moderate."""
MOST_BLOCKED = 100


@register
class SendChallenge(FromClient, tag="send_challenge", frozen=True):
    """Challenge a player to a duel. It replaces any earlier challenge from the same sender."""

    player: PlayerId
    game: GameId


@register
class AnswerChallenge(FromClient, tag="answer_challenge", frozen=True):
    """Accept or decline this player's challenge. Declining also withdraws one that was sent to them."""

    player: PlayerId
    accept: bool


@register
class Say(FromClient, tag="say", frozen=True):
    phrase: Label


@register
class SetPrivacy(FromClient, tag="set_privacy", frozen=True):
    """Change the player's privacy switches. A field that is None stays as it is."""

    challenges: bool | None = None
    phrases: bool | None = None


@register
class Block(FromClient, tag="block", frozen=True):
    player: PlayerId
    blocked: bool = True


@register
class Said(FromServer, tag="said", frozen=True):
    player: Player
    phrase: Label


@register
class Privacy(FromServer, tag="privacy", frozen=True):
    """Whether a player takes challenges and phrases, and from whom they take neither."""

    challenges: bool = True
    phrases: bool = True
    blocked: Annotated[tuple[Player, ...], Meta(max_length=MOST_BLOCKED)] = ()
