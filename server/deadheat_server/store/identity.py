"""Telling the store that a process opened from an empty one that has taken its place."""

from deadheat_server.store.errors import lost_store


class Identity:
    """A store is given a random id when it is made. One that a backup was imported into may stand in for any other."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._id: str | bytes | None = None

    def confirm(self, found_id: str | bytes | None, *, restored: bool) -> None:
        """Raises `StoreError` unless this is the store that was first seen, or has been restored in its place."""
        if found_id is None or (self._id not in (None, found_id) and not restored):
            raise lost_store(self._location)
        self._id = found_id
