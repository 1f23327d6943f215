"""All that runs only while this process's lobby has the players."""

from deadheat_server.core.journal import Journal
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.runtime.features import serve_features
from deadheat_server.runtime.journal_jobs import JournalJobs
from deadheat_server.runtime.tasks import Tasks
from deadheat_server.store.outbox import Outbox
from deadheat_server.web import Site


class OpenLobby:
    def __init__(self, lobby: Lobby, journal: Journal, site: Site, outbox: Outbox) -> None:
        self.site = site
        self.journal_jobs = JournalJobs(journal, site.store, outbox)
        self.tasks = Tasks()
        for job in (self.journal_jobs.run(), *serve_features(lobby, site)):
            self.tasks.spawn(job)
