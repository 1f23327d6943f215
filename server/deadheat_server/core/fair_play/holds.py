"""What a hold means in the lobby: unrated duels, and telling the held player and those who are refunded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from deadheat_protocol import codec
from deadheat_protocol.fair_play import HELD_TEXT, Held
from deadheat_protocol.results import Result
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.records import Account, Ruling
from deadheat_server.core.services import Services

_TOLD_STREAM = "fair-play/told"


class _Notice(Struct, frozen=True):
    ruling: int
    """The ruling's number, in the store's order."""
    code: str
    text: str


class Holds(Feature):
    """A notice waits until its player is here and between matches, however many restarts that takes."""

    def __init__(self, services: Services, lobby: Lobby) -> None:
        self._lobby, self._journal, self._catalog = lobby, services.journal, services.catalog
        self.rulings_heard = 0
        self._caught_up = False
        self._held: set[str] = set()
        self._waiting: defaultdict[str, list[_Notice]] = defaultdict(list)
        self._told: dict[str, int] | None = None
        """By player, the last ruling of which they were told. None until the journal has been read."""
        self._due: dict[str, None] = {}
        self._journal.read(_TOLD_STREAM, self._remember)

    def hear(self, rulings: Sequence[Ruling]) -> None:
        """Take the store's rulings from number `rulings_heard` on."""
        guests = self._lobby.guests
        for ruling in rulings:
            (self._held.add if ruling.held else self._held.discard)(ruling.player)
            for player_id, notice in self._notices(self.rulings_heard, ruling):
                self._waiting[player_id].append(notice)
                self._due[player_id] = None
            # The rulings of the first hearing are older than any log-in, and so are in the ratings that it brought.
            for refund in ruling.refunds if self._caught_up else ():
                if guest := guests.get(refund.player):
                    change = refund.points if ruling.held else -refund.points
                    guest.ratings[refund.game] = guest.rating(refund.game) + change
            self.rulings_heard += 1
        for player_id in sorted({ruling.player for ruling in rulings} & guests.keys()):
            self._say_if_held(guests[player_id])
        self._caught_up = True

    def why_unrated(self, guest: Guest) -> str | None:
        return "One of you is held for review." if guest.player.id in self._held else None

    def arrived(self, guest: Guest, account: Account | None, now_ms: int) -> None:
        self._say_if_held(guest)
        self._due[guest.player.id] = None

    def ended(self, result: Result, now_ms: int) -> None:
        self._due |= dict.fromkeys(player.id for player in result.players)

    def tick(self, now_ms: int) -> None:
        if self._told is None:
            return
        for player_id in self._due:
            guest = self._lobby.guests.get(player_id)
            if guest and guest.connection is not None and player_id not in self._lobby.placements.by_player:
                self._deliver(guest, self._told)
        self._due.clear()

    def _say_if_held(self, guest: Guest) -> None:
        held = guest.player.id in self._held
        self._lobby.updates.send([guest], Held(held))
        # Its series shows whether a rematch would be rated.
        self._lobby.updates.touch([guest])

    def _deliver(self, guest: Guest, told: dict[str, int]) -> None:
        player_id = guest.player.id
        notices = [notice for notice in self._waiting.pop(player_id, ()) if notice.ruling > told.get(player_id, -1)]
        for notice in notices:
            self._lobby.updates.tell([guest], notice.code, notice.text)
        if notices:
            told[player_id] = notices[-1].ruling
            self._journal.append(_TOLD_STREAM, codec.pack((player_id, notices[-1].ruling)))

    def _remember(self, events: list[bytes], now_ms: int) -> None:
        self._told = dict(map(codec.unpack, events))

    def _notices(self, number: int, ruling: Ruling) -> Iterator[tuple[str, _Notice]]:
        if ruling.held:
            yield ruling.player, _Notice(number, "held", HELD_TEXT)
        else:
            yield ruling.player, _Notice(number, "cleared", "A moderator has cleared you. Your rank is restored.")
        for refund in ruling.refunds:
            rules = self._catalog.get(refund.game)
            points = f"{refund.points:.0f} rating {'point' if round(refund.points) == 1 else 'points'}"
            what = f"{points} in {rules.title if rules else refund.game}"
            if ruling.held:
                text = f"You have been given back {what}, lost to a player who is now held for review."
                yield refund.player, _Notice(number, "refunded", text)
            else:
                text = f"A player you lost to has been cleared, so your refund of {what} is taken back."
                yield refund.player, _Notice(number, "refund_undone", text)
