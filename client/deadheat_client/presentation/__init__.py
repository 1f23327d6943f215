"""All that a player sees and hears, for the window and the browser alike. It has no pygame, numpy, threads or I/O."""
