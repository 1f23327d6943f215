"""The lobby: who is here, the queue, rooms and rematches. It knows matches only through `Mailboxes`."""
