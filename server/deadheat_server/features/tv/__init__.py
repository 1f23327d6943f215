"""TV mode's page, and the overlay for a stream."""
