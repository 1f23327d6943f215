"""Fair play's part in a player's export and deletion."""

from deadheat_server.documents import put
from deadheat_server.features.fair_play.cases import Acted, Reported
from deadheat_server.features.fair_play.stored.findings import drop_findings, findings_of
from deadheat_server.features.fair_play.stored.listing import case_events
from deadheat_server.records import MODERATORS
from deadheat_server.store import Store


async def export(store: Store, player_id: str) -> dict[str, object]:
    """What was reported and decided. Who reported the player, and which moderator acted, is those people's own."""
    events, moderation = await case_events(store), await store.moderation()
    reports = [event for event in events if isinstance(event, Reported)]
    return {
        "banned": player_id in moderation.players,
        "held": player_id in moderation.held,
        "moderator": moderation.is_moderator(player_id),
        "reset_names": sorted(moderation.names.get(player_id, ())),
        "findings": await findings_of(store, player_id),
        "reports_made": [
            {"player": report.player, "complaint": report.complaint, "match": report.match, "at_s": report.at_s}
            for report in reports
            if report.reporter.id == player_id
        ],
        "actions": [
            {"action": event.action, "at_s": event.at_s}
            for event in events
            if isinstance(event, Acted) and event.player == player_id
        ],
    }


async def forget(store: Store, player_id: str) -> None:
    await store.change_documents([put(MODERATORS, player_id, None)])
    await drop_findings(store, player_id)
