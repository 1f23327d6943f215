"""A player's export of their own data, and the deletion of their account. docs/moderation.md describes both."""

from deadheat_protocol.wire.messages import FromClient, FromServer, register


@register
class ExportAccount(FromClient, tag="export_account", frozen=True):
    """Ask for all that the server holds of this player. It is answered by `ExportReady`."""


@register
class ExportReady(FromServer, tag="export_ready", frozen=True):
    """Where to fetch the export, as JSON, in the next five minutes."""

    path: str
    """A path below the server's web address, such as `/api/exports/TOKEN`."""


@register
class DeleteAccount(FromClient, tag="delete_account", frozen=True):
    """Delete this player for good. Once that is stored, the connection closes with the error `account_deleted`."""
