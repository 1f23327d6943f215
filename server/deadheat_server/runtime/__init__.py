"""What drives the core in a real process: the tick, and the work that the core asks of the store."""
