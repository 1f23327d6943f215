"""One match as both sides know it: its timeline, result, story and replay."""
