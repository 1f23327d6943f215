"""The commands `audit`, `reports`, `hold`, `clear` and `dismiss`."""

import argparse
import json
import sys
from pathlib import Path

from msgspec import to_builtins
from msgspec.structs import replace

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.match.replay import MAX_BYTES, Replay, ReplayError, read_replay
from deadheat_protocol.names import shown_names
from deadheat_server.admin.command import Commands
from deadheat_server.admin.stores import opened_store
from deadheat_server.config.settings import Settings
from deadheat_server.features.fair_play.audit import Audit, Audited
from deadheat_server.features.fair_play.commands.players import BY_ADMIN, PLAYER_HELP, find_player, say
from deadheat_server.features.fair_play.stored.actions import act, label
from deadheat_server.features.fair_play.stored.listing import Listed, case_events, listed_cases, utc_text
from deadheat_server.records import name_shown
from deadheat_server.store import Store

_RECORDS_AT_ONCE = 200


def add_commands(commands: Commands) -> None:
    audit = commands.add("audit", "look for play that no person produces, and change nothing", _audit)
    audit.add_argument("files", nargs="*", type=Path, metavar="FILE.dhr", help="replays to audit in place of the store")
    audit.add_argument("--json", action="store_true", help="one JSON object a line")
    reports = commands.add("reports", "list the reports and the audit's verdicts that wait for a moderator", _reports)
    reports.add_argument("--json", action="store_true", help="one JSON object a line")
    for name, text in (
        ("hold", "take a player off the rankings and boards, and refund their opponents"),
        ("clear", "undo a hold and its refunds, and set the evidence so far aside"),
        ("dismiss", "close what is open against a player, and change nothing else"),
    ):
        commands.add(name, text, _act).add_argument("player", help=PLAYER_HELP)


async def _audit(arguments: argparse.Namespace, settings: Settings) -> None:
    if arguments.files:
        lines = _audit_files(arguments.files)
    else:
        async with opened_store(settings, "read") as store:
            lines = await _audit_store(store)
    _print_audit(lines, as_json=arguments.json)


async def _reports(arguments: argparse.Namespace, settings: Settings) -> None:
    async with opened_store(settings, "read") as store:
        await _print_reports(store, _site_url(settings), as_json=arguments.json)


async def _act(arguments: argparse.Namespace, settings: Settings) -> None:
    async with opened_store(settings, "write") as store:
        say(await act(store, arguments.action, await find_player(store, arguments.player), BY_ADMIN))


def _audit_files(paths: list[Path]) -> list[Audited]:
    """Audit replay files. Both players of a match keep a copy of its replay, so each match is counted only once."""
    matches = {}
    for path in paths:
        replay = _read(path)
        played = replay.result.match, replay.setup, tuple((move.seat, move.stamp) for move in replay.moves)
        matches[hash(played)] = replay.result.ended_at, path
    audit = Audit(CATALOG)
    for _, path in sorted(matches.values()):
        try:
            audit.add(_read(path))
        except ReplayError as error:
            raise ReplayError(f"{path}: {error}") from error
    return audit.lines()


def _read(path: Path) -> Replay:
    try:
        with path.open("rb") as file:
            return read_replay(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise ReplayError(f"cannot read {path}: {error.strerror}; give the paths of .dhr files") from error
    except ReplayError as error:
        raise ReplayError(f"{path}: {error}") from error


async def _audit_store(store: Store) -> list[Audited]:
    audit = Audit(CATALOG)
    for offset in range(0, await store.record_count(), _RECORDS_AT_ONCE):
        for record in await store.records(offset, _RECORDS_AT_ONCE):
            try:
                if record.replay:
                    audit.add(read_replay(record.replay))
            except ReplayError as error:
                print(f"deadheat-server: match {record.result.match} is left out: {error}", file=sys.stderr)
    taken = (await store.moderation()).names
    return [replace(line, name=name_shown(line.id, line.name, taken)) for line in audit.lines()]


def _print_audit(lines: list[Audited], *, as_json: bool) -> None:
    if as_json:
        for line in lines:
            print(json.dumps(to_builtins(line)))
        return
    if not lines:
        say("there is nobody to audit: no replay has a player who logged in as a person")
    for line, name in zip(lines, shown_names(lines), strict=True):
        matches = f"{line.matches} {'match' if line.matches == 1 else 'matches'}"
        say(f"{line.verdict:6}  {line.id}  {line.game:10}  {matches:>11}  {name}")
        for reason in line.reasons:
            say(f"        {reason}")


async def _print_reports(store: Store, site_url: str, *, as_json: bool) -> None:
    cases = await listed_cases(store, await case_events(store))
    for case in cases:
        if as_json:
            print(json.dumps(_as_json(case, site_url)))
            continue
        notes = (" [held]" if case.held else "") + (" [banned]" if case.banned else "")
        say(f"{label(case.player)} ({case.player.id}){notes}  {site_url}/players/{case.player.id}")
        for point in case.points:
            say(f"  {utc_text(point.at_s)}  {point.kind:8}  {point.text}")
            if point.match:
                remark = "  (a daily try: until its day is over, save it from the moderator's page)"
                say(f"    {site_url}/matches/{point.match}{remark if point.is_try else ''}")
        if case.more_reports:
            say(f"  and {case.more_reports} earlier")
    if not cases and not as_json:
        say(f"nothing waits for a moderator in the store at {store.location}")


def _as_json(case: Listed, site_url: str) -> dict[str, object]:
    reasons = [
        {
            "kind": point.kind,
            "text": point.text,
            "at": utc_text(point.at_s),
            "game": point.game,
            "match": point.match,
            "link": point.match and f"{site_url}/matches/{point.match}",
        }
        for point in case.points
    ]
    player = case.player
    return {"id": player.id, "name": player.name, "held": case.held, "banned": case.banned, "reasons": reasons}


def _site_url(settings: Settings) -> str:
    if settings.public_url:
        return "http" + settings.public_url.removeprefix("ws").rstrip("/")
    return f"http://localhost:{settings.port}"
