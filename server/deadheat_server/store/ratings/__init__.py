"""What a result does to ratings and rankings. The SQLite and Redis stores share these rules."""
