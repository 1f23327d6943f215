"""Tournaments. Each is a pure function of its stored events, and the lobby runs it by adding more."""
