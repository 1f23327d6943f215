"""The commands that print, and need no window."""

import asyncio
import time
from argparse import Namespace
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from deadheat_client import links
from deadheat_client.address import Address, readings
from deadheat_client.cli.organiser import Organiser, organise
from deadheat_client.cli.start_time import scheduled
from deadheat_client.cli.tables import ranking_lines, result_lines, table, tournament_lines
from deadheat_client.cli.terminal import listen, say, say_json, tell
from deadheat_client.clock import local_ms
from deadheat_client.hosting.demo import LAG_MS, MATCH_SECONDS, Demo
from deadheat_client.identity import Identity
from deadheat_client.net.api import Api, NotFoundError, reach
from deadheat_client.net.headless import play_as_bot, watch_to_end
from deadheat_client.net.link import Link
from deadheat_client.profile import Profile, ProfileError, read_replay_file
from deadheat_client.routes import ApiError, json_route
from deadheat_client.session.session import GIVE_UP_MS, Session
from deadheat_protocol import CATALOG
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.tournaments import DEFAULT_FIRST_TO, DEFAULT_ROUNDS, Plan, Tournament
from deadheat_protocol.match.replay import ReplayError, differences, read_replay, recompute, rerun
from deadheat_protocol.match.results import Result
from deadheat_protocol.text.close_calls import call_time, call_words

_POLL_S = 0.25
_TOURNAMENT_POLL_S = 1


def bot(options: Namespace) -> None:
    profile = Profile(options.profile) if (options.name or options.profile) and not options.guest else None
    key = profile.bot_key(options.name) if profile else Ed25519PrivateKey.generate()
    play = play_as_bot(
        _reach(options, profile),
        Identity(key, options.name or f"{options.skill.title()} Bot", bot=True),
        options.game,
        skill=options.skill,
        seed=options.seed,
        matches=options.matches,
        room=options.room,
        tournament=options.tournament,
        daily=options.daily,
        ghost=links.destination(options.address) if options.ghost else None,
        link=Link.of(options.lag, options.jitter),
        on_result=lambda result: _show(result, options),
        on_room=lambda code: (tell if options.json else say)(f"in room {code}"),
    )
    asyncio.run(_until_stdin_closes(play) if options.until_stdin_closes else play)


def tournament(options: Namespace) -> None:
    plan = Plan(
        options.format,
        tuple(options.game),
        options.title,
        options.rounds or DEFAULT_ROUNDS,
        options.first_to or DEFAULT_FIRST_TO,
        options.players,
        options.pause_seconds,
        listed=not options.unlisted,
    )
    if options.at:
        plan = scheduled(plan, options.at, options.repeat, options.zone)
        # The profile's own player schedules it, so that they can organise it later from any of their devices.
        identity = replace(Profile(options.profile).identity(options.name), keep_name=not options.name)
    else:
        # A bot gets a key of its own. With the person's key, its log-in would disconnect their window.
        identity = Identity(Ed25519PrivateKey.generate(), options.name or "Organiser", bot=True)
    api = Api(_reach(options))
    session = Session(api.address, identity, local_ms())
    organiser = Organiser(
        session, plan, links.shareable(api.address, api.info()), lambda shown: _show_tournament(shown, options)
    )
    if options.bots:
        organiser.add_bots(options.bots, options.skill)
    asyncio.run(organise(organiser))


def watch(options: Namespace) -> None:
    api = Api(_reach(options))
    if options.tournament:
        _show_tournament(_end_of(api, options.tournament), options)
        return
    match_id = options.match or _wait_for(
        lambda: api.room(options.room).match if options.room else _best_live(api), "waiting for a match to start"
    )
    _show(_result_of(api, match_id), options)


def demo(options: Namespace) -> None:
    seconds = options.match_seconds or MATCH_SECONDS
    tell(f"starting a server and two equal bots: Near is on this computer, and Far is {LAG_MS} ms away")
    show = Demo(options.game, seconds)
    try:
        api = Api(show.start())

        def the_match() -> str | None:
            show.check()
            return _best_live(api) or next((result.match for result in api.matches().matches), None)

        match_id = _wait_for(the_match, "waiting for the bots to meet")
        tell(f"playing {CATALOG[options.game].title} for up to {seconds} s; live scores at {api.address.http_url}")
        _show(_result_of(api, match_id), options)
        if not options.json:
            say(*_closest_calls(api, match_id), *ranking_lines(api.rankings(options.game)))
    finally:
        show.stop()


def discover(options: Namespace) -> None:
    from deadheat_client.net.discovery import NOTHING_FOUND, Browser

    browser = Browser()
    try:
        time.sleep(0 if browser.problem else options.seconds)
        servers = browser.servers()
    finally:
        browser.close()
    if not servers:
        tell(f"No server was found. {browser.problem or NOTHING_FOUND}")
    elif options.json:
        for found in servers:
            address = f"{found.address.host}:{found.address.port}"
            say_json({"name": found.name, "address": address, "players": found.players, "ping_ms": found.ping_ms})
    else:
        rows = [(found.name, found.address, found.players, found.ping_ms) for found in servers]
        say(*table(("Server", "Address", "Players", "Ping ms"), rows, left={0, 1}))


def rankings(options: Namespace) -> None:
    page = Api(_reach(options)).rankings(options.game, options.offset, options.limit)
    if options.json:
        say_json(page)
    else:
        say(*ranking_lines(page))


def replay(options: Namespace) -> None:
    recorded = read_replay_file(options.file)
    if not options.verify:
        _show(recorded.result, options, of_replay=True)
        return
    result = recompute(recorded, CATALOG)
    _show(result, options, of_replay=True)
    if wrong := differences(recorded.result, result):
        raise ReplayError(f"{options.file} does not verify, so do not trust its result: {'; '.join(wrong)}")
    if not options.json:
        say("Verified: the moves give the result that was recorded.")


COMMANDS = {command.__name__: command for command in (bot, tournament, watch, demo, discover, rankings, replay)}


def _reach(options: Namespace, profile: Profile | None = None) -> Address:
    # Here a profile only remembers where TLS has worked. So a LAN address needs none, and a failure to open one is
    # ignored.
    if profile is None and any(address.secure for address in readings(options.address)):
        with suppress(ProfileError):
            profile = Profile(options.profile)
    for notice in profile.notices if profile else ():
        tell(notice)
    return reach(options.address, profile)


def _show(result: Result, options: Namespace, *, of_replay: bool = False) -> None:
    if options.json:
        say_json(result)
    else:
        say(*result_lines(result, of_replay=of_replay), "")


def _show_tournament(shown: Tournament, options: Namespace) -> None:
    if options.json:
        say_json(shown)
    else:
        say(*tournament_lines(shown), "")


def _end_of(api: Api, code: str) -> Tournament:
    """Wait for a tournament to end, through any restart of its server."""
    route = json_route(Tournament, "tournaments", code)
    latest, heard_ms = api.get(route), local_ms()
    if not latest.over:
        tell("waiting for the tournament to end")
    while not latest.over:
        time.sleep(_TOURNAMENT_POLL_S)
        try:
            latest, heard_ms = api.get(route), local_ms()
        except ApiError:
            if local_ms() - heard_ms > GIVE_UP_MS:
                raise
    return latest


def _closest_calls(api: Api, match_id: str) -> list[str]:
    played = read_replay(api.replay(match_id))
    calls = [
        f"  {call_time(call)}: {call_words(call, played.result)}" for call in rerun(played, CATALOG).story.calls[:3]
    ]
    return (
        ["The closest calls, judged by when each click was made and not when it arrived:", *calls, ""] if calls else []
    )


def _best_live(api: Api) -> str | None:
    return next((live.match for live in api.live().matches), None)


def _wait_for(find: Callable[[], str | None], waiting: str) -> str:
    if not (found := find()):
        tell(waiting)
    while not found:
        time.sleep(_POLL_S)
        found = find()
    return found


def _result_of(api: Api, match_id: str) -> Result:
    """Watch a match to its end, or look it up if it is already over."""
    try:
        return asyncio.run(watch_to_end(api.address, match_id))
    except DeadHeatError as error:
        try:
            return api.match(match_id)
        except NotFoundError:
            raise error from None


async def _until_stdin_closes(play: Coroutine[Any, Any, object]) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.create_task(play)

    def end() -> None:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(task.cancel)

    listen(on_line=lambda _: None, on_end=end)
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()
