"""The actions on players and addresses."""

import json
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime
from ipaddress import IPv6Network, ip_network

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.names import TAG_LENGTH, clean_name, looks, plain_name, printable, shown_names, tag
from deadheat_server.core.addresses import Network
from deadheat_server.core.records import Moderation, as_shown
from deadheat_server.store import KnownPlayer, Store
from deadheat_server.store.backup import all_players

_NAMED_AT_MOST = 5


class ModerationError(DeadHeatError):
    """A player who cannot be told from what was typed, or a ban that would do harm."""


async def list_players(store: Store, search: str, *, banned: bool, as_json: bool) -> None:
    moderation, wanted = await store.moderation(), _folded(search)
    players = [
        player
        for player in await _everyone(store, moderation)
        if (
            any(wanted in _folded(text) for text in (_label(player), player.id, player.address))
            or _goes_by(player, search)
        )
        and (player.id in moderation.players or not banned)
    ]
    players.sort(key=lambda player: -player.seen_s)
    if as_json:
        for p in players:
            facts = {"bot": p.bot, "banned": p.id in moderation.players, "address": p.address, "seen_at": _seen_at(p)}
            print(json.dumps({"id": p.id, "name": p.name, **facts}))
    elif players:
        _print_table(players, moderation)
    else:
        _say(f"no players{' like that' if search or banned else ''} in the store at {store.location}")


async def list_bans(store: Store) -> None:
    moderation = await store.moderation()
    for player_id in sorted(moderation.players):
        player = await store.player(player_id)
        _say(f"{player_id}  {_label(player) if player else ''}")
    for network in sorted(moderation.networks):
        _say(network)
    if not moderation.players and not moderation.networks:
        _say(f"nobody is banned in the store at {store.location}")


async def ban(store: Store, typed: str, own_proxies: Iterable[str]) -> None:
    if network := _network(typed):
        if proxy := _overlapping(network, {*own_proxies, *await store.proxies()}):
            remedy = "ban the player, or their own address as `admin players` shows it"
            raise ModerationError(f"{network} covers the trusted proxy {proxy}, through which everyone comes; {remedy}")
        await store.ban_network(str(network), banned=True)
        _say(f"banned {network}")
    else:
        player = await _find(store, typed)
        await store.ban_player(player.id, banned=True)
        _say(f"banned {_label(player)} ({player.id})")


async def unban(store: Store, typed: str) -> None:
    moderation = await store.moderation()
    if network := _network(typed):
        was_banned = str(network) in moderation.networks
        other = _overlapping(network, moderation.networks - {str(network)})
        if other and not was_banned:
            raise ModerationError(f"the ban is on {other}, not on {network}; unban that")
        await store.ban_network(str(network), banned=False)
        what, remark = str(network), f", but {other} is still banned" if other else ""
    else:
        player = await _find(store, typed)
        was_banned = player.id in moderation.players
        await store.ban_player(player.id, banned=False)
        what, remark = f"{_label(player)} ({player.id})", ""
    _say(f"unbanned {what}{remark}" if was_banned else f"{what} was not banned")


async def reset_name(store: Store, typed: str, earlier_name: str | None) -> None:
    player = await _find(store, typed)
    name, plain = clean_name(earlier_name) if earlier_name else player.name, plain_name(player.id)
    if name == plain:
        _say(f"{player.id} already appears as {plain}")
    else:
        await store.take_name(player.id, name)
        _say(f"took the name {name} from {player.id}; in its place everyone now sees {plain}")


async def _find(store: Store, typed: str) -> KnownPlayer:
    """An id comes before any name, since a player can take another's id as a name."""
    wanted = _folded(typed).removeprefix("#")
    if wanted.isascii() and (player := await store.player(wanted)):
        return player
    everyone = await _everyone(store, await store.moderation())
    found = [player for player in everyone if _goes_by(player, typed)]
    if len(found) > 1:
        choices = ", ".join(f"{player.id} ({_label(player)})" for player in found[:_NAMED_AT_MOST])
        raise ModerationError(f"{len(found)} players go by '{typed}'; give an id, such as {choices}")
    if not found:
        remedy = "`admin players` lists them, and an address is written like 203.0.113.7 or 203.0.113.0/24"
        raise ModerationError(f"there is no player '{typed[:80]}' in the store at {store.location}; {remedy}")
    return found[0]


def _goes_by(player: KnownPlayer, typed: str) -> bool:
    """Whether a moderator who read the player's name off a screen, with or without a tag, could have typed this."""
    name, _, mark = _folded(typed).rpartition("#")
    tagged = name and len(mark) >= TAG_LENGTH and player.id.startswith(mark)
    readings = [typed, typed.rpartition("#")[0]] if tagged else [typed]
    return any(looks(reading) & looks(player.name) for reading in readings)


async def _everyone(store: Store, moderation: Moderation) -> list[KnownPlayer]:
    return [as_shown(player, moderation.names) async for players in all_players(store) for player in players]


def _network(typed: str) -> Network | None:
    """The address or network meant, as the server would see it, also if it was pasted with brackets or a port."""
    text = typed.strip()
    if pasted := re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", text):
        text = pasted[1] or pasted[2]
    try:
        network = ip_network(re.sub(r"%[^/]*", "", text), strict=False)
    except ValueError:
        return None
    if isinstance(network, IPv6Network) and (mapped := network.network_address.ipv4_mapped):
        return ip_network((mapped, network.prefixlen - 96))
    return network


def _overlapping(network: Network, others: Iterable[str]) -> str | None:
    return next((other for other in sorted(others) if network.overlaps(ip_network(other, strict=False))), None)


def _print_table(players: list[KnownPlayer], moderation: Moderation) -> None:
    # The name comes last, where its width cannot push a column out of line.
    rows = [("id", "last seen", "address", "notes", "name")]
    for player, name in zip(players, shown_names(players), strict=True):
        notes = ", ".join(["bot"] * player.bot + ["banned"] * (player.id in moderation.players))
        rows.append((player.id, _seen_at(player), player.address or "-", notes or "-", name))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        _say("  ".join(map(str.ljust, row, widths)).rstrip())


def _seen_at(player: KnownPlayer) -> str:
    return datetime.fromtimestamp(player.seen_s, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _label(player: KnownPlayer) -> str:
    return f"{player.name}#{tag(player.id)}"


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def _say(line: str) -> None:
    print(printable(line))
