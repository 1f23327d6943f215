"""The one match screen, what feeds it, and what follows it."""
