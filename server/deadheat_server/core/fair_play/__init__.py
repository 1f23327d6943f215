"""Noticing play that no person produces, and what follows from it: holds, reports and reviews."""
