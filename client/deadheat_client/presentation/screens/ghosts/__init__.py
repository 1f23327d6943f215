"""Races against ghosts, and runs for players who are away."""
