"""Days played in a row."""

from datetime import date

from msgspec import Struct

from deadheat_client.progress.played import Played


class Streak(Struct, frozen=True):
    last_day: date | None = None
    days: int = 0
    longest: int = 0

    def after(self, day: date) -> "Streak":
        """The streak after a game on `day`.

        A day earlier than the last one, as after a flight west, changes nothing.
        """
        if self.last_day is not None and 0 <= (self.last_day - day).days <= 1:
            return self
        days = self.days_on(day) + 1
        return Streak(day, days, max(days, self.longest))

    def after_game(self, played: Played) -> "Streak":
        """The streak after a game. A daily try counts for its challenge's day, which is the same in every time zone."""
        day = played.challenge_day
        if day is None or abs((day - played.day).days) > 1:
            return self.after(played.day)
        # West of Greenwich an evening's try is tomorrow's, and must not break a streak that today has continued.
        bridges = self.days_on(played.day) and not self.days_on(day)
        return (self.after(played.day) if bridges else self).after(day)

    def days_on(self, today: date) -> int:
        """The streak's length on a day. It lasts until a whole day passes with no game. A last day far in the future
        does not count.
        """
        return self.days if self.last_day is not None and abs((today - self.last_day).days) <= 1 else 0
