"""A club's life beside the duels: accounts, ghost races and scheduled tournaments, on a server that may be killed.

Each step is repeated until the server confirms it. All that was confirmed must still hold at the end.
"""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import count, cycle
from time import time

from msgspec.structs import replace
from websockets.exceptions import WebSocketException

from deadheat_client.links import Destination
from deadheat_client.net.api import Api, NotFoundError
from deadheat_client.net.headless import play_as_bot
from deadheat_client.routes import json_route
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.accounts import (
    AccountView,
    MakeCode,
    NewAccountCode,
    RemoveDevice,
    ShowAccount,
    Switched,
    UseCode,
)
from deadheat_protocol.features.personal_data import DeleteAccount
from deadheat_protocol.features.tournament_changes import TournamentChange, TournamentCopy
from deadheat_protocol.features.tournaments import CreateTournament, Plan, Tournament, Tournaments
from deadheat_protocol.wire.messages import REVISION, Error, Welcome
from deadheat_server.features.tournaments.runner import LATE_START_MS
from deadheat_server.features.tournaments.schedule import unix_ms, utc_text
from deadheat_server.store.erasure import Eraser
from tests.rigs.records import GAME, all_records
from tests.rigs.sockets import dial, new_identity
from tests.rigs.stores import opened

STAGES = ("deleted", "removed", "recovered", "linked")
"""How far each player's life goes, in turn, so that the end finds some at every stage."""
REST_S = 2
NOTICE_S = 3
ATTEMPT_S = 40
ENDING_S = 300
CODES_TRIED_AGAIN = 3
"""Few, since an address gets only ten wrong codes."""
RETIRED = "key_retired"
_PASSING = frozenset(["waiting_for_store", "store_away", "too_many_guesses", "busy", "shutdown", "timeout"])


async def persist(step):
    """What a step gives, once the server has stayed up for it. It slows down, to keep within the server's rates."""
    rest_s = 0
    while True:
        with suppress(OSError, EOFError, WebSocketException, DeadHeatError):
            async with asyncio.timeout(ATTEMPT_S):
                return await step()
        await asyncio.sleep(rest_s := min(rest_s + 0.2, 5))


def outcome(answer):
    """An answer, or the code of a refusal that trying again would not change."""
    if isinstance(answer, Error) and answer.code in _PASSING:
        raise DeadHeatError(answer.code)
    return answer.code if isinstance(answer, Error) else answer


class Club:
    def __init__(self, address):
        """Its races need the ghosts of duels, which others must play."""
        self.address, self.url, self.counts = address, address.ws_url, Counter()
        self._plays = []
        """Each device, and the id of the player that it must log in as, or `RETIRED`."""
        self._deleted = {}
        """By the id of each deleted player, a match that they played."""
        self._spent_codes, self._races, self._tournaments = [], [], []
        self._unattended = None
        self._numbers, self._ending = count(1), asyncio.Event()

    @asynccontextmanager
    async def meeting(self):
        """Keep the club busy. Leaving the block waits for all that was begun, so the server must be up by then."""
        lives = cycle(STAGES)
        pastimes = [lambda: self._live(next(lives))] * len(STAGES) + [self._race_as_newcomer, self._hold_tournament]
        async with asyncio.timeout(None) as patience, asyncio.TaskGroup() as group:
            group.create_task(self._schedule_unattended())
            for pastime in pastimes:
                group.create_task(self._repeat(pastime))
            yield
            self._ending.set()
            patience.reschedule(asyncio.get_running_loop().time() + ENDING_S)

    async def _repeat(self, pastime):
        while not self._ending.is_set():
            await pastime()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ending.wait(), REST_S)

    def _newcomer(self, kind):
        return replace(new_identity(f"{kind} {next(self._numbers)}", bot=True), keep_name=True)

    async def _ask(self, device, request=None, answer=Error, *, as_player=None):
        """Log in and make one request. Returns the answer, a refusal's code, or with no request the player's id.

        A device that does not play `as_player` asks nothing, and returns whom it plays instead, or `RETIRED`.
        """

        async def attempt():
            async with dial(self) as wire:
                await wire.send(
                    replace(device.login(await wire.challenge(), self.address.host, CATALOG), revision=REVISION)
                )
                welcome = outcome(await wire.next(Welcome | Error))
                plays = welcome if isinstance(welcome, str) else welcome.you.id
                # Until the background job has retired a deleted player's key, its refusal has the other code.
                plays = RETIRED if plays == "account_deleted" else plays
                if request is None or plays != (as_player or device.id):
                    return plays
                await wire.send(request)
                return outcome(await wire.next(answer | Error))

        return await persist(attempt)

    async def _live(self, stage):
        first = self._newcomer("Member")
        player = first.id
        devices = [first, await self._add_device(first, player, "link")]
        if stage != "linked":
            devices.append(await self._add_device(devices[-1], player, "recovery"))
        if stage in ("removed", "deleted"):
            await self._remove(devices.pop(0), devices[-1], player)
        if stage == "deleted":
            # A stored result must lose the name at once. One that is still on its way would lose it hours later.
            race = await self._race(devices[0])
            await persist(partial(asyncio.to_thread, Api(self.address).match, race.match))
            # If the first answer was lost, the second attempt finds the key retired.
            told = await self._ask(devices[-1], DeleteAccount(), as_player=player)
            assert told in ("account_deleted", RETIRED), f"deleting {player} gave {told}"
            self._deleted[player] = race.match
            self.counts["players deleted"] += 1
        self._plays += [(device, RETIRED if stage == "deleted" else player) for device in devices]

    async def _add_device(self, maker, player, kind):
        made = await self._ask(maker, MakeCode(kind), NewAccountCode, as_player=player)
        assert isinstance(made, NewAccountCode), f"a device of {player} asked for a code, and got {made}"
        device = self._newcomer("Device")
        switched = await self._ask(device, UseCode(made.code, "added"), Switched)
        assert switched in (Switched(player), player), f"a {kind} code of {player} gave {switched}"
        self._spent_codes.append(made.code)
        self.counts[f"devices added by a {kind} code"] += 1
        return device

    async def _remove(self, device, remover, player):
        answer = await self._ask(remover, RemoveDevice(device.id), AccountView, as_player=player)
        if answer == "no_such_device":
            answer = await self._ask(remover, ShowAccount("added"), AccountView, as_player=player)
        assert isinstance(answer, AccountView), f"removing a device of {player} gave {answer}"
        assert len(answer.devices) == 2, f"{player} has the devices {answer.devices}"
        self._plays.append((device, RETIRED))
        self.counts["devices removed"] += 1

    async def _race(self, device):
        shown = []
        await persist(partial(play_as_bot, self.address, device, GAME, ghost=Destination(), on_result=shown.append))
        self._races += shown
        return shown[-1]

    async def _race_as_newcomer(self):
        await self._race(self._newcomer("Racer"))

    async def _schedule(self):
        organiser, made = self._newcomer("Organiser"), "bad_time"
        # The time is refused if the server has been away for a minute since it was chosen.
        while made == "bad_time":
            starts_at = utc_text(1000 * (int(time()) + NOTICE_S))
            plan = Plan("knockout", (GAME,), organiser.name, first_to=1, pause_s=1, starts_at=starts_at)
            made = await self._ask(organiser, CreateTournament(plan), TournamentChange)
        assert isinstance(made, TournamentChange), f"scheduling a tournament gave {made}"
        return TournamentCopy().apply(made)

    async def _schedule_unattended(self):
        self._unattended = await self._schedule()

    async def _hold_tournament(self):
        code = (await self._schedule()).tournament

        async def attend(entrant):
            while True:
                with suppress(DeadHeatError):
                    return await play_as_bot(self.address, entrant, None, tournament=code)
                await asyncio.sleep(0.3)

        async with asyncio.TaskGroup() as group:
            entrants = [group.create_task(attend(self._newcomer("Entrant"))) for _ in range(2)]
            self._tournaments.append(await self._look_until(code, lambda tournament: tournament.over))
            for entrant in entrants:
                entrant.cancel()

    async def _look_until(self, code, wanted):
        async def look():
            try:
                return await asyncio.to_thread(Api(self.address).get, json_route(Tournament, "tournaments", code))
            except NotFoundError:
                raise AssertionError(f"tournament {code} was announced and lost") from None

        while not wanted(tournament := await persist(look)):  # noqa: ASYNC110
            await asyncio.sleep(0.3)
        return tournament

    async def check(self, settings):
        """The server must be up, with empty outboxes. `settings` name its store. Returns counts of what was done."""
        async with asyncio.timeout(ENDING_S), opened(settings) as store:
            await self._check_accounts()
            records = await self._records_once_erased(store)
            self._check_races(records)
            await self._check_schedule([record.result for record in records])
        return self.counts

    async def _check_accounts(self):
        for device, player in self._plays:
            assert (plays := await self._ask(device)) == player, f"{device.name} logs in as {plays}, not {player}"
        for code in self._spent_codes[:CODES_TRIED_AGAIN]:
            again = await self._ask(self._newcomer("Stranger"), UseCode(code, ""), Switched)
            assert again == "wrong_code", f"a code that was spent gave {again}"

    async def _records_once_erased(self, store):
        """A background job takes the deleted players' names out of their matches."""
        moderation, eraser = await store.moderation(), Eraser(self._deleted)
        assert all(map(moderation.is_deleted, self._deleted)), "a deleted player is back"
        for _ in range(2 * ATTEMPT_S):
            records = await all_records(store)
            theirs = [each for each in records if each.result.match in self._deleted.values()]
            if not (named := [each.result.match for each in theirs if eraser.record(each) != each]):
                return records
            await asyncio.sleep(1)
        raise AssertionError(f"the matches {named} still name a deleted player")

    def _check_races(self, records):
        stored = Counter(record.result.match for record in records)
        by_id, eraser = {record.result.match: record for record in records}, Eraser(self._deleted)
        for shown in self._races:
            assert stored[shown.match] == 1, f"race {shown.match} is stored {stored[shown.match]} times"
            race, raced = by_id[shown.match], by_id[shown.raced].result
            [ghost] = [player for player in shown.players if player.ghost]
            assert race.result in (shown, eraser.record(replace(race, result=shown)).result), f"{shown} changed"
            assert not race.listed, f"race {shown.match} is listed"
            assert not shown.rated, f"race {shown.match} is rated"
            assert shown.seed == raced.seed, f"race {shown.match} is not on its ghost's course"
            assert ghost.id in [player.id for player in raced.players], f"race {shown.match} has another's ghost"
        self.counts["races"] = len(self._races)

    async def _check_schedule(self, results):
        for seen in self._tournaments:
            code = seen.tournament
            now = await self._look_until(code, lambda tournament: tournament.over)
            assert (now.state, now.matches) == (seen.state, seen.matches), f"{code} ended twice, in different ways"
            check_tournament(now, results)
            assert all(each.ended_at >= now.starts_at for each in results if each.tournament == code), (
                f"{code} is early"
            )
            self.counts[f"scheduled tournaments {now.state}"] += 1
        assert self.counts["scheduled tournaments finished"], "no scheduled tournament was played"
        overdue = 1000 * time() > unix_ms(self._unattended.starts_at) + LATE_START_MS
        unattended = await self._look_until(self._unattended.tournament, lambda each: each.over or not overdue)
        assert not unattended.round, f"{unattended.tournament} started with nobody in it"
        if unattended.over:
            check_tournament(unattended, results)
            self.counts["scheduled tournaments cancelled"] += 1
        listed = await asyncio.to_thread(Api(self.address).get, json_route(Tournaments, "tournaments"))
        dates = Counter((each.title, each.starts_at) for each in listed.tournaments if each.starts_at)
        assert max(dates.values()) == 1, f"a tournament was scheduled twice: {dates.most_common(1)}"


def check_tournament(tournament, results):
    """It was finished or, if scheduled, called off with a reason. Each match that it counts is stored as its own."""
    code = tournament.tournament
    stored = {result.match for result in results if result.tournament == code}
    called_off = tournament.starts_at and tournament.called_off and not stored
    assert tournament.state == "finished" or called_off, f"{code} is {tournament.state}"
    assert len(set(tournament.matches)) == len(tournament.matches), f"{code} counts a match twice"
    assert set(tournament.matches) <= stored, f"{code} counts a match that is not stored"
