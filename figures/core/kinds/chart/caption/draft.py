"""A chart's caption: what is shown, what each mark means, n, and what was fitted or tested."""

from collections.abc import Iterator

from figures.core.captions.selection import selection
from figures.core.evidence import Evidence
from figures.core.graphics.axes.title import name_of, unit_of
from figures.core.graphics.text.prose import (
    Draft,
    listed,
    number,
    opening,
    readable,
    with_unit,
    within_sentence,
)
from figures.core.kinds.chart.caption import forest, histogram, results, survival, volcano
from figures.core.kinds.chart.caption.alt_text import describe_chart
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.caption.guides import guides
from figures.core.kinds.chart.subject import ChartSubject

_MARKS = {
    "forest": forest.marks,
    "histogram": histogram.marks,
    "survival": survival.marks,
    "volcano": volcano.marks,
}
_RESULTS = {"forest": forest.results, "survival": survival.results, "volcano": volcano.results}
_AGGREGATES = {
    "mean": ("mean", "means"),
    "median": ("median", "medians"),
    "geometric_mean": ("geometric mean", "geometric means"),
    "sum": ("sum", "sums"),
    "count": ("count", "counts"),
    "min": ("minimum", "minima"),
    "max": ("maximum", "maxima"),
}
_SPREADS = {
    "sd": "mean ± s.d.",
    "sem": "mean ± s.e.m.",
    "ci95": "mean and its 95% confidence interval",
}


def draft_chart(subject: ChartSubject, evidence: Evidence) -> Draft:
    facts = Facts(subject.spec.chart, subject.plot, evidence)
    shown, stated = opening(_what_is_shown(facts)), readable(facts.plot.title)
    details = [
        *([shown] if stated and stated.casefold() != shown.casefold() else []),
        *selection(subject.spec.data, evidence),
        *_marks(facts),
        *guides(facts),
        *results.sample_sizes(facts),
        *_RESULTS.get(facts.chart.type or "", results.computed)(facts),
    ]
    return Draft(stated or shown, details, describe_chart(facts, _what_is_shown(facts)))


def _what_is_shown(facts: Facts) -> str:
    plot, kind = facts.plot, facts.chart.type
    measure, along = name_of(facts.measured.title), name_of(facts.along.title)
    if facts.along.kind == "category" and facts.along.title.unit:
        along = within_sentence(readable(facts.along.title.text))
    grouping = name_of(plot.legend_title) if len(facts.groups) > 1 else ""
    groups = "" if grouping else listed(facts.groups)
    is_named_by_groups = all(name.casefold() in measure.casefold() for name in facts.groups)
    by = f" by {grouping}" if grouping else ""
    if groups and not is_named_by_groups:
        by = f" for {groups}"
    if not measure:
        measure, by = (groups, "") if groups else ("values", by)
    match kind:
        case "histogram":
            return f"distribution of {name_of(plot.x.title) or 'values'}{by}"
        case "heatmap":
            value = plot.color and name_of(plot.color.title)
            sides = listed(filter(None, [name_of(plot.y.title), name_of(plot.x.title)]))
            return (value or "values") + (f" by {sides}" if sides else "")
        case "survival":
            return f"Kaplan–Meier estimates of {measure}{by}"
        case "forest":
            return f"forest plot of {measure}{by if grouping else ''}"
        case "volcano":
            return f"volcano plot of {measure} against {along}"
    if not along:
        return measure + by
    if facts.along.kind == "category" and kind != "line":
        return f"{measure} by {along}" + by.replace(" by ", " and ", 1)
    if facts.along.kind == "date":
        return f"{measure} over time{by}"
    return f"{measure} against {along}" + ("," + by if grouping else by)


def _marks(facts: Facts) -> Iterator[str]:
    chart, kind = facts.chart, facts.chart.type
    if kind in {"bar", "line", "scatter"}:
        yield from _estimates(facts)
    if facts.evidence.sampling.is_path:
        yield "Points are joined in the order of their path"
    if chart.stacked and kind in {"bar", "histogram"} and len(facts.groups) > 1:
        yield "Groups are stacked"
    if kind in _MARKS:
        yield from _MARKS[kind](facts)
    match kind:
        case "box":
            dots = "; points show the values beyond them" if facts.layers("points") else ""
            yield (
                "Boxes show the median and quartiles, and whiskers reach the furthest values "
                f"within 1.5 times the interquartile range{'' if chart.points else dots}"
            )
        case "violin" if facts.layers("violin"):
            inner = ", and boxes the median and quartiles" if facts.layers("box") else ""
            yield f"Violins show a kernel density estimate, all scaled to one width{inner}"
        case "paired":
            yield "Lines join the values of one subject"
        case "heatmap":
            yield from _cells(facts)
    each = "subjects" if chart.subject else "values"
    if chart.points and kind in {"bar", "box", "violin"}:
        yield f"Points show individual {each}"
    if facts.layers("observations"):
        yield f"Small points show individual {each}"
    if chart.error and facts.layers("mean"):
        yield f"Black diamonds show the {_SPREADS[chart.error]}"
    if facts.plot.size:
        yield f"Marker area is proportional to {name_of(facts.plot.size)}"


def _estimates(facts: Facts) -> Iterator[str]:
    chart = facts.chart
    marks = {"bar": "Bars", "line": "Lines"}.get(chart.type or "", "Points")
    spread = "Shading shows" if facts.layers("band") else "Error bars show"
    has_spread = bool(facts.layers("band", "error-bar"))
    if chart.error and has_spread:
        aids = "shading" if facts.layers("band") else "error bars"
        marks = "Points" if chart.type == "line" and facts.layers("error-bar") else marks
        sampling, shown = facts.evidence.sampling, _SPREADS[chart.error]
        if sampling.are_proportions:
            shown = "proportion and its 95% confidence interval (Wilson)"
        elif sampling.aggregate == "geometric_mean":
            shown = f"geometric {shown}, worked out on logarithms"
        yield f"{marks} and {aids} show the {shown}"
    elif how := facts.evidence.sampling.aggregate:
        yield f"{marks} show {_AGGREGATES[how][1]}"
    elif has_spread and chart.se:
        yield f"{spread} ± one standard error"
    elif has_spread and chart.error_column:
        yield f"{spread} ± the values given as “{chart.error_column}”"
    elif has_spread:
        given = f"as “{chart.lower}” and “{chart.upper}”" if chart.lower else "in the table"
        yield f"{spread} the limits given {given}"


def _cells(facts: Facts) -> Iterator[str]:
    color = facts.plot.color
    if how := facts.evidence.sampling.aggregate:
        yield f"A cell with several observations shows their {_AGGREGATES[how][0]}"
    if color and color.diverges:
        center = with_unit(number(facts.chart.color_center or 0), unit_of(color.title))
        yield f"Colours diverge from {center}"
    if facts.layers("no-data"):
        yield "Grey cells have no data"
