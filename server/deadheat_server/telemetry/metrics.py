"""The server's counters as Prometheus text."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from deadheat_server.clock import now_ms
from deadheat_server.core.counters import Histogram
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.router import Router
from deadheat_server.store.outbox import Outbox
from deadheat_server.telemetry.health import KINDS, Health
from deadheat_server.web.answers import Page


class Metrics(Collector):
    def __init__(self, router: Router, outbox: Outbox, health: Health) -> None:
        self._health = health
        self._router, self._counters, self._outbox = router, router.counters, outbox
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def page(self) -> Page:
        return Page(200, "text/plain; version=0.0.4; charset=utf-8", generate_latest(self._registry))

    def collect(self) -> Iterator[Metric]:
        counters, lobby, node = self._counters, self._router.lobby, self._router.node
        yield GaugeMetricFamily("deadheat_connections", "Open WebSocket connections", len(self._router.connections))
        yield GaugeMetricFamily("deadheat_outbox_size", "Results waiting for the store", self._outbox.size)
        yield _histogram("deadheat_tick_lateness_seconds", "How late each tick began", counters.tick_lateness)
        yield GaugeMetricFamily("deadheat_outbox_set_aside", "Results that were set aside", self._outbox.set_aside)
        yield CounterMetricFamily("deadheat_faults", "Bugs, each with a traceback in the log", counters.faults)
        yield from self._of_health()
        if lobby or self._router.standing_by:
            yield from self._of_lobby(lobby)
        if node:
            spectators = sum(len(match.spectators) for match in node.matches.values())
            yield GaugeMetricFamily("deadheat_matches", "Matches running", len(node.matches))
            yield GaugeMetricFamily("deadheat_spectators", "Spectators connected", spectators)
            yield CounterMetricFamily("deadheat_moves", "Moves accepted", counters.moves)
            yield _counters("deadheat_void_moves", "Moves voided", "reason", counters.voids)
            yield _counters("deadheat_ended_matches", "Matches ended", "end", counters.endings)
            yield _histogram("deadheat_round_trip_seconds", "Round trips to players", counters.round_trips)

    def _of_health(self) -> Iterator[Metric]:
        failing = {problem.kind for problem in self._health.failures()}
        yield GaugeMetricFamily("deadheat_healthy", "1 while /healthz answers 200", not failing)
        family = GaugeMetricFamily("deadheat_problem", "1 for each reason why it does not", labels=["kind"])
        for kind in KINDS:
            family.add_metric([kind], kind in failing)
        yield family

    def _of_lobby(self, lobby: Lobby | None) -> Iterator[Metric]:
        """The lobby's metrics. A standby lobby gives the same series, at 0."""
        counters = self._counters
        gauges = {
            "lobby_leading": ("1 while this lobby has the players", lobby is not None),
            "players": ("Players logged in", len(lobby.connected) if lobby else 0),
            "queued": ("Players in the queue", counters.queued),
            "rooms": ("Open rooms", counters.rooms),
            "capacity": ("Matches that could start now", lobby.placements.capacity(now_ms()) if lobby else 0),
            "journal_backlog": ("Changes waiting for the store", self._router.journal.backlog),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"deadheat_{name}", meaning, value)
        yield CounterMetricFamily("deadheat_lost_matches", "Matches that went with their node", counters.lost_matches)
        yield _counters("deadheat_failed_orders", "Orders that a node did not take", "reason", counters.failed_orders)
        yield _histogram("deadheat_queue_wait_seconds", "Time from queueing to an offer", counters.queue_waits)
        nodes = lobby.placements.roster.nodes.values() if lobby else ()
        family = GaugeMetricFamily("deadheat_node_unreachable", "1 if players do not reach it", labels=["node"])
        # For a moment after a restart two nodes have one address. The later node's state is the one reported.
        for address, unreachable in {node.state.address: node.unreachable or node.resting for node in nodes}.items():
            family.add_metric([address or "local"], unreachable)
        yield family


def _counters(name: str, meaning: str, label: str, counts: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(name, meaning, labels=[label])
    for value, count in counts.items():
        family.add_metric([value], count)
    return family


def _histogram(name: str, meaning: str, histogram: Histogram) -> Metric:
    bounds = [*(str(ms / 1000) for ms in histogram.bounds_ms), "+Inf"]
    buckets = list(zip(bounds, accumulate(histogram.counts), strict=True))
    return HistogramMetricFamily(name, meaning, buckets=buckets, sum_value=histogram.total_ms / 1000)
