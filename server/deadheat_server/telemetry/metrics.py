"""The server's counters as Prometheus text."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from deadheat_server.core.counters import Histogram
from deadheat_server.core.router import Router
from deadheat_server.store.outbox import Outbox
from deadheat_server.web.answers import Page


class Metrics(Collector):
    def __init__(self, router: Router, outbox: Outbox) -> None:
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
        if lobby:
            yield GaugeMetricFamily("deadheat_players", "Players logged in", len(lobby.connected))
            yield GaugeMetricFamily("deadheat_queued", "Players in the queue", len(lobby.duels.queue.tickets))
            yield GaugeMetricFamily("deadheat_rooms", "Open rooms", len(lobby.rooms.by_code))
            yield _histogram("deadheat_queue_wait_seconds", "Time from queueing to an offer", counters.queue_waits)
        if node:
            spectators = sum(len(match.spectators) for match in node.matches.values())
            yield GaugeMetricFamily("deadheat_matches", "Matches running", len(node.matches))
            yield GaugeMetricFamily("deadheat_spectators", "Spectators connected", spectators)
            yield CounterMetricFamily("deadheat_moves", "Moves accepted", counters.moves)
            yield _counters("deadheat_void_moves", "Moves voided", "reason", counters.voids)
            yield _counters("deadheat_ended_matches", "Matches ended", "end", counters.endings)
            yield _histogram("deadheat_round_trip_seconds", "Round trips to players", counters.round_trips)


def _counters(name: str, meaning: str, label: str, counts: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(name, meaning, labels=[label])
    for value, count in counts.items():
        family.add_metric([value], count)
    return family


def _histogram(name: str, meaning: str, histogram: Histogram) -> Metric:
    bounds = [*(str(ms / 1000) for ms in histogram.bounds_ms), "+Inf"]
    buckets = list(zip(bounds, accumulate(histogram.counts), strict=True))
    return HistogramMetricFamily(name, meaning, buckets=buckets, sum_value=histogram.total_ms / 1000)
