"""The window's renderer of the widget tree: it measures, wraps, paints, scrolls and moves the focus."""
