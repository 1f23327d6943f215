"""The models of a match, whatever feeds it, and of what follows it."""
