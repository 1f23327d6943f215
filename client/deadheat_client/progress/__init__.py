"""How a player is getting on: their history, and what it says. It does no I/O, so it runs in the browser too."""
