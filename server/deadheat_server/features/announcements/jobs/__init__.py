"""The job that sends the server's news. It runs only in the lobby that has the players."""

from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.announcements.jobs.announcer import Announcer
from deadheat_server.features.announcements.jobs.channel import Channel
from deadheat_server.runtime.jobs import Job
from deadheat_server.store import Store


def jobs(store: Store, lobby: Lobby, services: Services) -> list[Job]:
    urls = dict.fromkeys(services.settings.announce)
    if not urls:
        return []
    channels = [Channel(url, number).post for number, url in enumerate(urls, 1)]
    return [Job("announcing news", Announcer(store, lobby, services, channels).step)]
