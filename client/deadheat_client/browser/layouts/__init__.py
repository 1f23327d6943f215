"""A layout for each model: a function from the model to HTML. It decides nothing, and keeps nothing.

A style sheet beside a layout is bundled with the rest.
"""
