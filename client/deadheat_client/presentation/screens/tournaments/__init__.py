"""Tournaments: finding one, making one, playing in one and organising one."""
