"""Reasons for closing a player's connection that several parts of the lobby give, each as a code and a sentence."""

from deadheat_protocol.language import sentence

DELETED = "account_deleted", sentence("This player has been deleted. You can begin again as a new one.")
