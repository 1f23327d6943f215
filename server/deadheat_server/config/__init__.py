"""The server's settings, and reading them from flags, the environment and a file."""
