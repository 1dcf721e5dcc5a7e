"""The line or curve that `chart.fit` asks for, with its 95% confidence band."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.axes.title import unit_of
from figures.core.graphics.text import markup
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.plot import Axis
from figures.core.kinds.chart.printed import write_r_squared, written
from figures.core.kinds.chart.reading.logarithms import (
    name_of_logarithm,
    names_a_logarithm,
    natural_log_factor,
)
from figures.core.kinds.chart.statistics import regressions
from figures.core.kinds.chart.statistics.regressions import label_fit
from figures.core.spec.chart import Chart, field_of
from figures.core.spec.limits import at_most
from figures.core.stats import Undefined, curves
from figures.core.stats.comparing import t_975
from figures.core.stats.curves import Curve
from proofplate.errors import Answer, Question, Refusal

MAX_SUBJECT_LINES = 20_000
MAX_SUBJECT_CURVES = 200
_SCALES = {"ec50", "km", "slope"}
_MODELS = {"logistic4": "four-parameter log-logistic", "michaelis_menten": "Michaelis-Menten"}
_REGRESSIONS = {
    "exponential": regressions.growth,
    "power": regressions.growth,
    "logistic": regressions.logistic,
    "loess": regressions.loess,
}


@dataclass(frozen=True, eq=False)
class Fit(Statistic):
    """A series that cannot be fitted gets a note, and no result."""

    arranged: Arrangement

    def compute(self) -> list[Computed]:
        if self.arranged.axis.kind == "category":
            raise Refusal("A line cannot be fitted across categories.", field="chart.fit")
        chart = self.arranged.source.chart
        if self.arranged.axis.kind == "date" and (
            chart.fit_labels or chart.fit in {"exponential", "power", "logistic"}
        ):
            raise Refusal(
                "An equation needs numbers in x, and it holds dates.",
                field="chart.fitLabels" if chart.fit_labels else "chart.fit",
                suggestion="Use a column of the time since the start.",
            )
        return [found for series in self.arranged.all_series if (found := self._fit(series))]

    def _fit(self, series: Series) -> Computed | None:
        source, axis = self.arranged.source, self.arranged.axis
        x, y = self.arranged.x[series.rows], source.values(series)
        model = source.chart.fit or ""
        kind = "line" if model == "linear" else "curve"
        fit = _regression if model in _REGRESSIONS else _line if model == "linear" else _curve
        if model in _REGRESSIONS:
            regressions.refuse_repeated_measures(source, series, f"The {model} fit", "chart.fit")
        parts, logged = _by_subject(source, series), source.chart.fitted_as_logarithms
        if "x" in logged:
            x, axis = _logarithms(x, "x"), replace(axis, kind="linear")
        y = _logarithms(y, "y") if "y" in logged else y
        try:
            if len(parts) == 1:
                raise Undefined("its values come from one subject")
            grid, curve = fit(source, series, x, y, axis, parts)
        except Undefined as reason:
            source.notes.append(f"No {kind} is fitted{series.mention('to')}: {reason}.")
            if kind == "curve":
                source.record("converged", series.name, 0, f"no curve is fitted: {reason}")
            return None
        source.sampling.is_fitted_by_subject |= bool(parts)
        source.record_tested(series.name, series.rows, len(parts) or len(x))
        claim = claims.Fit(series.rows, _is_logged(source, axis))
        middle, *limits = 10**curve if "y" in logged else curve
        lower, upper = limits or (None, None)
        grid = 10**grid if "x" in logged else grid
        return Computed(series.index, claim, grid, middle, lower=lower, upper=upper)


def refuse_idle_options(chart: Chart) -> None:
    if chart.fit_labels and chart.fit in (None, "loess"):
        message = "chart.fitLabels needs a fit that has an equation."
        raise Refusal(message, field="chart.fitLabels", suggestion="Name one in chart.fit.")
    for name in ("fit_bottom", "fit_top"):
        if getattr(chart, name) is not None and chart.fit != "logistic4":
            message = f"{field_of(name)} fixes a plateau of a four-parameter logistic curve."
            raise Refusal(message, field=field_of(name), suggestion="Set chart.fit to logistic4.")
    if not (chart.fit_bottom is None or chart.fit_top is None or chart.fit_bottom < chart.fit_top):
        raise Refusal("chart.fitTop must be above chart.fitBottom.", field="chart.fitTop")


def _banded(fitted: Floats, half: Floats) -> Floats:
    return np.array([fitted, fitted - half, fitted + half])


def _regression(
    source: Source, series: Series, x: Floats, y: Floats, axis: Axis, parts: list[Rows]
) -> tuple[Floats, ...]:
    grid = _grid(x, axis, 100)
    curve = _REGRESSIONS[source.chart.fit or ""](source, series, x, y, grid, axis)
    source.record("converged", series.name, 1, f"{source.chart.fit} fit; n = {len(x)}")
    return grid, curve


def _equation(chart: Chart, slope: float, intercept: float, xs: Floats) -> str:
    # What is only a rounding error beside the other term is written as 0.
    rise = abs(slope) * np.abs(xs).max()
    slope, intercept = (
        slope * (rise > abs(intercept) / 1e11),
        intercept * (abs(intercept) > rise / 1e11),
    )
    x, y = ("log_{10} " * (key in chart.fitted_as_logarithms) + f"*{key}*" for key in "xy")
    sign = "−" if intercept < 0 else "+"
    return f"{y} = {written(slope or 0)} {x} {sign} {written(abs(intercept))}"


def _logarithms(values: Floats, key: str) -> Floats:
    if (values <= 0).any():
        raise Question(
            f"A line cannot be fitted to the logarithms of {key}, which has values of 0 or less.",
            [Answer("Fit the values themselves", {"chart": {"fitScale": "values"}})],
            field="chart.fitScale",
            suggestion="Leave those rows out with data.where, or set chart.fitScale to values.",
        )
    return np.log10(values)


def _fitted_to(chart: Chart) -> str:
    if not chart.fitted_as_logarithms:
        return "the untransformed values"
    return " and ".join(f"log₁₀ {key}" for key in chart.fitted_as_logarithms)


def leave_out_unfitted_subjects(source: Source) -> None:
    """Where subjects get a line each, one that was measured at a single x is left out."""
    kept, left_out = [], 0
    for series in source.all_series:
        if source.chart.fit == "linear" and (parts := _by_subject(source, series)):
            enough = [part for part in parts if len(part) > 1]
            left_out += len(parts) - len(enough)
            series = replace(series, rows=np.sort(series.rows[np.concatenate(enough)]))
        kept.append(series)
    if left_out:
        text = f"Subjects that were measured once have no slope, and are left out: {left_out:,}"
        source.disclose("left_out", text, left_out)
        source.keep(kept)


def _names_of_x(source: Source, axis: Axis) -> tuple[str, str]:
    assert source.x
    return markup.plain(axis.title.text), source.x.label


def _is_logged(source: Source, axis: Axis) -> bool:
    """Whether x holds the logarithms of a logistic curve's doses."""
    is_named = any(map(names_a_logarithm, _names_of_x(source, axis)))
    return source.chart.fit == "logistic4" and axis.kind == "linear" and is_named


def _by_subject(source: Source, series: Series) -> list[Rows]:
    """Where each subject's values stand in the series; nothing unless some have several."""
    if not source.subject or source.n_of(series.rows) == len(series.rows):
        return []
    codes = source.subject.categories().codes[series.rows]
    order = np.argsort(codes, kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
    most = MAX_SUBJECT_LINES if source.chart.fit == "linear" else MAX_SUBJECT_CURVES
    at_most(len(parts), most, "subjects to fit", "chart.subject")
    return parts


def _across_subjects(values: Floats) -> tuple[Floats, Floats]:
    """The mean of each subject's row of values, and the half-width of its 95% interval."""
    error = values.std(axis=0, ddof=1) / math.sqrt(len(values))
    return values.mean(axis=0), t_975(len(values) - 1) * error


def _grid(x: Floats, axis: Axis, count: int) -> Floats:
    if axis.kind == "log" and x.max() > 0:
        return np.geomspace(x[x > 0].min(), x.max(), count)
    return np.linspace(x.min(), x.max(), count)


def _line(
    source: Source, series: Series, x: Floats, y: Floats, axis: Axis, parts: list[Rows]
) -> tuple[Floats, ...]:
    if parts:
        return _mean_line(source, series, x, y, axis, parts)
    if len(x) < 3 or x.min() == x.max():
        raise Undefined("that needs three points and two values of x")
    from scipy.stats import linregress  # slow to import, and seldom needed

    line = linregress(x, y)
    method = f"ordinary least squares on {_fitted_to(source.chart)}"
    method += ", with x in days since 1970" if axis.kind == "date" else ""
    source.record("slope", series.name, line.slope, method)
    source.record("intercept", series.name, line.intercept, method)
    source.record("r_squared", series.name, line.rvalue**2, method)
    source.record("p", series.name, line.pvalue, "two-sided t test that the slope is zero")
    equation = _equation(source.chart, line.slope, line.intercept, x)
    explained = f", *R*^{{2}} = {write_r_squared(line.rvalue**2)}" if np.ptp(y) else ""
    label_fit(source, series, equation + explained)
    source.notes.append(f"Lines are fitted by {method}; bands are their 95% confidence intervals.")

    grid = _grid(x, axis, 48)
    half = t_975(len(x) - 2) * line.stderr * np.sqrt(x.var() + (grid - x.mean()) ** 2)
    return grid, _banded(line.intercept + line.slope * grid, half)


def _mean_line(
    source: Source, series: Series, x: Floats, y: Floats, axis: Axis, parts: list[Rows]
) -> tuple[Floats, ...]:
    """A subject's values are not independent, but its slope is independent of the others'."""
    from scipy.special import stdtr

    def slope_of(part: Rows) -> float:
        across = x[part] - x[part].mean()
        return float(across @ y[part] / (across @ across))

    slopes = np.array([slope_of(part) for part in parts])
    starts = np.array([y[part].mean() for part in parts]) - slopes * [x[p].mean() for p in parts]
    method = f"mean of each subject's least-squares line; n = {len(parts)} subjects"
    method += f", on {_fitted_to(source.chart)}" if source.chart.fitted_as_logarithms else ""
    method += ", with x in days since 1970" if axis.kind == "date" else ""
    source.record("slope", series.name, slopes.mean(), method)
    source.record("intercept", series.name, starts.mean(), method)
    if np.ptp(slopes) > np.abs(slopes).max() * 1e-12:
        t = slopes.mean() / slopes.std(ddof=1) * math.sqrt(len(parts))
        test = f"two-sided t test that the subjects' mean slope is zero; n = {len(parts)} subjects"
        source.record("p", series.name, 2 * stdtr(len(parts) - 1, -abs(t)), test)
    source.notes.append("Each subject has a line of its own, and their mean is drawn.")
    grid = _grid(x, axis, 48)
    label_fit(source, series, _equation(source.chart, slopes.mean(), starts.mean(), x))
    return grid, _banded(*_across_subjects(starts[:, None] + slopes[:, None] * grid))


def _curve(
    source: Source, series: Series, x: Floats, y: Floats, axis: Axis, parts: list[Rows]
) -> tuple[Floats, ...]:
    model = _MODELS[source.chart.fit or ""]
    is_logistic = source.chart.fit == "logistic4"
    is_logged = _is_logged(source, axis)
    if axis.kind == "date" or (x.min() < 0 and not is_logged):
        raise Refusal(
            f"A {model} curve needs doses of zero or more in x.",
            field="chart.fit",
            suggestion='If x holds logarithms, say so in chart.xLabel, as in "log_{10} dose".',
        )

    factor = natural_log_factor(*_names_of_x(source, axis))

    def logarithms(values: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return values * factor if is_logged else np.log(values)

    doses = logarithms(x)
    fixed = {"bottom": source.chart.fit_bottom, "top": source.chart.fit_top}
    fit: Callable[[Floats, Floats], Curve] = curves.michaelis_menten
    if is_logistic:
        fit = partial(curves.logistic4, bottom=fixed["bottom"], top=fixed["top"])
    fitted = [fit(doses[part], y[part]) for part in parts] or [fit(doses, y)]
    method = f"{model} curve by least squares"
    method += f", for each subject; n = {len(parts)} subjects" if parts else f"; n = {len(x)}"
    method += f"; x is taken as {name_of_logarithm(factor)} of the dose" if is_logged else ""
    midpoint = "log_ec50" if is_logged else "ec50" if is_logistic else "km"
    source.record("converged", series.name, 1, method)
    each = [_parameters(curve, midpoint) for curve in fitted]
    parameters = _mean_parameters(each) if parts else each[0]
    for parameter, values in parameters.items():
        if (level := fixed.get(parameter)) is not None:
            source.record(parameter, series.name, level, "fixed by the request")
        else:
            source.record_with_limits(parameter, series.name, values, method)
    y_title = source.titles.of(source.y_key, source.ys)
    name = _name_of_midpoint(fitted, y_title.text) if is_logistic else "Km"
    if name == "IC₅₀":
        source.record_with_limits(
            midpoint.replace("ec", "ic"), series.name, parameters[midpoint], method
        )
    x_unit, y_unit = (markup.escape(unit_of(each) or "") for each in (axis.title, y_title))
    said = {key: written(values[0]) for key, values in parameters.items()}
    if not is_logistic:
        text = f"*K*_{{m}} = {said['km']} {x_unit}".strip()
        text += f", *V*_{{max}} = {said['vmax']} {y_unit}"
    else:
        text = f"{'log_{10} ' * is_logged}{name[:2]}_{{50}} = {said[midpoint]} "
        text += x_unit * (not is_logged)
    label_fit(source, series, text.strip())
    if not parts:
        source.record("r_squared", series.name, fitted[0].r_squared, method)
    rows = "each subject, averaged" if parts else "every row"
    source.notes.append(
        f"Curves are {model} fits to {rows}; bands are their 95% confidence intervals."
    )
    middle = np.mean([curve.parameters[0] for curve in fitted])
    if not doses[np.isfinite(doses)].min() <= middle <= doses.max():
        text = f"The {name}{series.mention('of')} lies outside the range measured"
        source.disclose("assumed", text)

    grid = _grid(x, axis, 100)
    if axis.kind == "linear" and not is_logged:
        # The curve may do all of its turning within the first even step.
        grid = np.union1d(grid, np.geomspace(x[x > 0].min(), x.max(), 60))
    bands = [curve.band(logarithms(grid)) for curve in fitted]
    band = _across_subjects(np.array([each[0] for each in bands])) if parts else bands[0]
    return grid, _banded(*band)


def _name_of_midpoint(fitted: list[Curve], y_label: str) -> str:
    """A response that falls with the dose is inhibited, as is one that is named so."""
    falls = np.mean([(x.parameters[3] - x.parameters[2]) * x.unit for x in fitted]) < 0
    return "IC₅₀" if falls or re.search(r"(?i)inhibit", y_label) else "EC₅₀"


def _mean_parameters(subjects: list[dict[str, Floats]]) -> dict[str, Floats]:
    """With 95% limits. Those that are fitted as logarithms are averaged as logarithms."""
    found = {}
    for name in subjects[0]:
        values, is_scale = np.array([each[name][0] for each in subjects]), name in _SCALES
        mean, half = _across_subjects(np.log(values) if is_scale else values)
        limits = np.array([mean, mean - half, mean + half])
        with np.errstate(over="ignore"):
            found[name] = np.exp(limits) if is_scale else limits
    return found


def _parameters(curve: Curve, midpoint: str) -> dict[str, Floats]:
    """Each with its 95% limits."""
    middle = curve.with_limits(0)
    found = {midpoint: middle / math.log(10) if midpoint == "log_ec50" else np.exp(middle)}
    if midpoint == "km":
        return {"vmax": curve.with_limits(1) * curve.unit, **found}
    bottom, top = sorted((curve.with_limits(i) * curve.unit for i in (2, 3)), key=lambda v: v[0])
    with np.errstate(over="ignore"):
        return found | {"slope": np.exp(curve.with_limits(1)), "bottom": bottom, "top": top}
