"""Challenges, phrases, inboxes and privacy in the lobby."""

from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.features.social.challenges import Challenges
from deadheat_server.features.social.inbox import Inboxes
from deadheat_server.features.social.phrases import Phrases
from deadheat_server.features.social.privacy import PrivacyChoices


def join(lobby: Lobby, services: Services) -> None:
    privacy = PrivacyChoices(lobby, services.journal)
    lobby.feature(QueueFeature).duels.queue.blocks = lambda guest, other: privacy.blocks(guest, other.player.id)
    for feature in (
        privacy,
        Challenges(lobby, privacy),
        Phrases(lobby, privacy),
        Inboxes(lobby, services.journal, privacy),
    ):
        lobby.add(feature)
