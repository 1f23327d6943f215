"""Assembles what a browser downloads to play: Pyodide, our Python and our JavaScript.

It runs before anything is installed, so it imports only the standard library.
"""
