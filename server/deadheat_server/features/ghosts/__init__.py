"""Ghosts: races against the recorded play of someone who need not be here, and runs sent to those who are away."""
