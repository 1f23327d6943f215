"""The server's decisions that belong to no one feature. This code is handed messages and the time, and does no I/O."""
