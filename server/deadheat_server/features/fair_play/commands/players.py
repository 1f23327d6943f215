"""The commands `players`, `bans`, `ban`, `unban` and `reset-name`."""

import argparse
import json
import re
import unicodedata
from collections.abc import Iterable
from ipaddress import IPv6Network, ip_network

from msgspec.structs import replace

from deadheat_protocol.names import TAG_LENGTH, clean_name, looks, printable, shown_names
from deadheat_server.admin.command import Commands
from deadheat_server.admin.stores import opened_store
from deadheat_server.config.settings import Settings
from deadheat_server.core.addresses import Network
from deadheat_server.features.fair_play.stored.actions import ModerationError, act, label
from deadheat_server.features.fair_play.stored.listing import utc_text
from deadheat_server.records import Moderation, as_shown
from deadheat_server.store import KnownPlayer, Store
from deadheat_server.store.backup import all_players

BY_ADMIN = "the admin command"
PLAYER_HELP = "a player's id, name, or name#tag"

_NAMED_AT_MOST = 5


def add_commands(commands: Commands) -> None:
    players = commands.add("players", "list players, the most recently seen first", _run)
    players.add_argument("search", nargs="?", default="", help="part of a name, an id or an address")
    players.add_argument("--banned", action="store_true", help="only those who are banned")
    players.add_argument("--json", action="store_true", help="one JSON object a line")
    commands.add("bans", "list the banned players and addresses", _run)
    for name, text in (("ban", "shut a player or an address out"), ("unban", "lift a ban")):
        target_help = f"{PLAYER_HELP}; or an address or network, such as 203.0.113.0/24"
        commands.add(name, text, _run).add_argument("target", help=target_help)
    reset = commands.add("reset-name", "take a name from a player, in the past as well as from now on", _run)
    reset.add_argument("player", help=PLAYER_HELP)
    reset.add_argument("name", nargs="?", help="an earlier name of theirs (default: the present one)")


async def _run(arguments: argparse.Namespace, settings: Settings) -> None:
    async with opened_store(settings, "read" if arguments.action in ("players", "bans") else "write") as store:
        match arguments.action:
            case "players":
                await list_players(store, arguments.search, banned=arguments.banned, as_json=arguments.json)
            case "bans":
                await list_bans(store)
            case "ban":
                await ban(store, arguments.target, settings.trusted_proxy)
            case "unban":
                await unban(store, arguments.target)
            case "reset-name":
                await reset_name(store, arguments.player, arguments.name)


async def list_players(store: Store, search: str, *, banned: bool, as_json: bool) -> None:
    moderation, wanted = await store.moderation(), _folded(search)
    players = [
        player
        for player in await _everyone(store, moderation)
        if (
            any(wanted in _folded(text) for text in (label(player), player.id, player.address))
            or _goes_by(player, search)
        )
        and (player.id in moderation.players or not banned)
    ]
    players.sort(key=lambda player: -player.seen_s)
    if as_json:
        for p in players:
            facts = {
                "bot": p.bot,
                "banned": p.id in moderation.players,
                "moderator": p.id in moderation.moderators,
                "address": p.address,
                "seen_at": utc_text(p.seen_s),
            }
            print(json.dumps({"id": p.id, "name": p.name, **facts}))
    elif players:
        _print_table(players, moderation)
    else:
        say(f"no players{' like that' if search or banned else ''} in the store at {store.location}")


async def list_bans(store: Store) -> None:
    moderation = await store.moderation()
    for player_id in sorted(moderation.players):
        player = await store.player(player_id)
        say(f"{player_id}  {label(player) if player else ''}")
    for network in sorted(moderation.networks):
        say(network)
    if not moderation.players and not moderation.networks:
        say(f"nobody is banned in the store at {store.location}")


async def ban(store: Store, typed: str, own_proxies: Iterable[str]) -> None:
    if network := _network(typed):
        if proxy := _overlapping(network, {*own_proxies, *await store.proxies()}):
            remedy = "ban the player, or their own address as `admin players` shows it"
            raise ModerationError(f"{network} covers the trusted proxy {proxy}, through which everyone comes; {remedy}")
        await store.ban_network(str(network), banned=True)
        say(f"banned {network}")
    else:
        say(await act(store, "ban", await find_player(store, typed), BY_ADMIN))


async def unban(store: Store, typed: str) -> None:
    if not (network := _network(typed)):
        say(await act(store, "unban", await find_player(store, typed), BY_ADMIN))
        return
    banned = (await store.moderation()).networks
    was_banned = str(network) in banned
    other = _overlapping(network, banned - {str(network)})
    if other and not was_banned:
        raise ModerationError(f"the ban is on {other}, not on {network}; unban that")
    await store.ban_network(str(network), banned=False)
    remark = f", but {other} is still banned" if other else ""
    say(f"unbanned {network}{remark}" if was_banned else f"{network} was not banned")


async def reset_name(store: Store, typed: str, earlier_name: str | None) -> None:
    player = await find_player(store, typed)
    say(await act(store, "reset-name", player, BY_ADMIN, clean_name(earlier_name) if earlier_name else None))


async def find_player(store: Store, typed: str, *, taken_names: bool = False) -> KnownPlayer:
    """The player whom a moderator means. An id wins over a name, since a player can take another's id as a name.

    With `taken_names`, a name that was taken from a player finds them, ahead of anyone who has it now.
    """
    wanted = _folded(typed).removeprefix("#")
    if wanted.isascii() and (player := await store.player(wanted)):
        return player
    moderation = await store.moderation()
    everyone = await _everyone(store, moderation)
    taken = moderation.names if taken_names else {}
    found = [p for p in everyone if any(_goes_by(replace(p, name=name), typed) for name in taken.get(p.id, ()))]
    found = found or [player for player in everyone if _goes_by(player, typed)]
    if len(found) > 1:
        choices = ", ".join(f"{player.id} ({label(player)})" for player in found[:_NAMED_AT_MOST])
        raise ModerationError(f"{len(found)} players go by '{typed}'; give an id, such as {choices}")
    if not found:
        remedy = "`admin players` lists all who have joined"
        if any(sign in typed for sign in ".:/*"):
            remedy += ", and an address is written like 203.0.113.7 or 203.0.113.0/24"
        raise ModerationError(f"there is no player '{typed[:80]}' in the store at {store.location}; {remedy}")
    return found[0]


def _goes_by(player: KnownPlayer, typed: str) -> bool:
    """Whether a moderator who read the player's name off a screen, with or without a tag, could have typed this."""
    name, _, mark = _folded(typed).rpartition("#")
    tagged = name and len(mark) >= TAG_LENGTH and player.id.startswith(mark)
    readings = [typed, typed.rpartition("#")[0]] if tagged else [typed]
    return any(looks(reading) & looks(player.name) for reading in readings)


async def _everyone(store: Store, moderation: Moderation) -> list[KnownPlayer]:
    known = [player async for players in all_players(store) for player in players]
    return [as_shown(player, moderation.names) for player in known if not moderation.is_deleted(player.id)]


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
    # The name is the table's last column, where its width cannot push another out of line.
    rows = [("id", "last seen", "address", "notes", "name")]
    for player, name in zip(players, shown_names(players), strict=True):
        marks = {
            "bot": player.bot,
            "banned": player.id in moderation.players,
            "held": player.id in moderation.held,
            "moderator": player.id in moderation.moderators,
        }
        notes = ", ".join(note for note, applies in marks.items() if applies)
        rows.append((player.id, utc_text(player.seen_s), player.address or "-", notes or "-", name))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def say(line: str) -> None:
    print(printable(line))
