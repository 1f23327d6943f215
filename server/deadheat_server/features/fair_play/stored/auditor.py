"""The audit of a running server: it follows the store's matches, in the background."""

import asyncio
import logging
from time import monotonic, time

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import attempts_in, read_replay
from deadheat_protocol.match.results import Result
from deadheat_protocol.rules import Attempts
from deadheat_server.features.fair_play.audit import Finding, examine
from deadheat_server.features.fair_play.cases import BY_AUDIT, CASES_STREAM, Acted, Flagged
from deadheat_server.features.fair_play.stored.findings import evidence_against, keep_finding
from deadheat_server.records import JournalEvent, LogLine, Record
from deadheat_server.store import Store

log = logging.getLogger(__name__)

POLL_S = 1
_RECORDS_AT_ONCE = 50
_SAVE_S = 10
_REST_S = 0.01
"""The audit's pause after each replay or batch, so that a backlog leaves the interpreter mostly to the tick."""
_PROGRESS_STREAM = "fair-play/audited"


class Auditor:
    """Audits stored matches in order. It saves its progress last, and its writes can be repeated, so a crash loses
    nothing.
    """

    def __init__(self, store: Store, catalog: Catalog, *, holding: bool) -> None:
        """Unless `holding` is set, an audit verdict of `held` only opens a case for a moderator."""
        self._store, self._catalog, self._holding = store, catalog, holding
        self._next: int | None = None
        """The number of the first stored match that is yet to be audited. None until the store has said."""
        self._saved, self._save_due_s = 0, monotonic()

    async def step(self) -> float:
        return _REST_S if await self.audit_some() == _RECORDS_AT_ONCE else POLL_S

    async def audit_some(self) -> int:
        """Audit the next few matches, and say how many there were."""
        if self._next is None:
            saved = await self._store.events(_PROGRESS_STREAM)
            self._saved = codec.unpack(saved[0].data) if saved else 0
            # Never start beyond the store's last match: a backup of a running server can hold audit progress ahead of
            # its matches.
            self._next = min(self._saved, await self._store.record_count())
        records = await self._store.records(self._next, _RECORDS_AT_ONCE, replays=False)
        at_stake = {number: record for number, record in enumerate(records, self._next) if _is_audited(record.result)}
        for number, findings in (await self._examine(at_stake)).items():
            for finding in findings:
                await keep_finding(self._store, number, finding)
            for player_id in sorted({finding.player for finding in findings if finding.weight}):
                await self._store.keep_replays([at_stake[number].result.match])
                await self._judge(player_id, at_stake[number].result.game, number)
        self._next += len(records)
        if self._next != self._saved and monotonic() >= self._save_due_s:
            await self._store.replace_stream(_PROGRESS_STREAM, [JournalEvent("next", codec.pack(self._next))])
            self._saved, self._save_due_s = self._next, monotonic() + _SAVE_S
        return len(records)

    async def _examine(self, records: dict[int, Record]) -> dict[int, list[Finding]]:
        matches = {
            number: (record.result, attempts)
            for number, record in records.items()
            if (attempts := record.story.attempts or await self._attempts_in_replay(record.result.match))
        }
        return (
            await asyncio.to_thread(lambda: {n: examine(*match, self._catalog) for n, match in matches.items()})
            if matches
            else {}
        )

    async def _attempts_in_replay(self, match_id: str) -> tuple[Attempts, ...]:
        """The stories of store format 1 have no attempts, so they are worked out from the replay."""
        if (data := await self._store.replay(match_id)) is None:
            return ()
        await asyncio.sleep(_REST_S)
        try:
            return await asyncio.to_thread(lambda: attempts_in(read_replay(data), self._catalog))
        except Exception:
            log.exception("match %s could not be audited, and is passed over", match_id)
            return ()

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
            acted = Acted(player_id, at_s, "hold", BY_AUDIT, f"held {player_id}; {reason}")
            line = LogLine(CASES_STREAM, JournalEvent(f"hold/{player_id}/{since}", codec.pack(acted)))
            if await store.hold(player_id, at_s, reason, unless_cleared_since=record + 1, log=lambda _: line):
                log.warning("the audit has held player %s; %s", player_id, reason)


def _is_audited(result: Result) -> bool:
    return bool(result.rated or result.daily or result.tournament) and not all(each.bot for each in result.players)
