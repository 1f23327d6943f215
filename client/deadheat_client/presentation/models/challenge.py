"""Challenges: sending one from a profile, and the dialog in which one waits for its answer."""

from functools import partial
from math import ceil

from deadheat_client.address import Address
from deadheat_client.presentation import wording
from deadheat_client.presentation.models.dialogs import Interruption
from deadheat_client.presentation.models.lobby_part import LobbyPart
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.privacy import privacy_of
from deadheat_client.presentation.models.visit import Visit, visit_to
from deadheat_protocol.features.social import AnswerChallenge, Block, SendChallenge, SetPrivacy
from deadheat_protocol.timing import CHALLENGE_MS
from deadheat_protocol.wire.messages import DuelChallenge, FromClient


def challenge_actions(model: Model, address: Address, player_id: str, game: str) -> list[Action]:
    """For another player's profile, if the player is logged in to that server."""
    visit = visit_to(model.app, address)
    if visit is None or player_id == visit.your_id:
        return []
    blocked = any(player.id == player_id for player in privacy_of(visit).blocked)
    return [
        Action("Challenge", partial(visit.request, SendChallenge(player_id, game))),
        Action("Unblock" if blocked else "Block", partial(visit.request, Block(player_id, not blocked))),
    ]


class ChallengeModel(Interruption):
    """It stays until the lobby says that the challenge is over."""

    refresh_ms, stray_ms = 100, 400

    def __init__(self, app: App, visit: Visit, challenge: DuelChallenge) -> None:
        super().__init__(app, after_play=visit.was_just_playing)
        self.challenge, self._visit = challenge, visit
        self.title = "CHALLENGE SENT" if challenge.yours else "CHALLENGE"
        self.name, opponent = wording.listed([challenge.opponent], always_tagged=True)[0], challenge.opponent.id
        self.decline = self._action("Withdraw" if challenge.yours else "Decline", AnswerChallenge(opponent, False))
        self.accept = None if challenge.yours else self._action("Accept", AnswerChallenge(opponent, True))
        refusals = self._action("Block them", Block(opponent)), self._action("Refuse all", SetPrivacy(challenges=False))
        self.refusals = () if challenge.yours else refusals
        if not challenge.yours:
            self.sound.play("found")

    @property
    def terms(self) -> str:
        return f"{wording.title(self.challenge.game)} · their rating is {self.challenge.rating}"

    @property
    def rating_note(self) -> str:
        return f"Unrated. {wording.sentence(self.challenge.unrated)}" if self.challenge.unrated else "Rated"

    def time_left(self, now_ms: float) -> tuple[float, str]:
        """As a share of the whole, and in words."""
        left_ms = max(self.challenge.left_ms - (now_ms - self._visit.now.status_ms), 0)
        waiting = "Waiting for their answer" if self.challenge.yours else "Time to answer"
        return left_ms / CHALLENGE_MS, f"{waiting}: {ceil(left_ms / 1000)} s"

    def update(self, now_ms: float) -> None:
        now = self._visit.now
        latest = next((each for each in now.status.challenges if _key(each) == _key(self.challenge)), None)
        if latest and now.phase == "online":
            self.challenge = latest
        else:
            self.close()

    def back(self) -> None:
        self._visit.request(AnswerChallenge(self.challenge.opponent.id, False))

    def _action(self, label: str, request: FromClient) -> Action:
        return Action(label, partial(self._visit.request, request))


class ChallengePart(LobbyPart):
    """Shows challenges one at a time. One that comes during practice is only mentioned, until the game is over."""

    def __init__(self, lobby: Model, visit: Visit) -> None:
        super().__init__(lobby, visit)
        self._dialog: ChallengeModel | None = None
        self._mentioned: set[tuple[str, str, bool]] = set()

    def update(self, now_ms: float) -> None:
        now, app = self.visit.now, self.app
        challenges = now.status.challenges if now.phase == "online" else ()
        if app.models[-1].playing:
            for challenge in challenges:
                if not challenge.yours and _key(challenge) not in self._mentioned:
                    app.toast(f"{wording.listed([challenge.opponent])[0]} challenges you. Pause to answer.")
        elif challenges and not now.status.offer and self._dialog not in app.models:
            self._dialog = ChallengeModel(app, self.visit, challenges[0])
            app.push(self._dialog)
        self._mentioned = {*map(_key, challenges)}


def _key(challenge: DuelChallenge) -> tuple[str, str, bool]:
    return challenge.opponent.id, challenge.game, challenge.yours
