"""A model for each screen: what it shows and what can be done there. The window and the browser only lay them out."""
