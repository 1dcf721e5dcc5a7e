"""The line or curve that `chart.fit` asks for, with its 95% confidence band."""

import math

import numpy as np

from figures.charts.layers import Areas, Layer, Lines, ribbon, xy
from figures.charts.logarithms import name_of_logarithm, names_a_logarithm, natural_log_factor
from figures.charts.plot import Axis
from figures.charts.source import Series, Source
from figures.geometry import Floats
from figures.stats import Undefined, curves
from figures.stats.comparing import t_975
from figures.stats.curves import Curve
from figures.text import markup
from proofplate.errors import Refusal

_MODELS = {"logistic4": "four-parameter log-logistic", "michaelis_menten": "Michaelis-Menten"}


def fit_layers(source: Source, series: Series, all_x: Floats, axis: Axis) -> list[Layer]:
    if axis.kind == "category":
        raise Refusal("A line cannot be fitted across categories.", field="chart.fit")
    x, y = all_x[series.rows], source.values(series)
    kind, fit = ("line", _line) if source.chart.fit == "linear" else ("curve", _curve)
    try:
        grid, fitted, half = fit(source, series, x, y, axis)
    except Undefined as reason:
        source.notes.append(f"No {kind} is fitted{series.mention('to')}: {reason}.")
        if kind == "curve":
            source.record("converged", series.name, 0, f"no curve is fitted: {reason}")
        return []
    return [
        Areas("fit-band", series.index, ribbon(grid, fitted - half, fitted + half), look="wash"),
        Lines("fit", series.index, xy(grid, fitted)),
    ]


def _grid(x: Floats, axis: Axis, count: int) -> Floats:
    if axis.kind == "log" and x.max() > 0:
        return np.geomspace(x[x > 0].min(), x.max(), count)
    return np.linspace(x.min(), x.max(), count)


def _line(source: Source, series: Series, x: Floats, y: Floats, axis: Axis) -> tuple[Floats, ...]:
    if len(x) < 3 or x.min() == x.max():
        raise Undefined("that needs three points and two values of x")
    from scipy.stats import linregress  # slow to import, and seldom needed

    line = linregress(x, y)
    method = "ordinary least squares on the untransformed values"
    method += ", with x in days since 1970" if axis.kind == "date" else ""
    source.record("slope", series.name, line.slope, method)
    source.record("intercept", series.name, line.intercept, method)
    source.record("r_squared", series.name, line.rvalue**2, method)
    source.record("p", series.name, line.pvalue, "two-sided t test that the slope is zero")
    source.notes.append(f"Lines are fitted by {method}; bands are their 95% confidence intervals.")

    grid = _grid(x, axis, 48)
    half = t_975(len(x) - 2) * line.stderr * np.sqrt(x.var() + (grid - x.mean()) ** 2)
    return grid, line.intercept + line.slope * grid, half


def _curve(source: Source, series: Series, x: Floats, y: Floats, axis: Axis) -> tuple[Floats, ...]:
    model = _MODELS[source.chart.fit or ""]
    is_logistic = source.chart.fit == "logistic4"
    assert source.x
    names = markup.plain(axis.title.text), source.x.label
    is_logged = is_logistic and axis.kind == "linear" and any(map(names_a_logarithm, names))
    if axis.kind == "date" or (x.min() < 0 and not is_logged):
        raise Refusal(
            f"A {model} curve needs doses of zero or more in x.",
            field="chart.fit",
            suggestion='If x holds logarithms, say so in chart.xLabel, as in "log_{10} dose".',
        )

    factor = natural_log_factor(*names)

    def logarithms(values: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return values * factor if is_logged else np.log(values)

    doses = logarithms(x)
    curve = (curves.logistic4 if is_logistic else curves.michaelis_menten)(doses, y)
    method = f"{model} curve by least squares; n = {len(x)}"
    method += f"; x is taken as {name_of_logarithm(factor)} of the dose" if is_logged else ""
    midpoint = "log_ec50" if is_logged else "ec50" if is_logistic else "km"
    source.record("converged", series.name, 1, method)
    for parameter, values in _parameters(curve, midpoint).items():
        source.record_with_limits(parameter, series.name, values, method)
    source.record("r_squared", series.name, curve.r_squared, method)
    source.notes.append(
        f"Curves are {model} fits to every row; bands are their 95% confidence intervals."
    )
    if not doses[np.isfinite(doses)].min() <= curve.parameters[0] <= doses.max():
        whose = series.mention("of")
        source.notes.append(f"The {midpoint}{whose} lies outside the doses that were measured.")

    grid = _grid(x, axis, 100)
    if axis.kind == "linear" and not is_logged:
        # The curve may do all of its turning within the first even step.
        grid = np.union1d(grid, np.geomspace(x[x > 0].min(), x.max(), 60))
    return grid, *curve.band(logarithms(grid))


def _parameters(curve: Curve, midpoint: str) -> dict[str, Floats]:
    """Each with its 95% limits."""
    middle = curve.with_limits(0)
    found = {midpoint: middle / math.log(10) if midpoint == "log_ec50" else np.exp(middle)}
    if midpoint == "km":
        return {"vmax": curve.with_limits(1) * curve.unit, **found}
    bottom, top = sorted((curve.with_limits(i) * curve.unit for i in (2, 3)), key=lambda v: v[0])
    with np.errstate(over="ignore"):
        return found | {"slope": np.exp(curve.with_limits(1)), "bottom": bottom, "top": top}
