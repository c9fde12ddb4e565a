"""Prometheus metrics. Every label is a name that the author chose, never anything that a client sent."""

from collections.abc import Mapping
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Metrics:
    """In a registry of their own, so that several apps can share a process."""

    def __init__(self) -> None:
        own = self._registry = CollectorRegistry()
        ProcessCollector(registry=own)
        requests = Counter("intentrec_requests", "Requests answered", ["route", "status"], registry=own)
        seconds = Histogram(
            "intentrec_request_seconds", "Time to answer", ["route"], registry=own, buckets=_SECONDS
        )
        results = Counter(
            "intentrec_results", "Results given; an empty intent is None", ["bot", "intent"], registry=own
        )
        # `labels` takes longer than the counting itself.
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)
        self._results = cache(results.labels)
        self._queued = Gauge("intentrec_queued_texts", "Work in the queues, in short texts", registry=own)
        self._models = Gauge("intentrec_model_info", "Models in use", ["bot", "fingerprint"], registry=own)

    def answered(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._seconds(route).observe(seconds)

    def found(self, bot: str, intent: str | None) -> None:
        self._results(bot, intent or "").inc()

    def text(self, fingerprints: Mapping[str, str], queued: int) -> bytes:
        self._queued.set(queued)
        self._models.clear()
        for bot, fingerprint in fingerprints.items():
            self._models.labels(bot, fingerprint[:12]).set(1)
        return generate_latest(self._registry)
