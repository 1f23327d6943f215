"""The real lobby, node, sessions and bots, joined by modelled links on virtual time. One seed repeats a run."""
