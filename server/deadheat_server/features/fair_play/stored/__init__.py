"""The parts of fair play that read and write the store, shared by its jobs, routes and commands."""
