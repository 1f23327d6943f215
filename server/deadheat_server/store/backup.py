"""A store as one file, the same for SQLite and Redis.

The file is gzipped JSON, one object a line: a header, the players, the matches in the order of recording, the
moderation, and a digest of all the lines before. Ratings follow from the matches, and are worked out again on import.
"""

import gzip
import zlib
from collections.abc import AsyncIterator, Iterator
from hashlib import sha256
from itertools import chain
from typing import IO

import msgspec
from msgspec import Struct

from deadheat_protocol.errors import DeadHeatError
from deadheat_server.core.records import Moderation, Record
from deadheat_server.store.interface import KnownPlayer, Store, StoreError

FORMAT_VERSION = 1

_MAGIC = b'{"format":"deadheat-backup"'
_GZIP_MAGIC = b"\x1f\x8b"
_LONGEST_LINE = 2**28
_PLAYERS_A_LINE = 500
# Few, because a running server may be waiting its turn at the store.
_MATCHES_A_LINE = 50


class BackupError(DeadHeatError):
    """A backup that cannot be read, or cannot go into this store."""


class _Header(Struct):
    format: str
    version: int


class _Players(Struct, tag="players"):
    players: list[KnownPlayer]


class _Matches(Struct, tag="matches"):
    records: list[Record]


class _Moderated(Struct, tag="moderation"):
    moderation: Moderation


class _End(Struct, tag="end"):
    sha256: str


_Part = _Players | _Matches | _Moderated


class Contents(Struct):
    """What a backup holds."""

    players: int = 0
    replays: int = 0
    match_ids: list[str] = []

    def count(self, part: _Part) -> None:
        if isinstance(part, _Players):
            self.players += len(part.players)
        elif isinstance(part, _Matches):
            self.replays += sum(bool(record.replay) for record in part.records)
            self.match_ids += [record.result.match for record in part.records]

    def __str__(self) -> str:
        return f"players: {self.players}, matches: {len(self.match_ids)}, replays: {self.replays}"


async def write_backup(store: Store, file: IO[bytes]) -> Contents:
    """Matches are only ever added, so those counted at the start are a consistent whole while a server runs on."""
    contents, digest = Contents(), sha256()
    with gzip.GzipFile(filename="", mode="wb", compresslevel=3, fileobj=file) as packed:

        def write(value: Struct) -> None:
            line = msgspec.json.encode(value)
            digest.update(line)
            packed.write(line + b"\n")

        write(_Header("deadheat-backup", FORMAT_VERSION))
        async for part in _parts_of(store):
            contents.count(part)
            write(part)
        write(_End(digest.hexdigest()))
    return contents


def check_backup(file: IO[bytes]) -> Contents:
    """Read a backup to its end, so that damage anywhere is known before any of it is used."""
    contents = Contents()
    for part in _parts_in(file):
        contents.count(part)
    return contents


async def restore_backup(store: Store, file: IO[bytes], contents: Contents) -> None:
    """Put a checked backup into a store that has no matches, or only the first of these, from a run that was cut."""
    present = await store.record_count()
    stored_ids = [record.result.match async for part in _matches_of(store, present) for record in part.records]
    if stored_ids != contents.match_ids[:present]:
        raise BackupError(f"the store at {store.location} already holds other matches; import into a new store")
    try:
        for part in _parts_in(file):
            if isinstance(part, _Players):
                await store.put_players(part.players)
            elif isinstance(part, _Matches):
                await store.record_results(part.records)
            else:
                await _moderate(store, part.moderation)
    except StoreError as error:
        raise BackupError(f"{error}, then run the same import again to finish it") from error


def looks_like_backup(file: IO[bytes]) -> bool:
    try:
        return _unpacked(file).read(len(_MAGIC)) == _MAGIC
    except (OSError, EOFError, zlib.error):
        return False


async def all_players(store: Store) -> AsyncIterator[list[KnownPlayer]]:
    after_id = ""
    while players := await store.players(after_id, _PLAYERS_A_LINE):
        yield players
        after_id = players[-1].id


async def _parts_of(store: Store) -> AsyncIterator[_Part]:
    # These two come first, so that every player whom they name is among those read afterwards.
    count, moderation = await store.record_count(), await store.moderation()
    async for players in all_players(store):
        yield _Players(players)
    async for matches in _matches_of(store, count):
        yield matches
    yield _Moderated(moderation)


async def _matches_of(store: Store, count: int) -> AsyncIterator[_Matches]:
    for offset in range(0, count, _MATCHES_A_LINE):
        limit = min(_MATCHES_A_LINE, count - offset)
        records = await store.records(offset, limit)
        if len(records) < limit:
            raise BackupError(f"the store at {store.location} lost matches while it was being read; try again")
        yield _Matches(records)


def _parts_in(file: IO[bytes]) -> Iterator[_Part]:
    decoder: msgspec.json.Decoder[_Part | _End] = msgspec.json.Decoder(_Part | _End)
    digest, ended = sha256(), False
    for number, line in enumerate(_lines_in(file)):
        try:
            part = decoder.decode(line) if number else _check_header(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise _damaged(f"line {number + 1}: {error}") from error
        if ended or (isinstance(part, _End) and part.sha256 != digest.hexdigest()):
            raise _damaged("it does not match its digest")
        digest.update(line)
        if isinstance(part, _End):
            ended = True
        elif not isinstance(part, _Header):
            yield part
    if not ended:
        raise _damaged("it is cut short")


def _lines_in(file: IO[bytes]) -> Iterator[bytes]:
    """Without their endings, which a copy of an unpacked backup may have had changed."""
    try:
        stream = _unpacked(file)
        first = stream.readline(1000).removeprefix(b"\xef\xbb\xbf")
        if not first:
            raise BackupError("the backup is empty; export it again")
        if first.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise BackupError("the backup was saved as UTF-16 text, as PowerShell's > does; export straight to a file")
        if not first.startswith(_MAGIC):
            raise BackupError("that is not a Dead Heat backup; give a file made by deadheat-server admin export")
        yield from filter(None, map(bytes.strip, chain([first], iter(lambda: stream.readline(_LONGEST_LINE), b""))))
    except EOFError as error:
        raise _damaged("it is cut short") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise _damaged(str(error)) from error


def _unpacked(file: IO[bytes]) -> IO[bytes] | gzip.GzipFile:
    file.seek(0)
    packed = file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    file.seek(0)
    return gzip.GzipFile(mode="rb", fileobj=file) if packed else file


def _check_header(line: bytes) -> _Header:
    header = msgspec.json.decode(line, type=_Header)
    if header.version > FORMAT_VERSION:
        raise BackupError(f"the backup has the newer format version {header.version}; update Dead Heat to import it")
    return header


def _damaged(cause: str) -> BackupError:
    return BackupError(f"the backup is damaged ({cause}), and nothing was imported; copy it again, or use another")


async def _moderate(store: Store, moderation: Moderation) -> None:
    for player_id in moderation.players:
        await store.ban_player(player_id, banned=True)
    for network in moderation.networks:
        await store.ban_network(network, banned=True)
    for player_id, names in moderation.names.items():
        for name in names:
            await store.take_name(player_id, name)
