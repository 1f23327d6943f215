"""What follows from the result of a race or a run: letters, the two players' record, and the list of who has tried.

It follows from the result and from documents alone, so a match may end under another lobby than the one that began it.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from deadheat_protocol.features.ghosts import RunRecord, why_no_ghost
from deadheat_protocol.language import sentence, tr_later
from deadheat_protocol.match.results import Placing, Player, Result
from deadheat_protocol.text.results import game_title
from deadheat_protocol.wire.login import player_id
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.journal import KeepReplay, ReadDocument
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.ghosts import kept
from deadheat_server.features.ghosts.kept import HISTORY, History, KeptTry
from deadheat_server.features.social.inbox import Inboxes, letter
from deadheat_server.features.social.privacy import PRIVACY, has_blocked

PACER_SKILL = "medium"
PACER = Player(player_id(b"the bot against which runs are played"), "Medium Bot", bot=True)


class Outcomes:
    def __init__(self, lobby: Lobby, services: Services, changed: Callable[[str], object]) -> None:
        """`changed` is called with the id of a player whose record has changed."""
        self._lobby, self._services, self._journal, self._changed = lobby, services, services.journal, changed
        self._inboxes = lobby.feature(Inboxes)

    def note(self, result: Result) -> None:
        if result.raced and result.end != "aborted":
            racer, ghost = sorted(result.players, key=lambda placing: placing.ghost)
            if racer.id != ghost.id:
                edit = partial(kept.with_answer, result.raced, _outcome(racer, ghost, result))
                self._change(racer.id, edit, partial(self._raced, result, racer, ghost))
        elif result.players[-1].id == PACER.id and not why_no_ghost(result, 0, self._services.catalog):
            self._journal.ask(ReadDocument(result.players[0].id, HISTORY.name), partial(self._run_played, result))

    def _run_played(self, result: Result, history: bytes | None, now_ms: int) -> None:
        match_id, receiver = HISTORY.read(history).sending or ("", "")
        if match_id == result.match:
            self._journal.ask(ReadDocument(receiver, PRIVACY.name), partial(self._deliver, result, receiver))

    def _deliver(self, result: Result, receiver: str, stored_privacy: bytes | None, now_ms: int) -> None:
        """Leave a run for its receiver. The sender is not told if it is refused, since that would reveal a block."""
        privacy, sender = PRIVACY.read(stored_privacy), result.players[0]
        if not privacy.challenges or has_blocked(privacy, sender.id):
            return
        self._journal.ask(KeepReplay(result.match))
        self._change(receiver, partial(kept.with_waiting, result.match))
        text = sentence("{name} left you a run of {game}.", name="", game=game_title(result.game))
        link = f"/matches/{result.match}/race/0"
        run = letter(f"run/{result.match}", text, self._now_s, sender=sender.id, link=link, action=tr_later("Race it"))
        self._inboxes.put(receiver, run)

    def _raced(self, result: Result, racer: Placing, ghost: Placing, history: History) -> None:
        answered = any(record.last_race == result.match for record in history.records)
        if answered:
            self._inboxes.remove(racer.id, f"run/{result.raced}")
            self._changed(racer.id)
            edit = partial(kept.with_outcome, _outcome(ghost, racer, result))
            self._change(ghost.id, edit, lambda _: self._changed(ghost.id))
        if answered or result.end == "finished":
            tried = KeptTry(racer.id, result.match, racer.score, ghost.score, history.attempts(result.seed) or 1)
            tell = partial(self._tell_owner, result, racer, ghost, tried, answered)
            self._journal.ask(ReadDocument(ghost.id, PRIVACY.name), tell)

    def _tell_owner(
        self,
        result: Result,
        racer: Placing,
        ghost: Placing,
        tried: KeptTry,
        answered: bool,
        privacy: bytes | None,
        now_ms: int,
    ) -> None:
        moderation = self._lobby.moderation
        if has_blocked(PRIVACY.read(privacy), racer.id) or moderation.is_barred(ghost.id):
            return
        if result.end == "finished":
            owner, expires_s = kept.tries_owner(result.raced or "", ghost.id), self._now_s + kept.TRIES_KEPT_S
            self._journal.ask(kept.TRIES.change(owner, partial(kept.with_try, tried), expires_s))
        # A later attempt must not replace the news of the one that counted.
        letter_id = f"{'answered' if answered else 'raced'}/{result.raced}/{racer.id}"
        link, action = f"/players/{racer.id}/run?game={result.game}", tr_later("Send a run back")
        text = _news(result, racer, ghost, tried.attempt)
        self._inboxes.put(ghost.id, letter(letter_id, text, self._now_s, sender=racer.id, link=link, action=action))

    def _change(
        self, player: str, edit: Callable[[History], History], stored: Callable[[History], object] | None = None
    ) -> None:
        # A change is refused only when hundreds to the same document are waiting for the store.
        with suppress(RefusedError):
            if not self._lobby.moderation.is_deleted(player):
                self._lobby.documents.change(HISTORY, player, edit, stored)

    @property
    def _now_s(self) -> int:
        return self._services.wall_ms() // 1000


def _outcome(own: Placing, other: Placing, result: Result) -> RunRecord:
    drawn = own.place == other.place
    won = own.place == 1 and not drawn
    return RunRecord(other.id, int(won), int(drawn), int(not (won or drawn)), result.match)


def _news(result: Result, racer: Placing, ghost: Placing, attempt: int) -> str:
    if racer.left:
        return sentence("{name} gave up against your run of {game}.", name="", game=game_title(result.game))
    if racer.place == ghost.place:
        words = tr_later("{name} tied with your run of {game}, {score} to {yours}, at attempt {attempt}.")
    elif racer.place == 1:
        words = tr_later("{name} beat your run of {game}, {score} to {yours}, at attempt {attempt}.")
    else:
        words = tr_later("{name} lost to your run of {game}, {score} to {yours}, at attempt {attempt}.")
    return sentence(words, name="", game=game_title(result.game), score=racer.score, yours=ghost.score, attempt=attempt)
