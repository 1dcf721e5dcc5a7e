"""What a caption says of a chart's axes and reference lines."""

from collections.abc import Iterator

from figures.captions.facts import Facts, unit_of
from figures.captions.prose import listed, readable, with_unit


def guides(facts: Facts) -> Iterator[str]:
    axes = {"horizontal": facts.plot.x, "vertical": facts.plot.y}
    logged = [side for side, axis in axes.items() if axis.kind == "log"]
    if logged:
        yield "Both axes are logarithmic" if logged[1:] else f"The {logged[0]} axis is logarithmic"
    rules = []
    for line in facts.chart.reference_lines if facts.layers("reference") else []:
        key, value = ("x", line.x) if line.x is not None else ("y", line.y)
        axis = next(each for each in axes.values() if each.key == key)
        at = with_unit(
            str(value).replace("-", "−") if axis.kind != "date" else str(value), unit_of(axis.title)
        )
        rules.append(f"{at} ({readable(line.label)})" if line.label else at)
    if rules:
        yield f"{'Dashed lines mark' if rules[1:] else 'The dashed line marks'} {listed(rules)}"
    if facts.noted("leaves some of the data out of view."):
        yield "Some values lie outside the range shown"
