"""Clients that play by themselves, with the bots of `deadheat_protocol.bots`."""
