"""The messages and JSON bodies of each server feature that has its own."""
