"""The mutation benchmark, in full, so that it keeps step with the drawing code."""

import pytest

from benchmarks.mutations.__main__ import main
from benchmarks.mutations.changes import COMBINE, after, edited, times
from benchmarks.mutations.faults import types_without_faults
from benchmarks.mutations.figures import BY_DIET, chart
from benchmarks.mutations.planting import Fault, try_fault

BARS = chart("bar", **BY_DIET)


@pytest.mark.slow
def test_the_gate_fails_every_fault():
    assert main([]) == 0


def test_every_chart_type_has_faults_of_its_own(monkeypatch):
    assert types_without_faults() == []
    monkeypatch.setattr("benchmarks.mutations.faults.TYPE_NAMES", ["bar", "pie"])
    assert types_without_faults() == ["pie"]


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        (Fault("doubled", BARS, COMBINE, after(times(2))), "caught"),
        (Fault("left to another check", BARS, COMBINE, after(times(2)), "font_size"), "ESCAPED"),
        (Fault("no change", BARS, COMBINE, after(times(1))), "INVALID"),
        (Fault("a crash", BARS, COMBINE, after(lambda _: None)), "INVALID"),
        (Fault("out of date", BARS, COMBINE, edited("no such code", "")), "INVALID"),
    ],
    ids=lambda each: getattr(each, "name", each),
)
def test_only_a_fault_that_is_drawn_and_failed_counts_as_caught(fault, outcome):
    assert try_fault(fault).outcome == outcome
