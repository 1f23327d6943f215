"""Calls a bot at the match times that it asks for."""

from collections.abc import Iterator
from typing import Any

from deadheat_protocol.bots.bot import Bot
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.timing import NEVER, REWIND_MS


class BotSchedule:
    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.next_ms = 1

    def due_moves(self, timeline: Timeline[Any, Any], ms: int) -> Iterator[tuple[Any, int]]:
        """Each action that the bot takes up to match time `ms`, with its stamp."""
        rules = timeline.rules
        # After a restart or a sleep, skip the times that the bot asked for, which are too old to be played.
        if self.next_ms < ms - 2 * REWIND_MS:
            self.next_ms = ms
        while (at_ms := self.next_ms) <= ms:
            state = timeline.at(at_ms).state
            if rules.standings(state).ended_ms is not None:
                self.next_ms = NEVER
                return
            action, self.next_ms = self.bot.think(rules.world(state), at_ms)
            if action is not None:
                yield action, at_ms
