"""The audit's findings of machine play for each player, kept in the store, where they outlast their replays."""

from msgspec import Struct

from deadheat_protocol.formats import codec
from deadheat_server.features.fair_play.audit import Evidence, Finding
from deadheat_server.store import Store


class _Entry(Struct, frozen=True):
    record: int
    """How many matches the store had recorded before the match of this finding, or before a moderator cleared the
    player.
    """
    finding: Finding | None
    """The finding, or None if this entry marks that a moderator cleared the player."""


async def keep_finding(store: Store, record: int, finding: Finding) -> None:
    key = f"{finding.match}/{'conclusive' if finding.conclusive else 'remarkable'}"
    await store.append(_stream(finding.player), key, codec.pack(_Entry(record, finding)))


async def forgive(store: Store, player_id: str) -> None:
    """Let no match so far count against a player, including any that the audit has yet to reach."""
    record = await store.record_count()
    await store.append(_stream(player_id), f"cleared/{record}", codec.pack(_Entry(record, None)))


async def evidence_against(store: Store, player_id: str, game: str) -> tuple[Evidence, int]:
    """The audit's evidence against a player since they were last cleared, and how many matches had been
    recorded then.
    """
    entries = await _entries(store, player_id)
    since = max((entry.record for entry in entries if entry.finding is None), default=0)
    evidence = Evidence()
    for entry in entries:
        if entry.finding and entry.finding.game == game and entry.record >= since:
            evidence.add(entry.finding)
    return evidence, since


async def findings_of(store: Store, player_id: str) -> list[Finding]:
    return [entry.finding for entry in await _entries(store, player_id) if entry.finding]


async def drop_findings(store: Store, player_id: str) -> None:
    await store.drop_streams([_stream(player_id)])


async def _entries(store: Store, player_id: str) -> list[_Entry]:
    return [codec.convert(codec.unpack(event.data), _Entry) for event in await store.events(_stream(player_id))]


def _stream(player_id: str) -> str:
    return f"fair-play/findings/{player_id}"
