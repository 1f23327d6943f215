"""Recording matches in Redis, with the ratings that they move."""

from collections.abc import Iterable, Sequence

from msgspec.msgpack import decode

from deadheat_protocol.match.results import Result
from deadheat_server.records import Record
from deadheat_server.store.interface import KnownPlayer, as_recorded
from deadheat_server.store.ratings.standings import RatingRecords, apply_result, seconds_of
from deadheat_server.store.redis import layout
from deadheat_server.store.redis.client import Command, Watch
from deadheat_server.store.redis.database import Database
from deadheat_server.store.redis.layout import HELD, KNOWN, MATCH, PLAYER, UNRANKED


class _Players:
    """Some players as a Redis transaction read them, and their ratings as it will leave them."""

    def __init__(self, hashes: dict[str, dict[bytes, bytes]]) -> None:
        self.hashes = hashes
        self._before = {key: value for id_ in hashes for key, value in layout.standings_in(id_, hashes[id_]).items()}
        self.standings: RatingRecords = dict(self._before)

    def put_changed_standings(self) -> list[Command]:
        return [
            command
            for (game, id_), standing in self.standings.items()
            if standing is not self._before.get((game, id_))
            for command in layout.put_standing(game, id_, standing, unranked=UNRANKED in self.hashes[id_])
        ]


async def record_matches(db: Database, records: Sequence[Record], keep_replays: int) -> list[Result]:
    match_ids = [record.result.match for record in records]
    player_ids = list({player.id for record in records for player in record.result.players})

    async def decide(watch: Watch) -> tuple[list[Result], list[Command]]:
        player_keys = [PLAYER + id_ for id_ in player_ids]
        await watch(layout.DISCOUNTED, *(MATCH + id_ for id_ in match_ids), *player_keys)
        replies = iter(
            await db.read(
                [("HGET", MATCH + id_, "result") for id_ in match_ids]
                + [("SISMEMBER", layout.DISCOUNTED, id_) for id_ in match_ids]
                + [("HGETALL", key) for key in player_keys]
            )
        )
        results = {id_: decode(stored, type=Result) for id_ in match_ids if (stored := next(replies))}
        discounted = {id_ for id_ in match_ids if next(replies)}
        players = _Players(dict(zip(player_ids, replies, strict=True)))
        newcomers: dict[str, KnownPlayer] = {}
        commands: list[Command] = []
        for offered in records:
            match_id, seats = offered.result.match, offered.result.players
            if match_id in results:
                continue
            any_held = any(HELD in players.hashes[player.id] for player in seats)
            record = as_recorded(offered, discounted=match_id in discounted, any_held=any_held)
            results[match_id] = apply_result(record.result, players.standings)
            commands += layout.put_match(record, results[match_id], keep_replays)
            seen_s = seconds_of(record.result.ended_at)
            for player in seats:
                if KNOWN not in players.hashes[player.id]:
                    newcomers.setdefault(player.id, KnownPlayer(player.id, player.name, player.bot, "", seen_s))
        commands += layout.put_players([*newcomers.values()]) + players.put_changed_standings()
        return [results[match_id] for match_id in match_ids], commands

    return await db.update(decide) if records else []


async def results_of(db: Database, match_ids: Iterable[bytes]) -> list[Result]:
    return [decode(result, type=Result) for (result,) in await db.fields(MATCH, match_ids, "result")]
