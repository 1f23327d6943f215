"""What the lobby and its match nodes say to each other, in one process and through Redis."""
