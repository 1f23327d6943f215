"""Moved to `presentation.preferences`."""

from deadheat_client.presentation.preferences import Preferences

__all__ = ["Preferences"]
