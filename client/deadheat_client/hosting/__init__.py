"""The servers and bots that the client starts as child processes."""
