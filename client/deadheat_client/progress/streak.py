"""Days played in a row."""

from datetime import date

from msgspec import Struct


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

    def days_on(self, today: date) -> int:
        """The streak's length on a day. It lasts until a whole day passes with no game. A last day far in the future
        does not count.
        """
        return self.days if self.last_day is not None and abs((today - self.last_day).days) <= 1 else 0
