"""Sound, all of it synthesized."""

from deadheat_client.window.audio.sound import Sound

__all__ = ["Sound"]
