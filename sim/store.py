"""A store in memory, which can be made to fail."""

from datetime import datetime

from deadheat_protocol.results import Player, Result
from deadheat_server.core.journal import Append, Load, RatedSince, Read, Replace, Request, Settle, Streams
from deadheat_server.core.records import Account, Record, not_counting


class MemoryStore:
    def __init__(self) -> None:
        self.away = False
        """While it is, its users must not call it."""
        self.records: list[Record] = []
        self.ratings: dict[str, dict[str, float]] = {}
        """By player id: everyone who has logged in, and the ratings that they log in with."""
        self.streams: dict[str, list[bytes]] = {}
        self.discounted: set[str] = set()

    def result(self, match_id: str) -> Result | None:
        return next((record.result for record in self.records if record.result.match == match_id), None)

    def sign_in(self, player: Player, *, create: bool) -> Account | None:
        new = player.id not in self.ratings
        return Account(self.ratings.setdefault(player.id, {}), new) if create or not new else None

    def record(self, record: Record) -> Result:
        if known := self.result(record.result.match):
            return known
        if record.result.match in self.discounted:
            record = not_counting(record)
        self.records.append(record)
        return record.result

    def carry_out(self, request: Request) -> object:
        match request:
            case Append(stream, event):
                self.streams.setdefault(stream, []).append(event)
            case Replace(stream, ()):
                self.streams.pop(stream, None)
            case Replace(stream, events):
                self.streams[stream] = [*events]
            case Read(stream):
                return [*self.streams.get(stream, ())]
            case Streams(prefix):
                return sorted(name for name in self.streams if name.startswith(prefix))
            case Load(prefix):
                return {name: [*self.streams[name]] for name in sorted(self.streams) if name.startswith(prefix)}
            case RatedSince(since_s):
                rated = [record.result for record in self.records if record.result.rated]
                return [result for result in rated if datetime.fromisoformat(result.ended_at).timestamp() >= since_s]
            case Settle(match_id):
                if result := self.result(match_id):
                    return result
                self.discounted.add(match_id)
        return None
