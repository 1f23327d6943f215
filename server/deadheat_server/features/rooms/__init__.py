"""Rooms: friends meet under a code, and play matches of up to eight seats."""
