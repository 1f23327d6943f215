"""Announcements: the server's news, sent to its club's chat."""
