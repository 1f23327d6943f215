"""The lobby's core: who is logged in, and the matches that they are given. Features plug into it."""
