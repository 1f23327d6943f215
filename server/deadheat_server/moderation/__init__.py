"""Fair play where it meets the store: the running audit, the open cases, and what a moderator can do."""
