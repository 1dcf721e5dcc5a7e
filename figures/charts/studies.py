"""A forest plot's estimates with their intervals, on the scale on which they can be pooled."""

import re
from dataclasses import dataclass

import numpy as np

from figures.charts.logarithms import names_a_logarithm, names_a_ratio, why_ratios
from figures.charts.plot import Axis
from figures.charts.source import Rows, Source, field_of
from figures.geometry import Floats, Mask
from figures.spec.chart import LARGEST_VALUE
from figures.stats.pooling import METHODS, Z_975, Pooled, pool
from figures.tables import Column
from figures.text import markup
from proofplate.errors import Refusal

AS_RATIOS = "The estimates are taken to be ratios"
_OTHER_LEVEL = re.compile(r"(?<![\d.])(80|89|90|99)(?!\d)")
_IN_A_LABEL = re.compile(r"(\d+) ?% ?(?:C[Ir]|confidence|credible)")


@dataclass(frozen=True)
class Studies:
    """One entry for each row of the table."""

    values: Floats
    """Estimate, lower limit and upper limit."""
    errors: Floats
    """Standard errors; of the logarithms, for ratios."""
    is_ratio: bool

    def pooled(self, source: Source, rows: Rows, group: str) -> tuple[Pooled, Floats]:
        """The pooling of these rows, which is recorded, and its estimate with limits."""
        assert source.chart.pool
        effects = np.log(self.values[rows, 0]) if self.is_ratio else self.values[rows, 0]
        found = pool(effects, self.errors[rows], random=source.chart.pool == "random")
        values = np.exp(found.with_limits) if self.is_ratio else found.with_limits
        method = METHODS[source.chart.pool] + ", on the logarithms" * self.is_ratio
        method += f"; n = {len(rows)} estimates"
        source.record_with_limits("pooled", group, values, method)
        source.record("p", group, found.p, f"two-sided z test of no pooled effect; {method}")
        source.record("q", group, found.q, "Cochran's Q")
        source.record("heterogeneity_p", group, found.heterogeneity_p, "chi-squared test of Q")
        source.record("i_squared", group, found.i_squared, "Higgins's I², in per cent")
        if source.chart.pool == "random":
            source.record("tau_squared", group, found.tau_squared, method)
        return found, values


def read_studies(source: Source, estimate: Column, axis: Axis, rows: Rows) -> Studies:
    """`rows` are those that are drawn; the others may hold anything."""
    given = [option for option in ("se", "lower", "upper") if getattr(source.chart, option)]
    if given not in (["se"], ["lower", "upper"]):
        lacking = "upper" if given == ["lower"] else "lower" if given == ["upper"] else "se"
        raise Refusal(
            "A forest plot needs either chart.se, or both chart.lower and chart.upper.",
            field=field_of(lacking),
        )
    if axis.kind == "date":
        raise Refusal("A forest plot's estimates are numbers, not dates.", field=field_of(axis.key))
    columns = {axis.key: estimate} | {o: source.required(source.column(o), o) for o in given}
    drawn = np.isin(np.arange(source.table.row_count), rows)
    middle, *others = (np.where(drawn, source.numbers(c, o), np.nan) for o, c in columns.items())
    is_ratio = _are_ratios(source, estimate, axis)

    def refuse_any(wrong: Mask, problem: str, option: str) -> None:
        if wrong.any():
            place = f"{estimate.conventions.place} {estimate.lines[wrong.argmax()]}"
            raise Refusal(f"In {place}, {problem}.", field=field_of(option))

    refuse_any((middle <= 0) & is_ratio, "the ratio is not above zero", axis.key)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if given == ["se"]:
            errors = others[0]
            refuse_any(errors < 0, "the standard error is negative", "se")
            reach = np.outer([-Z_975, Z_975], errors)
            lower, upper = middle * np.exp(reach) if is_ratio else middle + reach
            refuse_any(upper > LARGEST_VALUE, "the standard error is too large to draw", "se")
            whose = ", which is taken to be that of the ratio's logarithm" * is_ratio
            source.notes.append(f"Intervals are 95%: ± 1.96 times {columns['se'].name!r}{whose}.")
        else:
            lower, upper = others
            refuse_any(lower > upper, "the lower limit is above the upper one", "lower")
            refuse_any((lower < 0) & is_ratio, "the ratio's lower limit is negative", "lower")
            errors = (np.log(upper / lower) if is_ratio else upper - lower) / (2 * Z_975)
            if ((middle < lower) | (middle > upper)).any():
                source.notes.append("Some estimates lie outside their own intervals.")
    if np.isnan(upper - lower)[rows].any():
        source.notes.append("Rows that lack an interval are drawn without one, and never pooled.")
    if source.chart.pool:
        unusable = (errors == 0) | np.isinf(errors)
        refuse_any(unusable, "the interval gives no standard error to weigh it by", given[0])
        if given != ["se"]:
            _require_95(columns["lower"], axis)
            source.notes.append("For pooling, the limits are taken to be 95% confidence limits.")
    return Studies(np.column_stack([middle, lower, upper]), errors, is_ratio)


def _are_ratios(source: Source, estimate: Column, axis: Axis) -> bool:
    label = getattr(source.chart, f"{axis.key}_label")
    if names_a_logarithm(estimate.name) and names_a_ratio(markup.plain(label or "")):
        raise Refusal(
            f"Column {estimate.name!r} is named as logarithms, but its label as plain ratios.",
            field=axis.label_field,
            suggestion='Say so in the label, as in "log odds ratio", or give the ratios.',
        )
    is_plain = names_a_ratio(estimate.name) and not (source.numbers(estimate, axis.key) <= 0).any()
    if is_plain and axis.kind != "log" and names_a_logarithm(markup.plain(label or "")):
        raise Refusal(
            f"Column {estimate.name!r} is named as plain ratios, but its label as logarithms.",
            field=axis.label_field,
            suggestion="Take log out of the label, or put it in the column's name.",
        )
    reason = why_ratios(source.chart, source.table, estimate, label)
    reason = reason or ("their axis is logarithmic" if axis.kind == "log" else None)
    if reason:
        source.notes.append(f"{AS_RATIOS}, with no effect at 1, because {reason}.")
    return bool(reason)


def _require_95(lower: Column, axis: Axis) -> None:
    stated = " ".join([lower.name, *_IN_A_LABEL.findall(axis.title.text)])
    if level := _OTHER_LEVEL.search(stated):
        raise Refusal(
            f"The limits are named as {level[0]}% limits, and pooling needs 95% ones.",
            field="chart.lower",
            suggestion="Give standard errors in chart.se, or leave out chart.pool.",
        )
