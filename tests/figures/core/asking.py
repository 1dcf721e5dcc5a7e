"""Ways to read a drafted caption, and to answer a question."""

import pytest

from figures.core.captions.wording import wording_for
from figures.core.spec.answers import merged
from proofplate.errors import Question
from tests.figures.core.making import make

UNCHECKED = {"qa": {"enabled": False}}


def drawn(chart, table, **request):
    return make(chart, table, **UNCHECKED, **request)


def caption(outcome):
    return wording_for(outcome.delivered.subject).caption


def points(outcome, role):
    return [x.points for x in outcome.delivered.subject.plot.layers if x.role == role]


def answered(chart, table, field):
    """The figure that each answer gives, to the question that must be asked."""
    with pytest.raises(Question) as caught:
        drawn(chart, table)
    assert caught.value.field == field
    return [drawn(merged(chart, each.change["chart"]), table) for each in caught.value.answers]
