"""The Dead Heat server."""
