"""A store in memory, which can be made to fail."""

from collections import defaultdict

from deadheat_protocol.match.replay import read_replay
from deadheat_protocol.match.results import Player, Result
from deadheat_server.core.journal import (
    Append,
    KeepReplay,
    Read,
    ReadDocument,
    ReadPlayers,
    ReadReplay,
    ReadResults,
    Replace,
    Request,
    Resolve,
    Streams,
)
from deadheat_server.documents import DocumentChange
from deadheat_server.records import Account, Record, not_counting


class MemoryStore:
    def __init__(self) -> None:
        self.away = False
        """While it is, its users must not call it."""
        self.records: list[Record] = []
        self.ratings: dict[str, dict[str, float]] = {}
        """By player id: everyone who has logged in, and the ratings that they log in with."""
        self.players: dict[str, Player] = {}
        self.streams: dict[str, list[bytes]] = {}
        self.documents: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
        """By owner and name. None of them expires."""
        self.discounted: set[str] = set()
        self.kept_replays: set[str] = set()

    def result(self, match_id: str) -> Result | None:
        return next((record.result for record in self.records if record.result.match == match_id), None)

    def sign_in(self, player: Player, *, create: bool) -> Account | None:
        new = player.id not in self.ratings
        if new and not create:
            return None
        self.players[player.id] = player
        return Account(self.ratings.setdefault(player.id, {}), new, dict(self.documents[player.id]))

    def record(self, record: Record) -> Result:
        if known := self.result(record.result.match):
            return known
        if record.result.match in self.discounted:
            record = not_counting(record)
        self.records.append(record)
        return record.result

    def change_document(self, change: DocumentChange) -> bytes | None:
        documents = self.documents[change.owner]
        if (data := change.edit(documents.pop(change.name, None))) is not None:
            documents[change.name] = data
        return data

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
            case ReadDocument(owner, name):
                return self.documents[owner].get(name)
            case DocumentChange():
                return self.change_document(request)
            case ReadPlayers(ids):
                return [self.players[each] for each in ids if each in self.players]
            case ReadResults(offset, limit, player_id):
                listed = (record.result for record in reversed(self.records) if record.listed)
                found = [each for each in listed if not player_id or any(p.id == player_id for p in each.players)]
                return found[offset : offset + limit]
            case ReadReplay(match_id):
                kept = (record.replay for record in self.records if record.result.match == match_id and record.replay)
                return next(map(read_replay, kept), None)
            case KeepReplay(match_id):
                self.kept_replays.add(match_id)
            case Resolve(match_id):
                if result := self.result(match_id):
                    return result
                self.discounted.add(match_id)
        return None
