"""A simulated server with one tournament on it, and its organiser."""

from deadheat_client.session.tournament import TournamentSession
from deadheat_protocol.features.tournaments import Plan
from deadheat_server.features.tournaments.feature import TournamentFeature
from tests.rigs.town import Town


class Hall(Town):
    def __init__(self, seed=1, **settings):
        super().__init__(seed, **{"match_seconds": 4} | settings)

    @property
    def feature(self):
        return self.host.lobby.feature(TournamentFeature)

    @property
    def view(self):
        runner = self.feature.runners.get(self.code)
        return runner and runner.view(int(self.world.now_ms))

    def visitor(self, name="someone", **options):
        """A person with a `part` in whichever tournament they follow."""
        person = self.arrive(name, **options)
        person.part = TournamentSession(person.session)
        person.before_change = person.part.update
        return person

    def create(self, format="heats", games=("breakpoint",), organiser=None, **plan):  # noqa: A002
        self.organiser = organiser = organiser or self.visitor("organiser")
        before = len(organiser.notices())
        organiser.tell(lambda: organiser.part.create(Plan(format, games, **plan)))
        self.until(lambda: organiser.part.code or len(organiser.notices()) > before)
        self.code = organiser.part.code
        return self

    def enter(self, *names, **options):
        """People who enter, and take their seats, but never move."""
        people = [self.visitor(name, **options) for name in names]
        for person in people:
            person.tell(lambda person=person: person.part.enter(self.code))
            self.until(lambda person=person: person.part.standing or person.notices())
        return people

    def organise(self, *order):
        self.organiser.tell(lambda: self.organiser.part.organise(*order))
        self.run(300)

    def playing(self, round_number=1):
        """Run until the round has a match under way, and return its id."""
        self.until(lambda: self.view and self.view.round == round_number and self.view.live, step_ms=100)
        self.run(1000)
        return self.view.live[0].match

    def finish(self):
        self.until(lambda: self.view and self.view.over, limit_ms=1_500_000, step_ms=250)
        self.run(1000)
        return self.view

    def table(self):
        return [(standing.place, standing.name, standing.points) for standing in self.view.standings]
