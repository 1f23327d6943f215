"""The audit of a running server: it follows the store's matches, in the background."""

import asyncio
import logging
from time import time

from deadheat_protocol import codec
from deadheat_protocol.catalog import Catalog
from deadheat_protocol.replay import read_replay
from deadheat_server.core.fair_play.audit import Finding, examine
from deadheat_server.core.fair_play.cases import BY_AUDIT, CASES_STREAM, Acted, Flagged
from deadheat_server.core.fair_play.holds import Holds
from deadheat_server.core.records import JournalEvent, Record
from deadheat_server.moderation.findings import evidence_against, keep_finding
from deadheat_server.store import Store, StoreError

log = logging.getLogger(__name__)

POLL_S = 0.5
_RETRY_S = 30
_RECORDS_AT_ONCE = 20
_REST_S = 0.01
"""After each match, so that working through a backlog leaves the interpreter mostly to the tick."""
_PROGRESS_STREAM = "fair-play/audited"


class Auditor:
    """Progress is saved last, and every write before it can be repeated, so a crash at any point loses nothing."""

    def __init__(self, store: Store, catalog: Catalog, *, holding: bool) -> None:
        """Unless `holding`, a verdict of `held` only opens a case."""
        self._store, self._catalog, self._holding = store, catalog, holding

    async def run(self, holds: Holds) -> None:
        """Audit new matches for ever, and keep the lobby told of holds, whoever makes them."""
        while True:
            try:
                holds.hear(await self._store.rulings(holds.rulings_heard))
                wait_s = 0 if await self.audit_some() else POLL_S
            except StoreError:
                wait_s = POLL_S
            except Exception:
                log.exception("the audit failed, and will try again")
                wait_s = _RETRY_S
            await asyncio.sleep(wait_s)

    async def audit_some(self) -> bool:
        """Audit the next few matches, and say whether there were any."""
        saved = await self._store.events(_PROGRESS_STREAM)
        count = await self._store.record_count()
        # A backup of a running server can hold progress that is ahead of its matches.
        first = min(codec.unpack(saved[0].data), count) if saved else 0
        records = await self._store.records(first, _RECORDS_AT_ONCE) if first < count else []
        for number, record in enumerate(records, first):
            findings = await self._examine(record)
            for finding in findings:
                await keep_finding(self._store, number, finding)
            for player_id in sorted({finding.player for finding in findings if finding.weight}):
                await self._judge(player_id, record.result.game, number)
        progress = [JournalEvent("next", codec.pack(first + len(records)))]
        if progress != saved and (records or saved):
            await self._store.replace_stream(_PROGRESS_STREAM, progress)
        return bool(records)

    async def _examine(self, record: Record) -> list[Finding]:
        result = record.result
        at_stake = result.rated or result.daily or result.tournament
        if not at_stake or not record.replay or all(player.bot for player in result.players):
            return []
        try:
            findings = await asyncio.to_thread(lambda: examine(read_replay(record.replay), self._catalog))
        except Exception:
            log.exception("match %s could not be audited, and is passed over", result.match)
            return []
        await asyncio.sleep(_REST_S)
        return findings

    async def _judge(self, player_id: str, game: str, record: int) -> None:
        store, at_s = self._store, int(time())
        evidence, since = await evidence_against(store, player_id, game)
        if evidence.verdict == "clear":
            return
        grounds = tuple(evidence.grounds())
        flag = Flagged(player_id, at_s, game, evidence.verdict, grounds)
        await store.append(CASES_STREAM, f"{evidence.verdict}/{player_id}/{game}/{since}", codec.pack(flag))
        if evidence.verdict == "held" and self._holding:
            reason = f"match {grounds[0].match}: {grounds[0].reason}"
            if await store.hold(player_id, at_s, reason, unless_cleared_since=record + 1):
                log.warning("the audit has held player %s; %s", player_id, reason)
            acted = Acted(player_id, at_s, "hold", BY_AUDIT, f"held {player_id}; {reason}")
            await store.append(CASES_STREAM, f"hold/{player_id}/{since}", codec.pack(acted))
