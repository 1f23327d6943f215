"""The root of every error that is worded for a person."""


class DeadHeatError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy."""


class MalformedError(DeadHeatError):
    """Bytes or values that are not what the protocol allows."""


class UnknownMessageError(MalformedError):
    """A well-formed message of a kind that this version does not know."""
