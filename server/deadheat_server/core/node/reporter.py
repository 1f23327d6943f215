"""A node's reports: what has changed since the last, or everything when the lobby asks."""

from collections.abc import Mapping

from deadheat_server.cluster.mailboxes import Mailboxes
from deadheat_server.cluster.messages import REPORT_EVERY_MS, Ending, NodeReport, NodeState, Resend, Running
from deadheat_server.core.node.match import Match

REPORT_GAP_MS = 50


class Reporter:
    def __init__(self, node_id: str, mailboxes: Mailboxes, endings_kept: int, now_ms: int) -> None:
        """The reporter keeps a bounded number of endings. No match starts while the lobby hears nothing, so the lobby
        can miss only as many endings as the node can run matches.
        """
        self.due_ms = self._reported_ms = now_ms
        self._node_id, self._mailboxes, self._endings_kept = node_id, mailboxes, endings_kept
        self._number = 0
        self._whole = True
        self._told: dict[str, Running] = {}
        self._untold: dict[str, Ending] = {}
        self._endings: dict[str, Ending] = {}

    def hurry(self) -> None:
        self.due_ms = min(self.due_ms, self._reported_ms + REPORT_GAP_MS)

    def ended(self, ending: Ending) -> None:
        self._untold[ending.match] = self._endings[ending.match] = ending
        if len(self._endings) > self._endings_kept:
            del self._endings[next(iter(self._endings))]
        self.hurry()

    def resend(self, request: Resend) -> None:
        self._whole = True
        self._untold |= {match_id: self._endings[match_id] for match_id in request.matches if match_id in self._endings}
        self.hurry()

    def publish(self, state: NodeState, matches: Mapping[str, Match], now_ms: int) -> None:
        self._reported_ms, self.due_ms = now_ms, now_ms + REPORT_EVERY_MS
        self._number += 1
        told = {} if self._whole else self._told
        report = NodeReport(
            self._node_id,
            self._number,
            state,
            self._whole,
            orders=tuple([match.order for match_id, match in matches.items() if match_id not in told]),
            running=tuple(
                [match.running for match_id, match in matches.items() if match.running != told.get(match_id)]
            ),
            ended=tuple(self._untold.values()),
        )
        self._told = {match_id: match.running for match_id, match in matches.items()}
        self._whole, self._untold = False, {}
        self._mailboxes.publish(report)
