import re
from collections.abc import Iterable

import numpy as np

from figures.core.kinds.chart import presets
from figures.core.kinds.chart.caption import alt_text
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.chart_type import A_CHART, SERIES_ON_AXES, TESTS, ChartType, Icon
from figures.core.kinds.chart.choosing.roles import ARM, Picker, in_words
from figures.core.kinds.chart.choosing.shape import Reason, Weight
from figures.core.kinds.chart.data.arrangement import Arrangement, columns_as_categories
from figures.core.kinds.chart.data.axes import number_axis
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import LayerSpec, draw
from figures.core.kinds.chart.marks.dots import Dots
from figures.core.kinds.chart.marks.lines import Curve
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.positions.dodge import Dodge
from figures.core.kinds.chart.statistics import comparisons
from figures.core.kinds.chart.statistics.identity import Identity
from figures.core.kinds.chart.statistics.links import Links
from figures.core.qa.check import gettext_noop
from figures.core.spec.chart import PAIRED_TESTS, Chart
from figures.core.spec.limits import at_most
from figures.core.tables import Table
from figures.core.tables.traits import combinations, distinct, is_key

MAX_VALUES = 20_000
_FILL = 0.4
"""The share of a condition's width that its series take; the lines need the rest."""
_MOST_CONDITIONS = 12
_SUBJECT = (r"\b(subject|patient|participant|animal|mouse|rat|donor|pair|id)\b", r"\bsample\b")
_CONDITION = (r"\b(condition|visit|time ?point|time|phase|period|session)\b", ARM)


class Paired(ChartType):
    """A line through each subject's values: along `x`, or else across the `y` columns of a row."""

    label = gettext_noop("Paired")
    noun = "Paired plot"
    rank = 80
    icon = Icon(
        strokes="M11 23l20-6M11 17l20-7M11 10l20-6",
        dots="M11 23h0M31 17h0M11 17h0M31 10h0M11 10h0M31 4h0",
    )
    words = rf"(?:paired|before[ -](?:and[ -])?after|slope) {A_CHART}"
    options = SERIES_ON_AXES | TESTS | {"error"}
    roles = (("subject",), ("x",), ("y",))
    has_categories = pairs_rows = True

    def implied_by(self, chart: Chart, table: Table) -> Reason | None:
        if chart.compare in PAIRED_TESTS or _follows_subjects(chart, table):
            return Reason(Weight.USUAL, "each subject is measured more than once")
        return None

    def with_columns(self, chart: Chart, table: Table) -> Chart:
        picker = Picker(chart, table)
        if len(chart.y_columns) < 2 and not (chart.x and chart.y and chart.subject):
            _pick(picker)
        return picker.finished(self.roles)

    def plot(self, source: Source) -> Plot:
        source.take_categories()
        source.required_y()
        if len(source.ys) < 2:
            source.required(source.x, source.x_key)
        count = sum(len(series.rows) for series in source.series(average="at each x"))
        at_most(count, MAX_VALUES, "paired values", "chart")
        y_axis = number_axis(source, source.y_key, source.ys)
        arranged = Arrangement.by_category(source, fill=_FILL) if source.x else _by_column(source)
        arranged = comparisons.complete_pairs(arranged)
        layers = draw(self.layers(arranged))
        return source.plot(arranged.axis, y_axis, layers, brackets=comparisons.brackets(arranged))

    def layers(self, arranged: Arrangement) -> list[LayerSpec]:
        # The means stand on the outer side, clear of the lines.
        count = len(arranged.axis.categories)
        outward = np.where(np.arange(count) < (count - 1) / 2, -1.0, 1.0)
        return [
            LayerSpec(Links(arranged), Curve("faint", "pair"), [arranged.dodge]),
            LayerSpec(Identity(arranged), Dots("cloud", keyed=True), [arranged.dodge], z=1),
            *presets.means_beside(arranged, outward * min(arranged.width * 0.45, 0.16)),
        ]

    def marks(self, facts: Facts) -> Iterable[str]:
        yield f"Lines join the values of one {facts.subject.one}"

    def describe(self, facts: Facts) -> Iterable[str]:
        return alt_text.cloud(facts)


def _by_column(source: Source) -> Arrangement:
    x, all_series = columns_as_categories(source)
    names = [source.titles.name(column) for column in source.ys]
    axis = Axis("x", "category", source.titles.of("x", []), categories=names)
    return Arrangement(source, axis, x, all_series, Dodge.side_by_side(len(all_series), _FILL))


def _follows_subjects(chart: Chart, table: Table) -> bool:
    """Mice that are each in one group have nothing to be joined across."""
    if not chart.subject or chart.fit or chart.bins or chart.value or chart.aggregate:
        return False
    if len(chart.y_columns) > 1 or not chart.x:
        return True
    subject, x = table.column(chart.subject, "chart.subject"), table.column(chart.x, "chart.x")
    is_condition = x.holds_names or (chart.y and distinct(x) <= _MOST_CONDITIONS)
    return bool(is_condition) and combinations([subject, x], table) > combinations([subject], table)


def _pick(picker: Picker) -> None:
    repeated = [column for column in picker.free() if distinct(column) < picker.table.row_count]
    picker.pick("subject", repeated, *_SUBJECT)
    if not picker.chart.subject and picker.is_open:
        # With no subject in two rows, each row is one subject and its columns the conditions.
        measures = [c.name for c in picker.numbers() if not re.search(_SUBJECT[0], in_words(c))]
        if 2 <= len(measures) <= 6:
            picker.set("y", measures)
        return
    few = [column for column in picker.free() if 2 <= distinct(column) <= _MOST_CONDITIONS]
    if picker.chart.subject:
        # No subject is in one condition twice.
        subject = picker.table.column(picker.chart.subject, "chart.subject")
        few = [c for c in few if is_key([c, subject], picker.table)] or few
    picker.pick("x", few, *_CONDITION)
    picker.pick("x", sorted(few, key=distinct), "")
    picker.pick("y", picker.numbers(), "")
