"""A node runs matches, serves their spectators and hands over their results."""
