"""What a moderator can do to a player, from the command line or the page.

The store writes an action's line in the moderators' log in the same transaction as the action itself.
"""

from secrets import token_hex
from time import time

from deadheat_protocol.formats import codec
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import plain_name, tag
from deadheat_server.features.fair_play.cases import CASES_STREAM, Acted, Action
from deadheat_server.features.fair_play.stored.findings import forgive
from deadheat_server.records import JournalEvent, LogLine, Ruling
from deadheat_server.store import Store


async def act(store: Store, action: Action, player: Player, by: str, name: str | None = None) -> str:
    """Carry out a moderator's action, and say what came of it. `name` is the name to reset, if not the present one."""
    key, at_s, who = token_hex(8), int(time()), f"{label(player)} ({player.id})"
    name, plain = name or player.name, plain_name(player.id)

    def logged(outcome: str) -> LogLine:
        return LogLine(CASES_STREAM, JournalEvent(key, codec.pack(Acted(player.id, at_s, action, by, outcome))))

    def ruled(ruling: Ruling | None) -> str:
        if action == "hold":
            return f"held {who}; {_refunds(ruling)} given" if ruling else f"{who} was already held, and stays so"
        return f"cleared {who}; {f'{_refunds(ruling)} taken back' if ruling else 'they were not held'}"

    match action:
        case "hold":
            return ruled(await store.hold(player.id, at_s, f"by {by}", log=lambda ruling: logged(ruled(ruling))))
        case "clear":
            # The evidence is set aside first, or the audit could hold the player again for the same matches.
            await forgive(store, player.id)
            return ruled(await store.clear(player.id, at_s, f"by {by}", log=lambda ruling: logged(ruled(ruling))))
        case "ban":
            outcome = f"banned {who}"
            await store.ban_player(player.id, banned=True, log=logged(outcome))
        case "unban":
            outcome = f"unbanned {who}" if player.id in (await store.moderation()).players else f"{who} was not banned"
            await store.ban_player(player.id, banned=False, log=logged(outcome))
        case "reset-name" if name != plain:
            outcome = f"took the name {name} from {player.id}; in its place everyone now sees {plain}"
            await store.take_name(player.id, name, logged(outcome))
        case "reset-name" | "dismiss":
            dismissed = action == "dismiss"
            outcome = (
                f"dismissed what was open against {who}" if dismissed else f"{player.id} already appears as {plain}"
            )
            await store.extend_stream(CASES_STREAM, [logged(outcome).event])
    return outcome


def label(player: Player) -> str:
    return f"{player.name}#{tag(player.id)}"


def _refunds(ruling: Ruling) -> str:
    return f"{len(ruling.refunds)} {'refund' if len(ruling.refunds) == 1 else 'refunds'}"
