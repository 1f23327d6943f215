"""The `players` parameter, which narrows a board to a player and their friends."""

from deadheat_protocol.features.friends import MOST_FRIENDS
from deadheat_protocol.language import sentence
from deadheat_server.web.answers import bad_parameter
from deadheat_server.web.request import ID, Request


def player_ids(request: Request) -> frozenset[str]:
    """The ids in a request's `players`, which are none if it is left out."""
    ids = frozenset(filter(None, request.text("players").lower().split(",")))
    if len(ids) > MOST_FRIENDS + 1 or not all(map(ID.fullmatch, ids)):
        raise bad_parameter(sentence("players takes up to {most} ids, with commas between", most=MOST_FRIENDS + 1))
    return ids
