"""The layout of each model. The window imports every module here, and so finds its screens."""
