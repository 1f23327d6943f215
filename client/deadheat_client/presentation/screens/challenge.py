"""Challenges: sending one from a profile, and the dialog in which one waits for its answer."""

from functools import partial

from deadheat_client.address import Address
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.dialogs import Interruption
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.offer import rating_note, time_left
from deadheat_client.presentation.screens.privacy import privacy_of
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.visit import Visit, visit_to
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_client.presentation.ui.widgets import NameTag, Row
from deadheat_protocol.features.social import AnswerChallenge, Block, SendChallenge, SetPrivacy
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import game_title, isolated
from deadheat_protocol.timing import CHALLENGE_MS
from deadheat_protocol.wire.messages import DuelChallenge


def challenge_actions(model: Model, address: Address, player_id: str, game: str) -> list[Action]:
    """The buttons on another player's profile. There are none unless the player is logged in to that server."""
    visit = visit_to(model.app, address)
    if visit is None or player_id == visit.your_id:
        return []
    blocked = any(player.id == player_id for player in privacy_of(visit).blocked)
    return [
        Action("challenge", tr("Challenge"), partial(visit.request, SendChallenge(player_id, game)), "primary"),
        Action("unblock", tr("Unblock"), partial(visit.request, Block(player_id, blocked=False)))
        if blocked
        else Action("block", tr("Block"), partial(visit.request, Block(player_id))),
    ]


class ChallengeModel(Interruption):
    """A challenge that waits for its answer. It stays until the lobby says that the challenge is over."""

    refresh_ms = 100

    def __init__(self, app: App, visit: Visit, challenge: DuelChallenge) -> None:
        super().__init__(app)
        self.challenge, self._visit = challenge, visit
        self.at_top = self.at_top and not challenge.yours
        if not challenge.yours:
            self.sound.play("found")

    @property
    def calls_player(self) -> str:
        return "" if self.challenge.yours else tr("You are challenged")

    def layout(self, now_ms: float) -> Screen:
        challenge, opponent, request = self.challenge, self.challenge.opponent.id, self._visit.request
        left_ms = max(challenge.left_ms - (now_ms - self._visit.now.status_ms), 0)
        if challenge.yours:
            title, waits = tr("Challenge sent"), tr_later("Waiting for their answer: {seconds} s")
            answers, others = [Action("withdraw", tr("Withdraw"), self.back, "dangerous")], []
        else:
            title, waits = tr("You are challenged"), tr_later("Time to answer: {seconds} s")
            accept = Action("accept", tr("Accept"), partial(request, AnswerChallenge(opponent, True)), "primary")
            answers = [accept, Action("decline", tr("Decline"), self.back, "dangerous")]
            others = [
                Action(
                    "profile",
                    tr("Profile"),
                    profile_opener(self, self._visit.address, opponent, challenge.game),
                    icon=icons.PERSON,
                ),
                Action("block", tr("Block them"), partial(request, Block(opponent)), "back"),
                Action("refuse_all", tr("Refuse all"), partial(request, SetPrivacy(challenges=False)), "back"),
            ]
        return Dialog(
            title,
            NameTag(listed([challenge.opponent], always_tagged=True)[0], theme.GOLD),
            tr("{game}. Their rating is {rating}.", game=game_title(challenge.game), rating=str(challenge.rating)),
            rating_note(challenge.unrated),
            time_left(left_ms, CHALLENGE_MS, waits),
            # At the top of the screen, these would lie where the player has been tapping.
            not self.at_top and Row(others, small=True),
            actions=answers,
            colour=theme.GOLD,
            at_top=self.at_top,
        )

    def update(self, now_ms: float) -> None:
        now = self._visit.now
        latest = next((each for each in now.status.challenges if _key(each) == _key(self.challenge)), None)
        if latest and now.phase == "online":
            self.challenge = latest
        else:
            self.close()

    def back(self) -> None:
        self._visit.request(AnswerChallenge(self.challenge.opponent.id, False))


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
                    app.toast(
                        tr("{name} challenges you. Pause to answer.", name=isolated(listed([challenge.opponent])[0]))
                    )
        elif challenges and not now.status.offer and self._dialog not in app.models:
            self._dialog = ChallengeModel(app, self.visit, challenges[0])
            app.push(self._dialog)
        self._mentioned = {*map(_key, challenges)}


def _key(challenge: DuelChallenge) -> tuple[str, str, bool]:
    return challenge.opponent.id, challenge.game, challenge.yours
