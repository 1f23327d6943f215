"""A store as one file, the same for SQLite and Redis.

The file is gzipped JSON, one object a line: a header, the journal, documents, the players, the matches and the
rulings in the order in which they were stored, the moderation, and a digest of all the lines before. Ratings follow
from the matches and the rulings, and are worked out again on import.
"""

import gzip
import zlib
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from hashlib import sha256
from itertools import groupby, islice
from typing import IO

import msgspec
from msgspec import Struct, field

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats.migrations import MigrationsInMemory, only_adds
from deadheat_server.documents import UPGRADES, Document, put
from deadheat_server.records import EVERY_NAME, JournalEvent, Moderation, Record, Ruling
from deadheat_server.store.erasure import Eraser
from deadheat_server.store.errors import StoreError
from deadheat_server.store.interface import KnownPlayer, Store
from deadheat_server.store.salvage import PLAYERS_AT_ONCE, Salvage

MIGRATIONS: MigrationsInMemory[bytes] = MigrationsInMemory(only_adds, only_adds)
"""The migrations of a backup's lines. Version 2 adds the journal, rulings and discounted matches; 3 adds documents and
kept replays.
"""
_MAGIC = b'{"format":"deadheat-backup"'
_GZIP_MAGIC = b"\x1f\x8b"
_LONGEST_LINE = 64 * 2**20
_EVENTS_A_LINE = 500
_DOCUMENTS_A_LINE = 200
_LINES_A_TRANSACTION = 40


class BackupError(DeadHeatError):
    """A backup that cannot be read, or cannot go into this store."""


class _Header(Struct):
    format: str
    version: int


class _Events(Struct, tag="events"):
    stream: str
    offset: int
    events: list[JournalEvent]


class _Documents(Struct, tag="documents"):
    documents: list[Document]


class _KeptReplays(Struct, tag="kept_replays"):
    matches: list[str]


class _Players(Struct, tag="players"):
    players: list[KnownPlayer]


class _Discounted(Struct, tag="discounted"):
    matches: list[str]


class _Matches(Struct, tag="matches"):
    records: list[Record]


class _Ruled(Struct, tag="ruling"):
    ruling: Ruling


class _Moderated(Struct, tag="moderation"):
    moderation: Moderation


class _End(Struct, tag="end"):
    sha256: str


_Part = _Events | _Documents | _KeptReplays | _Players | _Discounted | _Matches | _Ruled | _Moderated


class Contents(Struct):
    """What a backup holds."""

    players: int = 0
    replays: int = 0
    match_ids: list[str] = []
    last_match_at: str | None = None
    rulings: int = 0
    bans: int = 0
    streams: Counter[str] = field(default_factory=Counter)
    """How many journal streams the backup has, by the part of their names before the first slash."""

    def count(self, part: _Part) -> None:
        match part:
            case _Events(offset=0):
                self.streams[part.stream.partition("/")[0]] += 1
            case _Players():
                self.players += len(part.players)
            case _Matches():
                for record in part.records:
                    self.replays += bool(record.replay)
                    self.match_ids.append(record.result.match)
                    self.last_match_at = record.result.ended_at
            case _Ruled():
                self.rulings += 1
            case _Moderated():
                self.bans = len(part.moderation.players) + len(part.moderation.networks)

    def __str__(self) -> str:
        return f"players: {self.players}, matches: {len(self.match_ids)}, replays: {self.replays}"


async def write_backup(store: Store, file: IO[bytes]) -> tuple[Contents, Counter[str]]:
    """Write a backup. Returns what was written, and how many of each kind of thing were too damaged to read."""
    contents, digest, salvage = Contents(), sha256(), Salvage(store)
    with gzip.GzipFile(filename="", mode="wb", compresslevel=3, fileobj=file) as packed:

        def write(value: Struct) -> None:
            line = msgspec.json.encode(value)
            digest.update(line)
            packed.write(line + b"\n")

        write(_Header("deadheat-backup", MIGRATIONS.version))
        async for part in _parts_of(store, salvage):
            contents.count(part)
            write(part)
        write(_End(digest.hexdigest()))
    return contents, salvage.lost


def check_backup(file: IO[bytes]) -> Contents:
    """Read a backup to its end, so that damage anywhere is known before any of it is used."""
    contents = Contents()
    for part in _parts_in(file):
        contents.count(part)
    return contents


async def restore_backup(store: Store, file: IO[bytes], contents: Contents) -> None:
    """Put a checked backup into a store.

    The store must have no matches, or only those of an interrupted import of it.
    """
    present = await store.record_count()
    stored_ids = [record.result.match async for records in Salvage(store).records(0, present) for record in records]
    if stored_ids != contents.match_ids[:present]:
        raise BackupError(f"the store at {store.location} already holds other matches; import into a new store")
    # Skip the holds and clearings that an interrupted import has made. Repeating one would refund later matches too
    # early.
    made = Counter(map(_without_effects, await store.rulings()))
    try:
        await store.begin_restoring()
        # Clear the marks of finished upgrades, since an older backup holds data that the features have yet to upgrade.
        await store.change_documents([put(UPGRADES, name, None) for name in await store.document_names(UPGRADES)])
        for part in _with_matches_joined(_parts_in(file)):
            if isinstance(part, _Ruled) and made[_without_effects(part.ruling)] > 0:
                made[_without_effects(part.ruling)] -= 1
            else:
                await _restore(store, part)
        await store.mark_restored()
    except StoreError as error:
        raise BackupError(f"{error}, then run the same import again to finish it") from error


def looks_like_backup(file: IO[bytes]) -> bool:
    try:
        return _unpacked(file).read(len(_MAGIC)) == _MAGIC
    except (OSError, EOFError, zlib.error):
        return False


async def all_players(store: Store) -> AsyncIterator[list[KnownPlayer]]:
    after_id = ""
    while players := await store.players(after_id, PLAYERS_AT_ONCE):
        yield players
        after_id = players[-1].id


async def _parts_of(store: Store, salvage: Salvage) -> AsyncIterator[_Part]:
    """A store's contents for a backup. A server may be writing, so whatever names a match or player is read before
    them. Deleted players are erased on the way, since the store's own erasure of them may not have finished.
    """
    moderation = await salvage.whole("lists of bans and taken names", store.moderation(), Moderation) or Moderation()
    eraser = Eraser([*filter(moderation.is_deleted, moderation.names)])
    for stream in await salvage.whole("journals", store.streams(), list[str]) or ():
        events = await salvage.whole("streams of the journal", store.events(stream), list[JournalEvent]) or []
        for offset in range(0, len(events), _EVENTS_A_LINE):
            yield _Events(stream, offset, eraser.events(events[offset : offset + _EVENTS_A_LINE]))
    async for documents in salvage.documents():
        for offset in range(0, len(documents), _DOCUMENTS_A_LINE):
            yield _Documents(eraser.documents(documents[offset : offset + _DOCUMENTS_A_LINE]))
    yield _KeptReplays(await salvage.whole("lists of kept replays", store.kept_replays(), list[str]) or [])
    count = await salvage.whole("lists of matches", store.record_count(), int) or 0
    rulings = await salvage.whole("lists of holds", store.rulings(), list[Ruling]) or []
    yield _Discounted(await salvage.whole("lists of discounted matches", store.discounted(), list[str]) or [])
    async for players in salvage.players():
        yield _Players([*map(eraser.player, players)])
    written = 0
    for ruling in (*(ruling for ruling in rulings if ruling.after_matches <= count), None):
        end = ruling.after_matches if ruling else count
        async for records in salvage.records(written, end):
            yield _Matches([*map(eraser.record, records)])
        written = end
        if ruling:
            yield _Ruled(ruling)
    yield _Moderated(moderation)


async def _restore(store: Store, part: _Part) -> None:
    match part:
        case _Events(offset=0):
            await store.replace_stream(part.stream, part.events)
        case _Events():
            await store.extend_stream(part.stream, part.events)
        case _Documents():
            await store.change_documents([put(d.owner, d.name, d.data, d.expires_s) for d in part.documents])
        case _KeptReplays():
            await store.keep_replays(part.matches)
        case _Players():
            await store.put_players(part.players)
        case _Discounted():
            for match_id in part.matches:
                await store.discount(match_id)
        case _Matches():
            await store.record_results(part.records)
        case _Ruled(ruling):
            await (store.hold if ruling.held else store.clear)(ruling.player, ruling.at_s, ruling.reason)
        case _Moderated():
            await _moderate(store, part.moderation)


def _with_matches_joined(parts: Iterator[_Part]) -> Iterator[_Part]:
    """Join neighbouring lines of matches. In a large store, each transaction rewrites pages all over the file."""
    for are_matches, run in groupby(parts, lambda part: isinstance(part, _Matches)):
        if not are_matches:
            yield from run
        while lines := [line for line in islice(run, _LINES_A_TRANSACTION) if isinstance(line, _Matches)]:
            yield _Matches([record for line in lines for record in line.records])


def _without_effects(ruling: Ruling) -> tuple[str, bool, int]:
    return ruling.player, ruling.held, ruling.at_s


def _parts_in(file: IO[bytes]) -> Iterator[_Part]:
    decoder: msgspec.json.Decoder[_Part | _End] = msgspec.json.Decoder(_Part | _End)
    digest, ended, version = sha256(), False, 0
    for number, line in enumerate(_lines_in(file), 1):
        try:
            if number == 1:
                version = msgspec.json.decode(line, type=_Header).version
                MIGRATIONS.check(version, "the backup")
            part = decoder.decode(MIGRATIONS.apply(line, version, "the backup")) if number > 1 else None
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise _damaged(f"line {number}: {error}") from error
        if ended or (isinstance(part, _End) and part.sha256 != digest.hexdigest()):
            raise _damaged("it does not match its digest")
        digest.update(line)
        if isinstance(part, _End):
            ended = True
        elif part:
            yield part
    if not ended:
        raise _damaged("it is cut short")


def _lines_in(file: IO[bytes]) -> Iterator[bytes]:
    """The lines of a backup without their line endings, which copying an unpacked backup may have changed."""
    try:
        stream = _unpacked(file)
        first = stream.readline(1000).removeprefix(b"\xef\xbb\xbf")
        if not first:
            raise BackupError("the backup is empty; export it again")
        if first.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise BackupError("the backup was saved as UTF-16 text, as PowerShell's > does; export straight to a file")
        if not first.startswith(_MAGIC):
            raise BackupError("that is not a Dead Heat backup; give a file made by deadheat-server admin export")
        yield first.strip()
        while line := stream.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise _damaged(f"it has a line of over {_LONGEST_LINE >> 20} MB")
            if line := line.strip():
                yield line
    except EOFError as error:
        raise _damaged("it is cut short") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise _damaged(str(error)) from error


def _unpacked(file: IO[bytes]) -> IO[bytes] | gzip.GzipFile:
    file.seek(0)
    packed = file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    file.seek(0)
    return gzip.GzipFile(mode="rb", fileobj=file) if packed else file


def _damaged(cause: str) -> BackupError:
    return BackupError(f"the backup is damaged ({cause}); copy it again, or use another")


async def _moderate(store: Store, moderation: Moderation) -> None:
    for player_id in moderation.players:
        await store.ban_player(player_id, banned=True)
    for network in moderation.networks:
        await store.ban_network(network, banned=True)
    for player_id, names in moderation.names.items():
        for name in names:
            await (store.forget_player(player_id) if name == EVERY_NAME else store.take_name(player_id, name))
