"""The job that summarises each day's daily boards when it is over, and again if a late try or a wrong clock adds to
them.
"""

from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.daily.feature import DailyFeature
from deadheat_server.features.daily.stored import save_summaries
from deadheat_server.runtime.jobs import Job
from deadheat_server.store import Store

POLL_S = 1


def jobs(store: Store, lobby: Lobby, services: Services) -> list[Job]:
    daily = lobby.feature(DailyFeature)

    async def summarise() -> float:
        for day in daily.days.unsummarised():
            summaries = day.summaries()
            await save_summaries(store, day.date, summaries, daily.eligibility)
            day.summarised = summaries == day.summaries()
        return POLL_S

    return [Job("summarising daily boards", summarise)]
