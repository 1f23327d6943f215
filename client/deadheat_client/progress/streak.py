"""Days played in a row."""

from datetime import date

from msgspec import Struct


class Streak(Struct, frozen=True):
    last_day: date | None = None
    days: int = 0
    longest: int = 0

    def after(self, day: date) -> "Streak":
        """With a game played on `day`. The day before the last, as after a flight west, changes nothing."""
        if self.last_day is not None and 0 <= (self.last_day - day).days <= 1:
            return self
        days = self.days_on(day) + 1
        return Streak(day, days, max(days, self.longest))

    def days_on(self, today: date) -> int:
        """A streak stands until a whole day has gone by without a game. One from a clock far ahead does not."""
        return self.days if self.last_day is not None and abs((today - self.last_day).days) <= 1 else 0
