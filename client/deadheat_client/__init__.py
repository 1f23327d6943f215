"""The Dead Heat client: the window, the bots and the session that they share."""
