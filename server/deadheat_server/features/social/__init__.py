"""What passes between players: challenges, fixed phrases, inboxes, and whom each player will hear from."""
