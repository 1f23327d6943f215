"""A match as it is drawn: its frames, the HUD, the chart and the photo finish."""
