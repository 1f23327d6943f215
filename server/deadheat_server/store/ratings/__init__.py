"""What a result does to ratings and rankings. Both stores go by this alone."""
