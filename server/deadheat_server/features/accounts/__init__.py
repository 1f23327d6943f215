"""Several devices for one player, recovery, and progress that follows the player."""
