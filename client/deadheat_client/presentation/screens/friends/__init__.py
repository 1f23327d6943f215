"""Friends, and finding people to play."""
