"""Duels: the queue, offers to accept, rematches, and whether a duel is rated."""
