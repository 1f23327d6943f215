"""Friendships in a simulated town."""

from deadheat_protocol.features.friends import AddFriend, Circle


def befriend(town, one, other):
    for asker, asked in ((one, other), (other, one)):
        asker.ask(AddFriend(asked.identity.id))
        town.run(300)
    town.until(lambda: other.identity.id in one.session.news.latest(Circle).friends)
