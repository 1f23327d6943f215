"""Each player's inbox: a bounded document of letters, which any feature can add to while its owner is here or away."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.features.social import MOST_LETTERS, DismissLetter, Inbox, InboxItem, MarkRead
from deadheat_protocol.language import parts_of, sentence
from deadheat_protocol.match.results import Player
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.journal import Journal, ReadDocument
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import HOUR_MS, AddressBuckets, Bucket
from deadheat_server.documents import DocumentKind
from deadheat_server.features.social.names import Names, changed_players
from deadheat_server.features.social.privacy import PRIVACY, PrivacyChoices, has_blocked
from deadheat_server.records import Moderation

MOST_FROM_ONE = 5
"""How many letters from one sender an inbox keeps."""
LETTERS_AN_HOUR = 30
ADDRESS_LETTERS_AN_HOUR = 600
"""The limit for one address, which may be a whole club's."""


class Letter(Struct, frozen=True):
    """A stored item of an inbox. `InboxItem` says what each field means."""

    id: str
    key: str
    arguments: dict[str, str]
    at_s: int
    sender: str | None = None
    link: str = ""
    action: str = ""
    read: bool = False


Letters = tuple[Letter, ...]
INBOX: DocumentKind[Letters] = DocumentKind("inbox", Letters, ())


def letter(
    letter_id: str, text: str, at_s: int, *, sender: str | None = None, link: str = "", action: str = ""
) -> Letter:
    """A letter whose text was made by `sentence`. With a sender, the argument `name` is filled in when it is shown."""
    key, arguments = parts_of(text)
    return Letter(letter_id, str(key), arguments, at_s, sender, link, action)


def with_letter(added: Letter, letters: Letters) -> Letters:
    """Add a letter in place of any with its id. Players' letters never push out the server's unread notices."""
    if any(replace(each, read=False) == added for each in letters):
        return letters
    kept = [each for each in letters if each.id != added.id]
    theirs = [each for each in kept if added.sender and each.sender == added.sender]
    if len(theirs) >= MOST_FROM_ONE:
        kept.remove(theirs[0])
    elif len(kept) >= MOST_LETTERS:
        spare = min(kept, key=lambda each: (not each.read, each.sender is None))
        if added.sender and not (spare.read or spare.sender):
            return letters
        kept.remove(spare)
    return (*kept, added)


class Inboxes(Feature):
    """Delivers letters. A player is sent their whole inbox at each log-in, and whenever the store confirms a change."""

    requests = MarkRead, DismissLetter

    def __init__(self, lobby: Lobby, journal: Journal, privacy: PrivacyChoices) -> None:
        self._lobby, self._journal, self._privacy = lobby, journal, privacy
        self._names = Names(lobby, journal, self._senders, self._tell)
        self._allowed: dict[str, Bucket] = {}
        self._addresses = AddressBuckets(ADDRESS_LETTERS_AN_HOUR, HOUR_MS)
        privacy.on_change.append(self._names.tell)

    def letters(self, guest: Guest) -> Letters:
        """A guest's letters, oldest first, without those of players who are blocked, banned or deleted."""
        letters = self._lobby.documents.get(INBOX, guest)
        return tuple(each for each in letters if not each.sender or self._is_heard(guest, each.sender))

    def check_rate(self, guest: Guest, now_ms: int) -> None:
        """Count one letter that a guest asks to have sent, and refuse it if they have sent too many."""
        allowed = self._allowed.setdefault(guest.player.id, Bucket(LETTERS_AN_HOUR, HOUR_MS))
        if not (allowed.take(now_ms) and self._addresses.take(guest.address, now_ms)):
            raise RefusedError("too_many_letters", sentence("You have sent a lot lately; try again in a few minutes."))

    def put(self, player_id: str, added: Letter) -> None:
        """Deliver a letter, unless its receiver has blocked its sender. The sender is not told which it was."""
        guest = self._lobby.guests.get(player_id)
        if added.sender and guest is None:
            self._journal.ask(ReadDocument(player_id, PRIVACY.name), partial(self._put_if_heard, player_id, added))
        elif not (guest and added.sender and self._privacy.blocks(guest, added.sender)):
            self._change(player_id, partial(with_letter, added))

    def remove(self, player_id: str, letter_id: str) -> None:
        self._change(player_id, partial(_without, letter_id))

    def note_stored(self, player_id: str, data: bytes | None, now_ms: int) -> None:
        """Take in an inbox that a job has changed in the store."""
        self._lobby.documents.note_stored(player_id, INBOX.name, data, now_ms)
        self._changed(player_id)

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        assert isinstance(message, MarkRead | DismissLetter)
        letters = self._lobby.documents.get(INBOX, guest)
        if isinstance(message, DismissLetter):
            edit = partial(_without, message.letter)
        else:
            edit = partial(_as_read, [each for each in letters if each.at_s <= message.until_s])
        if edit(letters) != letters:
            self._change(guest.player.id, edit)

    def arrived(self, guest: Guest, now_ms: int) -> None:
        self._names.tell(guest)

    def departed(self, guest: Guest, now_ms: int) -> None:
        self._allowed.pop(guest.player.id, None)

    def moderated(self, before: Moderation) -> None:
        # Look for the ids in each inbox's bytes, since unpacking every guest's would hold up the tick.
        changed = [each.encode() for each in changed_players(before, self._lobby.moderation)]
        for guest in self._lobby.connected.values():
            if (data := guest.documents.get(INBOX.name)) and any(each in data for each in changed):
                self._names.tell(guest)

    def _is_heard(self, guest: Guest, sender: str) -> bool:
        moderation = self._lobby.moderation
        return not (
            sender in moderation.players or moderation.is_deleted(sender) or self._privacy.blocks(guest, sender)
        )

    def _put_if_heard(self, player_id: str, added: Letter, privacy: bytes | None, now_ms: int) -> None:
        if not has_blocked(PRIVACY.read(privacy), added.sender or ""):
            self._change(player_id, partial(with_letter, added))

    def _change(self, player_id: str, edit: Callable[[Letters], Letters]) -> None:
        if self._lobby.moderation.is_deleted(player_id):
            return
        # A change is refused only when far more are waiting for the store than an inbox holds.
        with suppress(RefusedError):
            self._lobby.documents.change(INBOX, player_id, edit, lambda _: self._changed(player_id))

    def _changed(self, player_id: str) -> None:
        if guest := self._lobby.guests.get(player_id):
            self._names.tell(guest)

    def _senders(self, guest: Guest) -> list[str]:
        return [each.sender for each in self.letters(guest) if each.sender]

    def _tell(self, guest: Guest, senders: dict[str, Player]) -> None:
        items = tuple(
            InboxItem(
                each.id,
                each.key,
                each.arguments,
                each.at_s,
                senders.get(each.sender or ""),
                each.link,
                each.action,
                each.read,
            )
            for each in reversed(self.letters(guest))
            if not each.sender or each.sender in senders
        )
        self._lobby.updates.send([guest], Inbox(items))


def _without(letter_id: str, letters: Letters) -> Letters:
    return tuple(each for each in letters if each.id != letter_id)


def _as_read(seen: list[Letter], letters: Letters) -> Letters:
    return tuple(replace(each, read=True) if each in seen else each for each in letters)
