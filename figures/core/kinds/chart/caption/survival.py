"""What a caption says of survival curves."""

import re
from collections.abc import Iterator

from figures.core.graphics.axes.title import name_of, unit_of
from figures.core.graphics.text.prose import MOST_LISTED, number
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.caption.results import p_value, tests_and_p_values
from figures.core.tables.wording import counted


def marks(facts: Facts) -> Iterator[str]:
    if any(layer.points[0, 1] == 0 for layer in facts.layers("line")):
        yield "Curves show the share who have had the event, as one minus the Kaplan–Meier estimate"
    elif not re.search(r"(?i)surviv|free|alive|without", facts.plot.y.title.text):
        yield "Curves show the share who have not yet had the event"
    yield "Ticks mark censored times" if facts.layers("censor") else ""
    yield "Shading shows pointwise 95% confidence intervals" if facts.layers("band") else ""
    yield "Numbers at risk are given below the axis" if facts.plot.follow_up else ""


def results(facts: Facts) -> Iterator[str]:
    medians = [
        f"{facts.called(each.group)}{', ' if each.group else ''}"
        f"{facts.estimate('median', each.group, _time_unit(facts)) or 'not reached'}, "
        f"with {counted(int(each.value), 'event')}"
        for each in facts.named("events")
    ]
    if 0 < len(medians) <= MOST_LISTED:
        yield f"Median time to the event: {'; '.join(medians)}"
    tests = facts.named("logrank_p")
    if len(tests) == 1 and tests[0].group is None:
        statistic, degrees = facts.value("logrank_chi2"), facts.value("df")
        detail = f"χ² = {number(statistic)}, {degrees:g} d.f., " if statistic and degrees else ""
        yield f"Log-rank test: {detail}{p_value(tests[0].value)}"
    elif tests:
        yield from tests_and_p_values(facts, tests, "The plot gives")


def _time_unit(facts: Facts) -> str | None:
    title = facts.plot.x.title
    own = re.fullmatch(r"(?i)(day|week|month|year|hour)s?", name_of(title))
    return unit_of(title) or (f"{own[1].lower()}s" if own else None)
