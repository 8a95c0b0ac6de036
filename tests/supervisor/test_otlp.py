"""The export of token usage, against a receiver on loopback."""

import time
from collections import Counter

import pytest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest

from agytui.errors import Problem
from agytui.paths import data_dir
from agytui.supervisor.otlp import Exporter
from tests.rig.outside import configure
from tests.rig.rows import Builder, usage
from tests.rig.screen import dashboard

pytestmark = pytest.mark.usefixtures("quick_and_alone")


def totals(receiver):
    """As a backend adds them up: the newest value of each cumulative series."""
    newest, sums = {}, Counter()
    for path, body in receiver.taken:
        assert path == "/v1/metrics"
        [sent] = ExportMetricsServiceRequest.FromString(body).resource_metrics
        [instance] = (it.value.string_value for it in sent.resource.attributes if it.key == "service.instance.id")
        newest[instance] = {metric.name: metric for metric in sent.scope_metrics[0].metrics}
    for metrics in newest.values():
        for point in metrics["gen_ai.client.token.usage"].histogram.data_points:
            about = {it.key: it.value.string_value for it in point.attributes}
            assert about["gen_ai.request.model"] == "gemini-4-carbon"
            sums.update({about["gen_ai.token.type"]: point.sum, "calls": point.count / 2})
        sums["cached"] += sum(point.as_int for point in metrics["agytui.token.cache_read"].sum.data_points)
    return sums


def test_each_new_call_is_exported_once_across_failures_copies_and_dashboards(home, receiver):
    built = Builder(home.root / "a.db", started=time.time() - 60)
    built.prompt("PRIVATE")
    built.reply(usage(999))
    first, second = Exporter(), Exporter()

    def export(exporter, *calls):
        for call in calls:
            built.now = time.time()
            built.reply(call)
        home.json("report")
        return exporter.export_new(receiver.url, time.time())

    assert export(first) == 0
    assert export(first, usage(100, 50, 7, "a")) == 1
    receiver.status = 400
    with pytest.raises(Problem, match="did not take the export"):
        export(first, usage(200, 0, 8, "b"))
    receiver.status = 200
    assert export(second) == 1
    home.add(built.path, "copy")
    assert (export(first), export(first, usage(300, 0, 9, "c")), export(first, usage(1, 0, 1, "d"))) == (0, 1, 1)
    assert totals(receiver) == {"calls": 4, "input": 651, "cached": 50, "output": 25}
    assert b"PRIVATE" not in b"".join(body for _, body in receiver.taken)


@pytest.mark.parametrize(("name", "value"), [("OTEL_SDK_DISABLED", "true"), ("OTEL_METRICS_EXEMPLAR_FILTER", "SOME")])
def test_a_variable_of_the_sdk_that_stops_the_export_is_named(home, receiver, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    built = Builder(home.root / "a.db")
    built.reply(usage(1))
    home.json("report"), built.close()
    with pytest.raises(Problem, match="OTEL_"):
        Exporter().export_new(receiver.url, time.time() - 60)


async def test_the_dashboard_exports_while_it_is_open(home, receiver):
    configure(f'otlp.endpoint = "{receiver.url}"')
    async with dashboard() as screen:
        await screen.until((data_dir() / "otlp" / "exported.db").exists)
        built = Builder(home.root / "a.db")
        built.prompt()
        built.reply(usage(42))
        await screen.until(lambda: receiver.taken)
    assert totals(receiver)["input"] == 42


def test_without_the_extra_it_says_how_to_get_it(home, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    with pytest.raises(Problem, match=r"\.\[otlp\]"):
        Exporter().export_new("", 0)
