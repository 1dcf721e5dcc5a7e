"""What a caption says of a volcano plot."""

from collections.abc import Iterator

from figures.captions.facts import Facts, name_of


def marks(facts: Facts) -> Iterator[str]:
    limits = facts.chart.thresholds
    p = "adjusted P" if "adjusted" in facts.plot.y.title.text.casefold() else "P"
    yield (
        f"Dashed lines mark {p} = {limits.p:g} and a {name_of(facts.plot.x.title)} of "
        f"±{limits.effect:g}; P values are plotted as given, with no further correction"
    )
    if facts.layers("capped"):
        yield "Triangles mark P values of 0, which are capped"


def results(facts: Facts) -> Iterator[str]:
    up, down = (facts.value("n", side) or 0 for side in ("Up", "Down"))
    yield f"Beyond both thresholds: {up:,.0f} up and {down:,.0f} down"
