"""The message by which a client names its player's input."""

from deadheat_protocol.match.results import Input
from deadheat_protocol.wire.messages import FromClient, register


@register
class PlaysWith(FromClient, tag="plays_with", frozen=True):
    """Sent after each log-in, and whenever the input changes. It holds for matches that are made from then on."""

    input: Input
