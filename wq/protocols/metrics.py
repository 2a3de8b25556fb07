"""Prometheus metrics. They are read from the services' own counts when asked for, so a command pays nothing."""

from collections.abc import Iterator, Mapping
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from twisted.web.resource import Resource

from wq.protocols.gate import Gate
from wq.services.server import Server


class Metrics(Resource, Collector):
    isLeaf = True

    def __init__(self, server: Server, gate: Gate) -> None:
        super().__init__()
        self._server, self._gate = server, gate
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def render_GET(self, request: Any) -> bytes:
        request.setHeader("content-type", CONTENT_TYPE_PLAIN_0_0_4)
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        server = self._server
        yield GaugeMetricFamily("wq_connections", "Open TCP connections", self._gate.count)
        yield GaugeMetricFamily("wq_connections_limit", "The most that may be open", self._gate.most)
        yield CounterMetricFamily("wq_connections_refused", "Connections refused at a limit", self._gate.refused)
        yield GaugeMetricFamily("wq_players_online", "Players logged in", len(server.players))
        yield GaugeMetricFamily(
            "wq_password_hashes_queued", "Password hashes waiting or running", server.passwords.queued
        )
        yield _by(GaugeMetricFamily("wq_matches", "Matches in progress", labels=["game"]), server.matches.running())
        yield _by(CounterMetricFamily("wq_results", "Results saved", labels=["game"]), server.matches.saved)
        yield _by(
            CounterMetricFamily("wq_matches_aborted", "Matches ended unscored", labels=["code"]), server.matches.aborted
        )
        yield _by(CounterMetricFamily("wq_refusals", "Commands refused", labels=["code"]), server.entrance.refusals)


def _by(family: GaugeMetricFamily | CounterMetricFamily, counts: Mapping[str, int]) -> Metric:
    for label, count in sorted(counts.items()):
        family.add_metric([label], count)
    return family
