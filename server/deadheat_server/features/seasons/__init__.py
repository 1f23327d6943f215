"""Seasons: a table for each month, and the trophies on a player's profile."""
