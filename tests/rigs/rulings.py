"""Holds and clearings on a simulated server, which has no background jobs to bring them from its store."""

from functools import partial

from msgspec.structs import replace

from deadheat_server.features.fair_play.holds import Holds
from deadheat_server.features.fair_play.notices import NOTICES, notices_of, with_notices


def bring_ruling(town, number, ruling):
    lobby, now_ms = town.host.lobby, int(town.world.now_ms)
    holds, held = lobby.feature(Holds), lobby.moderation.held
    for player_id, added in notices_of(number, ruling, town.catalog).items():
        data = town.host.store.change_document(NOTICES.change(player_id, partial(with_notices, added)))
        holds.notices_added(NOTICES, [(player_id, data)], now_ms)
    holds.apply_refunds(ruling)
    lobby.moderate(
        replace(lobby.moderation, held=held | {ruling.player} if ruling.held else held - {ruling.player}), now_ms
    )
