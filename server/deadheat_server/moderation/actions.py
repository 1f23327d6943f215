"""What a moderator can do to a player, from the command line or the page. Each action is logged."""

from secrets import token_hex
from time import time

from deadheat_protocol import codec
from deadheat_protocol.names import plain_name, tag
from deadheat_protocol.results import Player
from deadheat_server.core.fair_play.cases import CASES_STREAM, Acted, Action
from deadheat_server.core.records import Ruling
from deadheat_server.moderation.findings import forgive
from deadheat_server.store import Store


async def act(store: Store, action: Action, player: Player, by: str, name: str | None = None) -> str:
    """Carry out an action, and say what came of it. `name` is the one to reset, if not the present one."""
    outcome = await _carry_out(store, action, player, by, name or player.name)
    await store.append(CASES_STREAM, token_hex(8), codec.pack(Acted(player.id, int(time()), action, by, outcome)))
    return outcome


def label(player: Player) -> str:
    return f"{player.name}#{tag(player.id)}"


async def _carry_out(store: Store, action: Action, player: Player, by: str, name: str) -> str:
    who = f"{label(player)} ({player.id})"
    match action:
        case "hold":
            ruling = await store.hold(player.id, int(time()), f"by {by}")
            return f"held {who}; {_refunds(ruling)} given" if ruling else f"{who} was already held, and stays so"
        case "clear":
            # This comes first, or the audit could hold them again for the same matches.
            await forgive(store, player.id)
            ruling = await store.clear(player.id, int(time()), f"by {by}")
            return f"cleared {who}; {f'{_refunds(ruling)} taken back' if ruling else 'they were not held'}"
        case "dismiss":
            return f"dismissed what was open against {who}"
        case "ban":
            await store.ban_player(player.id, banned=True)
            return f"banned {who}"
        case "unban":
            was_banned = player.id in (await store.moderation()).players
            await store.ban_player(player.id, banned=False)
            return f"unbanned {who}" if was_banned else f"{who} was not banned"
        case "reset-name":
            if name == (plain := plain_name(player.id)):
                return f"{player.id} already appears as {plain}"
            await store.take_name(player.id, name)
            return f"took the name {name} from {player.id}; in its place everyone now sees {plain}"


def _refunds(ruling: Ruling) -> str:
    return f"{len(ruling.refunds)} {'refund' if len(ruling.refunds) == 1 else 'refunds'}"
