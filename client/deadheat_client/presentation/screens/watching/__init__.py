"""Matches that other people play, live or recorded."""
