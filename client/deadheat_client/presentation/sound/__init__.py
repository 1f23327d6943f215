"""What is heard, as data that each front end renders."""
