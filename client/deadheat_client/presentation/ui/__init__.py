"""The widgets that every screen is laid out with. The window paints them, and the browser turns them into HTML."""
