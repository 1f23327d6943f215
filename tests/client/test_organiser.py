"""What is typed to `deadheat tournament`."""

from deadheat_client.address import Address
from deadheat_client.cli.organiser import Organiser
from deadheat_protocol.features.tournaments import Plan
from tests.rigs.tournaments import Hall


def test_each_typed_order_is_carried_out_and_anything_else_gets_help(capsys):
    hall, shown = Hall(), []
    person = hall.arrive()
    organiser = Organiser(person.session, Plan("heats", ("groove",)), Address("den"), shown.append)
    person.hand_over(organiser)
    hall.until(lambda: shown)
    hall.code = shown[0].tournament

    def type_in(*lines):
        for line in lines:
            organiser.typed.append(f"{line}\r\n")
            hall.run(500)

    type_in("", "bots 3 Hard", "bots lots", "remove nobody", "remove  hard bot 2", "")
    first = hall.playing()
    type_in("pause", f"again {first}")
    hall.run(20_000)
    assert (hall.view.paused, hall.view.matches, len(hall.view.standings)) == (True, (), 2)
    type_in("resume")
    hall.until(lambda: hall.view.matches)
    type_in("cancel")
    assert ([tournament.state for tournament in shown], organiser.done) == (["open", "cancelled"], True)
    told = capsys.readouterr().err
    for words in ("http://den:7457/tournaments/", "needs two entrants", "type pause", "no entrant called 'nobody'"):
        assert words in told
    assert f"for a projector: http://den:7457/tv?tournament={hall.code}" in told
    assert f"Round 1: Hard Bot 1, Hard Bot 3 are playing match {first}" in told
    scores = ", ".join(f"{standing.name} {standing.points}" for standing in hall.view.standings)
    assert told.count("after match") == told.count(f"Round 1: after match {hall.view.matches[0]}, {scores}") == 1
