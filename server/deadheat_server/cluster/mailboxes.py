"""How instructions and reports travel between lobby and nodes, and the mailboxes for when both are in one process."""

from collections import deque
from collections.abc import Sequence
from typing import Protocol, TypeVar

from deadheat_server.cluster.messages import Instruction, NodeReport

T = TypeVar("T")

MOST_WAITING = 10_000


class Mailboxes(Protocol):
    """Mailboxes between one lobby and its nodes. No call waits, and what cannot be delivered is dropped."""

    @property
    def connected(self) -> bool:
        """False while this process is cut off from the others. A node's silence then does not show that it is dead."""

    def send(self, node: str, instruction: Instruction) -> None: ...

    def take_instructions(self) -> Sequence[Instruction]:
        """The instructions that have arrived for this process's node."""

    def publish(self, report: NodeReport) -> None: ...

    def take_reports(self) -> Sequence[NodeReport]: ...


class LocalMailboxes:
    """The mailboxes of a lobby and a node in one process. Other kinds fill the same two queues from elsewhere."""

    def __init__(self) -> None:
        self.instructions: deque[Instruction] = deque(maxlen=MOST_WAITING)
        self.reports: deque[NodeReport] = deque(maxlen=MOST_WAITING)

    @property
    def connected(self) -> bool:
        return True

    def send(self, node: str, instruction: Instruction) -> None:
        self.instructions.append(instruction)

    def take_instructions(self) -> Sequence[Instruction]:
        return take_all(self.instructions)

    def publish(self, report: NodeReport) -> None:
        self.reports.append(report)

    def take_reports(self) -> Sequence[NodeReport]:
        return take_all(self.reports)


def take_all(waiting: deque[T]) -> list[T]:
    taken = [*waiting]
    waiting.clear()
    return taken
