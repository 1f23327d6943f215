"""What each player plays with: touch, a mouse or keys."""
