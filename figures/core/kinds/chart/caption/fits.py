"""The sentences of a caption that report fitted lines and curves."""

from collections.abc import Iterator

from figures.core.graphics.axes.title import name_of, unit_of
from figures.core.graphics.text.prose import number, with_unit
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.caption.results import p_value
from proofplate.wording import MOST_LISTED, listed

_MODELS = {"logistic4": "four-parameter log-logistic", "michaelis_menten": "Michaelis–Menten"}


def fitted(facts: Facts) -> Iterator[str]:
    if facts.chart.fit:
        yield from _lines(facts) if facts.chart.fit == "linear" else _curves(facts)


def _each(facts: Facts, parts: dict[str | None, str]) -> Iterator[str]:
    if len(parts) > MOST_LISTED:
        return
    for group, text in parts.items():
        yield f"{facts.called(group, opens=True)}: {text}" if group else f"Fit: {text}"


def _lines(facts: Facts) -> Iterator[str]:
    slopes, logged = facts.named("slope"), facts.chart.fitted_as_logarithms
    if slopes:
        is_logged = "log" in (facts.plot.x.kind, facts.plot.y.kind)
        fits = "Lines are least-squares fits" if slopes[1:] else "The line is a least-squares fit"
        if facts.evidence.sampling.is_fitted_by_subject:
            fits = "Each line is the mean of its subjects' least-squares fits"
        if logged:
            said_as = {
                axis.key: "log₁₀ " * (axis.key in logged) + (name_of(axis.title) or axis.key)
                for axis in (facts.plot.x, facts.plot.y)
            }
            fits += f" of {said_as['y']} on {said_as['x']}"
        elif is_logged:
            fits += " to the untransformed values"
        yield f"{fits}, and shading shows the 95% confidence band"
    over, under = unit_of(facts.plot.y.title), unit_of(facts.plot.x.title)
    under = "day" if facts.plot.x.kind == "date" else under
    per = under[:-1] if under in {"days", "weeks", "months", "years", "hours"} else under
    over, per = None if "y" in logged else over, "tenfold increase" if "x" in logged else per
    unit = f"{over} per {per}" if over and under else None
    parts = {}
    for slope in slopes:
        said = [f"slope {with_unit(number(slope.value), unit)}"]
        # On a date axis it would be the value in 1970.
        if (start := facts.value("intercept", slope.group)) is not None and under != "day":
            said.append(f"intercept {with_unit(number(start), over)}")
        if (explained := facts.value("r_squared", slope.group)) is not None:
            said.append(f"R² = {_r_squared(explained)}")
        if (p := facts.value("p", slope.group)) is not None:
            said.append(p_value(p))
        parts[slope.group] = ", ".join(said)
    yield from _each(facts, parts)
    if 0 < len(parts) <= MOST_LISTED and facts.named("p"):
        across = ", across subjects" * facts.evidence.sampling.is_fitted_by_subject
        yield f"P is from a two-sided t test of zero slope{across}"
    if len(slopes) < len(facts.plot.series):
        yield (
            "A group with too few distinct points or subjects has no line"
            if slopes
            else "No line could be fitted"
        )


def _curves(facts: Facts) -> Iterator[str]:
    fitted = [each.group for each in facts.named("converged") if each.value]
    if fitted:
        model = _MODELS[facts.chart.fit or ""]
        fits = f"Curves are {model} fits" if fitted[1:] else f"The curve is a {model} fit"
        if facts.evidence.sampling.is_fitted_by_subject:
            fits = f"Each curve is the mean of its subjects' {model} fits"
        yield f"{fits} by least squares, and shading shows the 95% confidence band"
    x, y = unit_of(facts.plot.x.title), unit_of(facts.plot.y.title)
    parameters = [
        ("vmax", "Vmax", y),
        ("km", "Km", x),
        ("ec50", "EC₅₀", x),
        ("log_ec50", "log₁₀ EC₅₀", None),
        ("slope", "Hill slope", None),
        ("bottom", "lower limit", y),
        ("top", "upper limit", y),
    ]
    yield from _each(
        facts,
        {
            group: ", ".join(
                f"{label} = {said}"
                for name, label, unit in parameters
                if (said := facts.estimate(name, group, unit))
            )
            for group in fitted
        },
    )
    if unfitted := [each.group or "" for each in facts.named("converged") if not each.value]:
        yield "No curve could be fitted" + f" for {listed(unfitted)}" * any(unfitted)


def _r_squared(value: float) -> str:
    """Never rounded up to a perfect fit."""
    texts = (f"{value:.{digits}f}" for digits in range(2, 7))
    return next((text for text in texts if float(text) < 1), "1.00")
