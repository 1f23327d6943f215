"""What drives the core in a real process: the clock, the tick, and the work that it asks of the store."""
