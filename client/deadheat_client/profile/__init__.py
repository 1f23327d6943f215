"""What a player keeps between runs: key, preferences, personal bests, servers and replays."""

from deadheat_client.profile.files import ProfileError
from deadheat_client.profile.folder import KEPT_REPLAYS, Profile, read_replay_file
from deadheat_client.profile.preferences import Preferences, suggest_name

__all__ = ["KEPT_REPLAYS", "Preferences", "Profile", "ProfileError", "read_replay_file", "suggest_name"]
