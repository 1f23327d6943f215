"""What passes between players: challenges, fixed phrases, and whom each player will hear from."""
