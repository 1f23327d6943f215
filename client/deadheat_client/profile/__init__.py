"""What a player keeps between runs: key, preferences, personal bests, servers and replays."""

from deadheat_client.presentation.preferences import Preferences, suggest_name
from deadheat_client.presentation.profile import KEPT_REPLAYS
from deadheat_client.profile.files import ProfileError
from deadheat_client.profile.folder import Profile, read_replay_file

__all__ = ["KEPT_REPLAYS", "Preferences", "Profile", "ProfileError", "read_replay_file", "suggest_name"]
