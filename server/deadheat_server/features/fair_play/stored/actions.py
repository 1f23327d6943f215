"""What a moderator can do to a player, from the command line or the page.

The store writes an action's line in the moderators' log in the same transaction as the action itself.
"""

from secrets import token_hex
from time import time

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats import codec
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import plain_name, tag
from deadheat_server.documents import put
from deadheat_server.features.fair_play.cases import CASES_STREAM, Acted, Action, Case, cases_in
from deadheat_server.features.fair_play.stored.deletion import delete
from deadheat_server.features.fair_play.stored.findings import forgive
from deadheat_server.features.fair_play.stored.listing import case_events
from deadheat_server.records import MODERATORS, JournalEvent, LogLine, Moderation, Ruling
from deadheat_server.store import Store


class ModerationError(DeadHeatError):
    """What a moderator asked for names no single player, or cannot or must not be done."""


class _Line:
    """One action's line in the moderators' log, which lacks only its outcome."""

    def __init__(self, action: Action, player: Player, by: str | Player) -> None:
        self.action, self.player, self.at_s = action, player, int(time())
        self.moderator = None if isinstance(by, str) else Player(by.id, by.name, by.bot)
        self.by = by if isinstance(by, str) else f"moderator {by.id}"
        self.who = f"{label(player)} ({player.id})"
        self._key = token_hex(8)

    def saying(self, outcome: str, name: str = "") -> LogLine:
        acted = Acted(self.player.id, self.at_s, self.action, self.by, outcome, self.moderator, name)
        return LogLine(CASES_STREAM, JournalEvent(self._key, codec.pack(acted)))


async def act(store: Store, action: Action, player: Player, by: str | Player, name: str | None = None) -> str:
    """Carry out an action, and say what came of it.

    `by` is the moderator, or words for whoever else acts. `name` is the name to reset, if not the present one.
    """
    line, moderation = _Line(action, player, by), await store.moderation()
    if moderation.is_deleted(player.id) and action not in ("forget", "unban", "clear"):
        raise ModerationError(f"{player.id} is deleted, so nothing more can be done to them")
    match action:
        case "hold" | "clear":
            return await _rule(store, line)
        case "reset-name":
            return await _reset_name(store, line, name or player.name)
        case "restore-name":
            return await _restore_name(store, line, moderation)
        case "appoint" | "unappoint":
            return await _appoint(store, line, moderation)
        case "ban":
            outcome = f"banned {line.who}"
            await store.ban_player(player.id, banned=True, log=line.saying(outcome))
        case "unban":
            outcome = f"unbanned {line.who}" if player.id in moderation.players else f"{line.who} was not banned"
            await store.ban_player(player.id, banned=False, log=line.saying(outcome))
        case "forget":
            outcome = f"deleted {player.id}"
            await delete(store, player.id, line.at_s, line.saying(outcome))
        case "dismiss":
            outcome = await _only_log(store, line, f"dismissed what was open against {line.who}")
        case "recover":
            outcome = await _only_log(store, line, f"issued a recovery code for {line.who}")
    return outcome


def label(player: Player) -> str:
    return f"{player.name}#{tag(player.id)}"


async def _rule(store: Store, line: _Line) -> str:
    player_id, who = line.player.id, line.who

    def ruled(ruling: Ruling | None) -> str:
        if line.action == "hold":
            return f"held {who}; {_refunds(ruling)} given" if ruling else f"{who} was already held, and stays so"
        return f"cleared {who}; {f'{_refunds(ruling)} taken back' if ruling else 'they were not held'}"

    def logged(ruling: Ruling | None) -> LogLine:
        return line.saying(ruled(ruling))

    if line.action == "hold":
        events = [event for event in await case_events(store) if event.player == player_id]
        ground = cases_in(events).get(player_id, Case(player_id)).ground
        return ruled(await store.hold(player_id, line.at_s, f"{ground} by {line.by}".strip(), log=logged))
    # The evidence is set aside first, or the audit could hold the player again for the same matches.
    await forgive(store, player_id)
    return ruled(await store.clear(player_id, line.at_s, f"by {line.by}", log=logged))


async def _reset_name(store: Store, line: _Line, name: str) -> str:
    player_id, plain = line.player.id, plain_name(line.player.id)
    if name == plain:
        return await _only_log(store, line, f"{player_id} already appears as {plain}")
    outcome = f"took the name {name} from {player_id}; in its place everyone now sees {plain}"
    await store.take_name(player_id, name, line.saying(outcome, name))
    return outcome


async def _restore_name(store: Store, line: _Line, moderation: Moderation) -> str:
    """Give back every name that was taken. A player who has not chosen another gets the one that was taken last."""
    player = line.player
    if not (taken := moderation.names.get(player.id)):
        return f"no name has been taken from {line.who}"
    resets = [event for event in await case_events(store) if isinstance(event, Acted) and event.player == player.id]
    latest = next((event.name for event in reversed(resets) if event.name in taken), min(taken))
    outcome = f"gave {player.id} back the name {', '.join(sorted(taken))}"
    await store.restore_names(player.id, latest, line.saying(outcome, latest))
    return outcome


async def _appoint(store: Store, line: _Line, moderation: Moderation) -> str:
    player_id, appointing = line.player.id, line.action == "appoint"
    if appointing and player_id in moderation.players:
        raise ModerationError(f"{line.who} is banned; unban them first")
    if appointing == (player_id in moderation.moderators):
        return f"{line.who} is {'already' if appointing else 'not'} a moderator"
    outcome = f"{line.who} is {'now' if appointing else 'no longer'} a moderator"
    change = put(MODERATORS, player_id, codec.pack(line.at_s) if appointing else None)
    await store.change_documents([change], line.saying(outcome))
    return outcome


async def _only_log(store: Store, line: _Line, outcome: str) -> str:
    await store.extend_stream(CASES_STREAM, [line.saying(outcome).event])
    return outcome


def _refunds(ruling: Ruling) -> str:
    return f"{len(ruling.refunds)} {'refund' if len(ruling.refunds) == 1 else 'refunds'}"
