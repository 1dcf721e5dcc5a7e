"""What `stacked: "percent"` refuses, reports and puts on its axis."""

import re
from dataclasses import replace

import numpy as np

from figures.core.graphics.axes.title import Title, name_of
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.recorder import group_of
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed
from figures.core.kinds.chart.plot import Axis
from figures.core.kinds.chart.positions.fill import as_percentages, stack_totals
from figures.core.kinds.chart.statistics.summary import MAX_REPORTED, group_at
from figures.core.tables.names.units import split_unit
from proofplate.errors import Refusal
from proofplate.wording import listed

_FIELD = "chart.stacked"
_PER_CENT = re.compile(r"(?i)%|per ?cent")


def percent_axis(source: Source, along: Axis, axis: Axis, results: list[Computed]) -> Axis:
    """The axis of shares that takes the place of `axis`, on which `results` would stand."""
    _refuse_what_has_no_shares(source, axis, results)
    is_count = not source.ys or source.kind.counts_rows or source.sampling.aggregate == "count"
    _record(source, along, results, is_count=is_count)
    counted = "subjects" if source.subject else "observations"
    whole = counted if is_count else markup.escape(name_of(axis.title)) or "the total"
    label = getattr(source.chart, f"{axis.key}_label")
    text = f"Share of {whole} (%)" if label is None else in_per_cent(label, axis)
    title = Title(text, "%", subject=axis.key)
    return replace(axis, title=title, whole_numbers=False, steps=(20, 25, 50))


def _refuse_what_has_no_shares(source: Source, axis: Axis, results: list[Computed]) -> None:
    if source.group is None and len(source.chart.y_columns) < 2:
        raise Refusal(
            "With one series, every stack would be 100% of itself.",
            field=_FIELD,
            suggestion="Name the column of the parts in chart.group, or several columns in y.",
        )
    if (least := min(found.y.min() for found in results)) < 0:
        raise Refusal(
            f"A negative value, such as {least:g}, is no share of a whole.",
            field=_FIELD,
            suggestion="Set chart.stacked to true, which stacks it below zero.",
        )
    if not any(found.y.any() for found in results):
        raise Refusal("There is nothing to share out: every value is zero.", field=_FIELD)
    if axis.kind == "log":
        raise Refusal("Shares of a whole need a linear axis.", field=f"chart.{axis.key}Scale")


def _record(source: Source, along: Axis, results: list[Computed], *, is_count: bool) -> None:
    shares, marks = as_percentages(results), source.sampling.marks
    drawn = [at for at, each in enumerate(marks) if each.kind in {"value", "bin"}]
    for at, found in zip(drawn, shares, strict=True):
        marks[at] = replace(marks[at], y=found.y)
    if along.kind != "category":
        return
    places, totals = stack_totals(results)
    names = [along.categories[int(place)] for place in places]
    if empty := [
        markup.plain(name) for name, total in zip(names, totals, strict=True) if not total
    ]:
        source.disclose("left_out", f"There are no shares where the total is zero: {listed(empty)}")
    if len(places) > MAX_REPORTED:
        return
    source.sampling.are_totals_counts = is_count
    method = "counted" if is_count else "the sum of its parts"
    for name, total in zip(names, totals, strict=True):
        source.record("stack_total", group_of(category=name), total, method)
    for series, found in zip(source.all_series, shares, strict=True):
        for x, share in zip(found.x, found.y, strict=True):
            if totals[np.searchsorted(places, x)]:
                source.record("percent", group_at(series, along, x), share, "of its stack's total")


def in_per_cent(label: str, axis: Axis) -> str:
    if not label or _PER_CENT.search(label):
        return label
    if unit := split_unit(markup.with_powers(label))[1]:
        raise Refusal(
            f"The label gives the unit {unit}, but each stack is scaled to 100%.",
            field=axis.label_field,
            suggestion="Take the unit out of the label, or set chart.stacked to true.",
        )
    return f"{label} (%)"
