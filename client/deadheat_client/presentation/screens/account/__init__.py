"""The player's account on a server: their devices, codes and progress."""
