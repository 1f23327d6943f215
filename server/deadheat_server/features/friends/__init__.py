"""Friends, and finding people: who is online, and who is open to a challenge."""
