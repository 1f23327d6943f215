"""`deadheat account`: the profile's player on one server."""

import asyncio
from argparse import Namespace
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TypeVar

from deadheat_client import links
from deadheat_client.address import Address
from deadheat_client.cli.terminal import say, say_json, tell
from deadheat_client.clock import local_ms
from deadheat_client.identity import Identity
from deadheat_client.net.api import Api, reach
from deadheat_client.net.driver import Driver
from deadheat_client.net.headless import connected
from deadheat_client.profile import Profile
from deadheat_client.profile.files import reason, write_whole
from deadheat_client.routes import export_route
from deadheat_client.session import Session
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.accounts import (
    AccountView,
    KeyRetired,
    MakeCode,
    NewAccountCode,
    RemoveDevice,
    ShowAccount,
    Switched,
    UseCode,
    code_link,
)
from deadheat_protocol.features.personal_data import DeleteAccount, ExportAccount, ExportReady
from deadheat_protocol.wire.messages import FromClient, FromServer

M = TypeVar("M", bound=FromServer)
T = TypeVar("T")

_ANSWER_S = 30
_POLL_S = 0.1
_REFUSALS = frozenset(
    [
        *("wrong_code", "expired_code", "own_code", "too_many_guesses", "too_many_devices", "banned_player"),
        *("no_such_device", "last_device", "busy", "rate", "store_away", "unknown_message"),
    ]
)


def account(options: Namespace) -> None:
    profile = Profile(options.profile)
    for notice in profile.notices:
        tell(notice)
    asyncio.run(_run(options, profile, reach(options.address, profile)))


async def _run(options: Namespace, profile: Profile, address: Address) -> None:
    if options.use:
        identity = Identity(profile.key, profile.preferences.name, keep_name=True, afresh=True)
        async with _logged_in(address, identity) as stay:
            switched = await stay.ask(UseCode(options.use, profile.device_label), Switched)
        profile.note_account(address, switched.player, profile.preferences.name, switched=True)
    name = options.name or profile.preferences.name
    identity = Identity(profile.key, name, keep_name=not options.name, afresh=options.new)
    async with _logged_in(address, identity) as stay:
        view = await stay.ask(ShowAccount(profile.device_label), AccountView)
        you = stay.session.you
        assert you is not None
        if options.name:
            # Otherwise the window's next log-in could put the profile's own name back.
            profile.note_account(address, you.id, profile.preferences.name)
        if options.link or options.recovery:
            made = await stay.ask(MakeCode("link" if options.link else "recovery"), NewAccountCode)
            await _show_code(made, address, as_json=options.json)
        elif options.export:
            ready = await stay.ask(ExportAccount(), ExportReady)
            _save(options.export, await asyncio.to_thread(Api(address).get, export_route(ready.path)))
        elif options.delete:
            stay.send(DeleteAccount())
            await stay.wait(lambda: stay.session.failure_code == "account_deleted" or None)
            tell(f"deleted {you.name} ({you.id})")
        else:
            if options.remove:
                view = await stay.ask(RemoveDevice(options.remove), AccountView)
            _show_player(you.id, you.name, view, as_json=options.json)


class _Stay:
    """A session that is asked one thing at a time."""

    def __init__(self, session: Session, driver: Driver) -> None:
        self.session, self._driver = session, driver

    def send(self, request: FromClient) -> None:
        self._driver.tell(lambda: self.session.request(request))

    async def ask(self, request: FromClient, answer: type[M]) -> M:
        self.session.news.forget(answer)
        self.send(request)
        return await self.wait(lambda: self.session.news.latest(answer))

    async def wait(self, outcome: Callable[[], T | None]) -> T:
        session, driver, deadline_ms = self.session, self._driver, local_ms() + 1000 * _ANSWER_S
        while True:
            driver.changed.clear()
            while session.notices:
                if (notice := session.notices.popleft()).code in _REFUSALS:
                    raise DeadHeatError(notice.text)
                tell(notice.text)
            if (found := outcome()) is not None:
                return found
            if session.failure:
                remedy = (
                    " Give --use CODE, or --new to begin as a new player." if session.news.latest(KeyRetired) else ""
                )
                raise DeadHeatError(session.failure + remedy)
            if local_ms() > deadline_ms:
                raise DeadHeatError("the server did not answer in time; look at the account before you try again")
            with suppress(TimeoutError):
                await asyncio.wait_for(driver.changed.wait(), _POLL_S)


@asynccontextmanager
async def _logged_in(address: Address, identity: Identity) -> AsyncIterator[_Stay]:
    session = Session(address, identity, local_ms())
    async with connected(session) as driver:
        yield _Stay(session, driver)


async def _show_code(made: NewAccountCode, address: Address, *, as_json: bool) -> None:
    shared = links.shareable(address, await asyncio.to_thread(Api(address).info))
    link = code_link(shared.http_url, made.code)
    if as_json:
        say_json({"code": made.code, "link": link})
    else:
        say(made.code, link)
        lasts = "for ten minutes" if made.kind == "link" else "until you make another"
        tell(f"it works once, {lasts}; whoever has it can play as you")


def _show_player(player_id: str, name: str, view: AccountView, *, as_json: bool) -> None:
    if as_json:
        say_json({"id": player_id, "name": name, "devices": view.devices})
        return
    say(f"{name} ({player_id})")
    for device in view.devices:
        say(f"  {device.id}  {device.label}{' (this device)' if device.id == view.this_device else ''}")


def _save(path: Path, data: bytes) -> None:
    try:
        write_whole(path.absolute(), data)
    except OSError as error:
        raise DeadHeatError(f"cannot save {path}: {reason(error)}") from error
    tell(f"saved {path}")
