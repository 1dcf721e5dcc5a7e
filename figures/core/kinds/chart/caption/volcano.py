"""What a caption says of a volcano plot."""

import math
import re
from collections.abc import Iterator

from figures.core.graphics.axes.title import name_of
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.reading.logarithms import base_in


def marks(facts: Facts) -> Iterator[str]:
    limits = facts.chart.thresholds
    p = "adjusted P" if "adjusted" in facts.plot.y.title.text.casefold() else "P"
    name, fold = name_of(facts.plot.x.title), ""
    base = {"log2": 2, "log10": 10, "ln": math.e}.get(base_in(name))
    if base and re.search(r"(?i)fold|fc\b", name) and 0 < limits.effect < 100:
        fold = f" ({base**limits.effect:.3g}-fold)"
    yield (
        f"Dashed lines mark {p} = {limits.p:g} and a {name} of "
        f"±{limits.effect:.4g}{fold}; P values are plotted as given, with no further correction"
    )


def results(facts: Facts) -> Iterator[str]:
    up, down = (facts.value("n", side) or 0 for side in ("Up", "Down"))
    yield f"Beyond both thresholds: {up:,.0f} up and {down:,.0f} down"
