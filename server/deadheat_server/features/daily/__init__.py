"""The daily challenge: one seed a day for each game, three tries, and a board."""
