"""Carries out `Steps` against the store."""

from typing import TypeVar

from deadheat_server.core.lobby.keys import Steps
from deadheat_server.documents import DocumentChange
from deadheat_server.store import Store

T = TypeVar("T")


async def run_steps(store: Store, steps: Steps[T]) -> T:
    data = None
    while True:
        try:
            request = steps.send(data)
        except StopIteration as end:
            outcome: T = end.value
            return outcome
        if isinstance(request, DocumentChange):
            (data,) = await store.change_documents([request])
        else:
            data = await store.document(request.owner, request.name)
