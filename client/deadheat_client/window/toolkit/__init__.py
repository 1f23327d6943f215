"""The widgets with which the window lays a screen out."""
