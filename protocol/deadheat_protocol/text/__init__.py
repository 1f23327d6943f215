"""The words that the clients, the web pages and the terminal share."""
