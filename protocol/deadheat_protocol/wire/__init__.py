"""What passes between server and client: messages, JSON bodies and the log-in."""
