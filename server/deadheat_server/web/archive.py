"""The store as the public sees it: as of now, and with no name that a moderator has taken away."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import time

from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import sentence
from deadheat_protocol.match.replay import read_replay, rerun, write_replay
from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.wire.api import Matches, PlayerPage, Rankings
from deadheat_server.records import EVERY_NAME, Taken, as_shown, result_shown
from deadheat_server.store import Store, StoredMatch
from deadheat_server.web.answers import RouteError, not_found
from deadheat_server.web.request import ID, quoted


class Archive:
    """Reads the store for the web routes. Reset names are hidden as they are read, even in matches that were running
    then.
    """

    def __init__(self, store: Store, catalog: Catalog) -> None:
        self._store, self._catalog = store, catalog
        self.is_closed: Callable[[Result, str], bool] = lambda result, key: False
        """Whether a result is hidden from whoever shows this key. The daily challenge sets this, to protect the day's
        seed.
        """

    async def rankings(self, game: str, offset: int, limit: int) -> Rankings:
        rankings = await self._store.rankings(game, offset, limit, int(time()))
        taken = await self._store.taken_names([line.id for line in rankings.players])
        return replace(rankings, players=tuple(as_shown(line, taken) for line in rankings.players))

    async def matches(self, offset: int, limit: int, player_id: str | None = None) -> Matches:
        page = await self._store.matches(offset, limit, player_id)
        return replace(page, matches=await self._shown_results(page.matches))

    async def stored_match(self, match_id: str, key: str = "") -> StoredMatch:
        report = await self._store.stored_match(match_id) if ID.fullmatch(match_id) else None
        if report is None:
            raise not_found(
                sentence(
                    "there is no result for match '{match_id}'; check the id, or wait for it to end",
                    match_id=quoted(match_id),
                )
            )
        if self.is_closed(report.result, key):
            text = sentence("that try opens once your own tries at today's challenge are used, or at midnight UTC")
            raise RouteError(403, "not_open_yet", text)
        (result,) = await self._shown_results([report.result])
        return replace(report, result=result)

    async def report(self, match_id: str) -> StoredMatch:
        """A stored match for its page, with its story worked out again from the replay if an older
        server kept less of it.
        """
        stored = await self.stored_match(match_id)
        is_older = any(not (call.stage or call.inputs[0].points) for call in stored.story.calls)
        if is_older and (data := await self._store.replay(match_id)):
            with suppress(DeadHeatError):
                story = await asyncio.to_thread(lambda: rerun(read_replay(data), self._catalog).story)
                return replace(stored, story=story)
        return stored

    async def search(self, text: str, limit: int) -> tuple[Player, ...]:
        return tuple(await self._store.search_players(text, limit)) if text else ()

    async def replay(self, match_id: str, key: str = "") -> bytes:
        result = (await self.stored_match(match_id, key)).result
        data = await self._store.replay(match_id)
        if data is None:
            raise RouteError(
                404, "replay_expired", sentence("this server no longer keeps that replay; its players may have it")
            )
        taken = await self._store.taken_names([player.id for player in result.players])
        return await asyncio.to_thread(_shown_replay, data, taken) if taken else data

    async def player(self, player_id: str, game: str | None, against: str | None = None) -> PlayerPage:
        """A player's page in one game. With no game given, it is their own: see `_own_game`."""
        known = await self._store.player(player_id) if ID.fullmatch(player_id) else None
        if known is None:
            raise not_found(
                sentence(
                    "there is no player '{player_id}' here; use an id from the rankings", player_id=quoted(player_id)
                )
            )
        game = game or await self._own_game(player_id)
        standing = await self._store.standing(game, player_id, int(time()))
        taken = await self._store.taken_names([player_id])
        return PlayerPage(
            id=player_id,
            name=as_shown(known, taken).name,
            bot=known.bot,
            game=game,
            rank=standing.rank if standing else None,
            standing=as_shown(standing, taken) if standing else None,
            history=await self._store.rating_history(game, player_id),
            against=await self._store.head_to_head(game, player_id, against) if against else None,
            held=await self._store.is_held(player_id),
            banned=await self._store.is_banned(player_id),
            deleted=EVERY_NAME in taken.get(player_id, ()),
        )

    async def _own_game(self, player_id: str) -> str:
        """The game in which a player has most rated matches or, if they have no rank, the last that they played."""
        standings = {game: await self._store.standing(game, player_id, int(time())) for game in self._catalog}
        if played := {game: standing.played for game, standing in standings.items() if standing}:
            return max(played, key=played.__getitem__)
        latest = (await self._store.matches(0, 1, player_id)).matches
        return next((result.game for result in latest if result.game in self._catalog), next(iter(self._catalog)))

    async def _shown_results(self, results: Sequence[Result]) -> tuple[Result, ...]:
        taken = await self._store.taken_names({player.id for result in results for player in result.players})
        return tuple(result_shown(result, taken) for result in results)


def _shown_replay(data: bytes, taken: Taken) -> bytes:
    replay = read_replay(data)
    return write_replay(replace(replay, result=result_shown(replay.result, taken)))
