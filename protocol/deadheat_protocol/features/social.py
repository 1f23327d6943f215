"""Messages between players: challenges, phrases, the inbox, and whom a player will hear from."""

from typing import Annotated

from msgspec import Meta, Struct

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
MOST_LETTERS = 50

UnixTime = Annotated[int, Meta(ge=0, lt=2**34)]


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
    listed: bool | None = None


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
    listed: bool | None = None
    """Whether the lobby lists the player to strangers. None until they choose, when only a private server does."""


@register
class MarkRead(FromClient, tag="mark_read", frozen=True):
    """Mark as read the letters of this time or earlier."""

    until_s: UnixTime


@register
class DismissLetter(FromClient, tag="dismiss_letter", frozen=True):
    letter: Label


class InboxItem(Struct, frozen=True):
    """A letter in a player's inbox."""

    id: Label
    key: Annotated[str, Meta(max_length=1000)]
    """The English text, with its arguments still in braces. `{name}` stands for the sender."""
    arguments: dict[str, str]
    at_s: UnixTime
    sender: Player | None
    """None for a notice from the server or its moderators."""
    link: Label
    """The path on this server that the letter's button opens, if it has one."""
    action: Label
    """The button's English label."""
    read: bool


@register
class Inbox(FromServer, tag="inbox", frozen=True):
    """A player's letters, newest first. It is sent at each log-in, and whenever they change."""

    items: Annotated[tuple[InboxItem, ...], Meta(max_length=MOST_LETTERS)] = ()
