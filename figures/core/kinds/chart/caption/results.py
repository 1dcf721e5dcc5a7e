"""The sentences of a caption that report statistics. Each number comes from the evidence."""

from collections.abc import Iterator

from figures.core.graphics.axes.title import unit_of
from figures.core.graphics.text.prose import (
    MOST_LISTED,
    count_range,
    listed,
    number,
    readable,
    with_unit,
)
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.printed import write_p
from figures.core.spec.response import Statistic

_NOUNS = {"subjects": " subjects", "estimates": " estimates", "cells with a value": " cells"}
_MODELS = {"logistic4": "four-parameter log-logistic", "michaelis_menten": "Michaelis–Menten"}


def sample_sizes(facts: Facts) -> Iterator[str]:
    sizes = facts.named("n")
    if facts.chart.type in {"forest", "volcano"}:
        sizes = [each for each in sizes if each.group is None]
    sampling = facts.evidence.sampling
    if sampling.aggregate in {"sum", "count"}:
        # An n would be taken for the number of things that were counted.
        if sampling.aggregate == "sum":
            yield f"Each sum is of {count_range(min(sampling.sizes), max(sampling.sizes))} values"
        return
    # Those behind each mean say more than a series' total.
    of_means = [each for each in sizes if each.group in sampling.summarised]
    sizes = of_means or sizes
    if not sizes:
        return
    counts = [each.value for each in sizes]
    noun = " subjects" if sampling.subject else ""
    noun = _NOUNS.get(sizes[0].method, noun)
    if sampling.sizes and not of_means and facts.chart.type != "heatmap":
        yield f"n = {count_range(min(sampling.sizes), max(sampling.sizes))}{noun} per point"
        return
    # Where the table gives the uncertainty, a row is an estimate, and its own n is not known.
    if not (sampling.aggregate or of_means) and facts.layers("band", "error-bar"):
        noun = " points" if facts.chart.type in {"line", "scatter"} else noun
    is_per_point = bool(sampling.aggregate) and (
        facts.chart.type == "line" or facts.along.kind != "category"
    )
    each = "point" if is_per_point else "series" if facts.chart.type == "line" else "group"
    each = "condition" if facts.chart.type == "paired" and not facts.groups else each
    if len(sizes) == 1:
        yield f"n = {counts[0]:,.0f}{noun}"
    elif min(counts) == max(counts):
        yield f"n = {counts[0]:,.0f}{noun} per {each}"
    elif len(sizes) <= MOST_LISTED and not is_per_point:
        named = (f"{size.value:,.0f} ({facts.called(size.group)})" for size in sizes)
        yield f"n = {listed(named)}" + noun * bool(sampling.subject)
    else:
        yield f"n = {min(counts):,.0f} to {max(counts):,.0f}{noun} per {each}"


def computed(facts: Facts) -> Iterator[str]:
    if facts.chart.type == "scatter" and facts.chart.fit:
        yield from _lines(facts) if facts.chart.fit == "linear" else _curves(facts)
    if facts.plot.brackets:
        tests = [each for each in facts.named("p") if " vs " in (each.group or "")]
        yield from tests_and_p_values(facts, tests, "Brackets show")


def p_value(p: float) -> str:
    """As the figure itself prints it."""
    return readable(write_p(p))


def tests_and_p_values(facts: Facts, tests: list[Statistic], lead: str) -> Iterator[str]:
    if not tests:
        return
    names = dict.fromkeys(each.method.partition(";")[0].replace("-W", "–W") for each in tests)
    name, _, manner = next(iter(names)).partition(", ")
    manner = manner if len(names) == 1 else manner.partition(",")[0]
    how = f" ({manner})" if manner else ""
    if facts.named("p_adjusted"):
        how += f", with Holm's correction for {len(tests)} comparisons"
    elif len(tests) > 1:
        how += ", with no correction for multiple comparisons"
    article = "" if name.startswith("Welch") else "the "
    values = []
    for test in tests:
        adjusted = facts.value("p_adjusted", test.group)
        p = test.value if adjusted is None else adjusted
        values.append(f"{facts.called(test.group)} ({p_value(p)})")
    said = f"{lead} P values from {article}{name}{how}"
    yield f"{said}: {'; '.join(values)}" if len(tests) <= MOST_LISTED else said


def _each(facts: Facts, parts: dict[str | None, str]) -> Iterator[str]:
    if len(parts) > MOST_LISTED:
        return
    for group, text in parts.items():
        yield f"{facts.called(group, opens=True)}: {text}" if group else f"Fit: {text}"


def _lines(facts: Facts) -> Iterator[str]:
    slopes = facts.named("slope")
    if slopes:
        is_logged = "log" in (facts.plot.x.kind, facts.plot.y.kind)
        fits = "Lines are least-squares fits" if slopes[1:] else "The line is a least-squares fit"
        if facts.evidence.sampling.is_fitted_by_subject:
            fits = "Each line is the mean of its subjects' least-squares fits"
        fits += " to the untransformed values" * is_logged
        yield f"{fits}, and shading shows the 95% confidence band"
    over, under = unit_of(facts.plot.y.title), unit_of(facts.plot.x.title)
    under = "day" if facts.plot.x.kind == "date" else under
    per = under[:-1] if under in {"days", "weeks", "months", "years", "hours"} else under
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
