"""Exports the ledger's new calls as OpenTelemetry's GenAI token metric. Off unless `otlp.endpoint` is set."""

import asyncio
import importlib.util
import logging
import sqlite3
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import closing

from agytui import formats
from agytui.config.loading import current_config
from agytui.config.units import host_of
from agytui.errors import Problem
from agytui.ledger.store import open_ledger
from agytui.masking import mask
from agytui.paths import private_dir
from agytui.supervisor.complaint import Complaint
from agytui.system import locks
from agytui.text import clean

INTERVAL_SECONDS = 15.0
_TIMEOUT_SECONDS = 3
_LOOK_BACK = 7 * formats.DAY
_SCHEMA = """
CREATE TABLE IF NOT EXISTS began (at REAL NOT NULL);
CREATE TABLE IF NOT EXISTS exported (at REAL, serial INTEGER, PRIMARY KEY (at, serial)) WITHOUT ROWID;
"""
_CALLS = "SELECT at, serial, model, kind, input, cache_read, output FROM calls WHERE at >= ?"
_BUCKETS = [4**power for power in range(14)]  # as the conventions advise

Row = tuple[float, int, str, str, int, int, int]


def missing_sdk() -> str:
    """Says how to get the export, if it is not installed."""
    try:
        if importlib.util.find_spec("opentelemetry.exporter.otlp.proto.http"):
            return ""
    except ModuleNotFoundError:
        pass
    return "The export needs the OpenTelemetry SDK. In the clone, run: uv tool install --reinstall '.[otlp]'"


async def export_usage(complain: Callable[[str], object]) -> None:
    exporter, complaint = Exporter(), Complaint(complain)
    while True:
        with complaint.catching():
            if endpoint := current_config().otlp.endpoint:
                await asyncio.to_thread(exporter.export_new, endpoint, time.time())
        await asyncio.sleep(INTERVAL_SECONDS)


class Exporter:
    def __init__(self) -> None:
        self._series: _Series | None = None

    def export_new(self, endpoint: str, now: float) -> int:
        """The calls made since the export was first used that no dashboard has exported. Gives their number."""
        if advice := missing_sdk():
            raise Problem(advice)
        try:
            folder = private_dir("otlp")
            with locks.exclusive(folder / ".lock"), closing(sqlite3.connect(folder / "exported.db")) as record, record:
                record.executescript(_SCHEMA)
                record.execute("INSERT INTO began SELECT ? WHERE NOT EXISTS (SELECT 1 FROM began)", (now,))
                # The start only moves forward, so a clock that is set back brings no forgotten call up again.
                record.execute("UPDATE began SET at = ?1 WHERE at < ?1 - 3600", (now - _LOOK_BACK,))
                [(since,)] = record.execute("SELECT at FROM began")
                record.execute("DELETE FROM exported WHERE at < ?", (since,))
                record.commit()
                done = set(record.execute("SELECT at, serial FROM exported"))
                with open_ledger() as db:
                    calls = [call for call in db.execute(_CALLS, (since,)) if call[:2] not in done]
                record.executemany("INSERT INTO exported VALUES (?, ?)", (call[:2] for call in calls))
                if calls:
                    self._send(endpoint, calls)  # a failure rolls the marks back
                return len(calls)
        except (OSError, sqlite3.Error) as error:
            raise Problem(f"Cannot keep the record of exported calls: {error}") from error

    def _send(self, endpoint: str, calls: Sequence[Row]) -> None:
        """The sums are cumulative. After a failure they begin again, as a new series, without the calls that failed."""
        try:
            series = self._series if self._series and self._series.endpoint == endpoint else _Series(endpoint)
        except ValueError as error:
            raise Problem(f"The OpenTelemetry SDK refuses an OTEL_ variable: {mask(clean(str(error)))}") from error
        self._series = None
        if not series.send(calls):
            raise Problem(f"The OTLP receiver at {host_of(endpoint)} did not take the export. It is tried again.")
        self._series = series


class _Series:
    def __init__(self, endpoint: str) -> None:
        from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
        from opentelemetry.sdk.metrics import MeterProvider
        from opentelemetry.sdk.metrics.export import InMemoryMetricReader
        from opentelemetry.sdk.resources import Resource

        logging.getLogger("opentelemetry").setLevel(logging.CRITICAL + 1)  # it would print over the screen
        self.endpoint = endpoint
        whole = endpoint if "/v1/metrics" in endpoint else f"{endpoint.rstrip('/')}/v1/metrics"
        self._exporter = OTLPMetricExporter(whole, timeout=_TIMEOUT_SECONDS)
        self._reader = InMemoryMetricReader()
        resource = Resource.create({"service.name": "agytui", "service.instance.id": str(uuid.uuid4())})
        self._provider = MeterProvider([self._reader], resource, shutdown_on_exit=False)
        meter = self._provider.get_meter("agytui")
        self._usage = meter.create_histogram(
            "gen_ai.client.token.usage", "{token}", "Tokens of each call", explicit_bucket_boundaries_advisory=_BUCKETS
        )
        self._cached = meter.create_counter("agytui.token.cache_read", "{token}", "Input tokens read from the cache")

    def send(self, calls: Sequence[Row]) -> bool:
        from opentelemetry.sdk.metrics.export import MetricExportResult

        for _, _, model, kind, fresh, cached, output in calls:
            about = {
                "gen_ai.operation.name": "generate_content",
                "gen_ai.provider.name": "gcp.gen_ai",
                "gen_ai.request.model": model or "unknown",
                "agytui.call.kind": kind,
            }
            self._usage.record(fresh + cached, {**about, "gen_ai.token.type": "input"})
            self._usage.record(output, {**about, "gen_ai.token.type": "output"})
            self._cached.add(cached, about)
        if (data := self._reader.get_metrics_data()) is None:
            raise Problem("OTEL_SDK_DISABLED turns the export off. Unset it, or otlp.endpoint.")
        return self._exporter.export(data) is MetricExportResult.SUCCESS
