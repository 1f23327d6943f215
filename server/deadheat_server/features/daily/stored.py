"""Past daily boards in the store: one summary for each game and date, so that no page has to read a day's events."""

import msgspec

from deadheat_server.documents import put
from deadheat_server.features.daily.board import Eligibility, Summary
from deadheat_server.store import Store

_DECODER = msgspec.msgpack.Decoder(Summary)


def summaries_of(game: str) -> str:
    """The owner of the documents that summarise a game's past daily boards, each of which is named by its date."""
    return f"daily/summaries/{game}"


def read_summary(data: bytes | None) -> Summary:
    return _DECODER.decode(data) if data else Summary()


async def save_summaries(store: Store, date: str, summaries: dict[str, Summary], eligibility: Eligibility) -> None:
    """Store the summaries of one date's daily boards, which are by game, and keep its winners' replays."""
    if summaries:
        await store.keep_replays([line.match for each in summaries.values() for line in each.winners(eligibility)[1]])
        changes = [put(summaries_of(game), date, msgspec.msgpack.encode(each)) for game, each in summaries.items()]
        await store.change_documents(changes)
