"""A claim leads the check to a mark, and can never vouch for it."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from benchmarks.mutations.faults import families
from figures.core.graphics.page import page_for
from figures.core.kinds.chart.checks.data_fidelity import find
from figures.core.kinds.chart.claims import Claim, Summary
from figures.core.kinds.chart.fidelity.tracing import are_alike
from figures.core.pipeline import prepare
from figures.core.spec.chart import TYPE_NAMES
from tests.figures.core.making import make

UNCHECKED = {"qa": {"enabled": False}}


@dataclass(frozen=True, eq=False)
class Novel(Claim):
    pass


def with_claims(subject, role, change):
    def reclaim(frame):
        layers = [replace(x, claim=change(x.claim)) if x.role == role else x for x in frame.layers]
        return replace(frame, layers=layers)

    return replace(subject, plot=subject.plot.with_frames(reclaim))


@pytest.mark.parametrize("change", [lambda claim: None, lambda claim: Novel(claim.rows)])
def test_a_mark_with_no_claim_that_is_understood_is_unchecked(change):
    subject = make("scatter", **UNCHECKED).delivered.subject
    finding = find(with_claims(subject, "points", change))
    assert finding.status == "unchecked"
    assert finding.message == "Not worked out again: the points of “Oat” and points of “Rye”."


@pytest.mark.parametrize("name", TYPE_NAMES)
def test_in_no_type_is_a_new_kind_of_mark_called_checked(name):
    prepared = prepare(families()[name][0].figure.request(), {})[1]
    subject = prepared.draw(prepared.spec, page_for(prepared.spec)).subject
    first = next(layer for layer in subject.plot.layers if layer.claim)
    for claim in (None, Novel(first.claim.rows), first.claim):
        layers = [*subject.plot.layers, replace(first, role="novel", claim=claim, keyed=False)]
        plot = replace(subject.plot, frames=[replace(subject.plot.frames[0], layers=layers)])
        finding = find(replace(subject, plot=plot))
        assert (finding.status, "novels" in finding.message) == ("unchecked", True)


def test_the_request_and_not_the_claim_says_which_statistic_is_meant():
    chart = {"type": "bar", "x": "species", "y": "mass_g", "aggregate": "median"}
    subject = make(chart, **UNCHECKED).delivered.subject
    assert isinstance(subject.plot.layers[0].claim, Summary)
    assert find(subject).status == "pass"
    finding = find(replace(subject, request=subject.request.patched({"chart.aggregate": "max"})))
    assert "reads (Oat, 16.5) where the table gives (Oat, 26)" in finding.message


def test_the_message_counts_what_was_checked():
    finding = find(make("bar", changes={"compare": "welch"}, **UNCHECKED).delivered.subject)
    assert finding.message.endswith(": 13 values, 4 means, 4 SD intervals and 2 P values.")


def test_rows_are_alike_in_any_order_but_not_with_their_numbers_exchanged():
    rows = np.array([(1.0, 10), (2, 30), (3, 20)])
    assert are_alike(rows, rows[::-1] + 0.04)
    assert not are_alike(rows, np.column_stack([rows[:, 0], rows[::-1, 1]]))
