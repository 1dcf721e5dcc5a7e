"""Seeded requests of every chart type, over awkward magnitudes, names and sizes."""

import random
from datetime import datetime, timedelta

NAMES = ["Control", "Drug A", "Drug B, high dose", "温度", "a<b & c", "Wild type (n = 12)", "x_1"]
NAMES += ["A rather long name for a group of samples", "$5", "Ωmega", "long-term follow-up", "*"]


def random_request(seed):
    chance = random.Random(seed)
    kind = chance.choice(["line", "scatter", "bar", "histogram", "box", "heatmap"])
    x_kind = chance.choice(["number", "date", "name", "step"])
    if kind in {"bar", "box", "heatmap"}:
        x_kind = chance.choice(["name", "step"])
    elif kind == "histogram":
        x_kind = chance.choice(["number", "date", "step"])
    x, y = _values(chance, x_kind), _values(chance, "number")
    groups = chance.sample(NAMES, chance.choice([1, 1, 2, 3, 6]))
    rows = [
        {"a": x(), "b": None if chance.random() < 0.05 else y(), "g": chance.choice(groups)}
        for _ in range(chance.choice([1, 2, 5, 30, 200]))
    ]
    chart = {"type": kind, "x": "a", "y": "b", "group": "g"}
    if kind == "heatmap":
        chart = {"type": kind, "x": "a", "y": "g", "value": "b"}
    elif kind == "histogram":
        del chart["y"]
    options = {
        "yScale": "log",
        "xScale": "log",
        "stacked": True,
        "points": True,
        "fit": "linear",
        "error": chance.choice(["sd", "sem", "ci95"]),
        "title": "Growth of *E. coli* in CO_{2} under a title long enough to need a second line",
        "legend": chance.choice(["top", "bottom", "right", "upper left", "lower right", "none"]),
        "referenceLines": [{"y": y(), "label": "Limit"}],
        "yRange": chance.choice([[y(), None], [None, y()], [y(), y()]]),
        "bins": chance.randint(1, 100),
    }
    chart |= {name: value for name, value in options.items() if chance.random() < 0.13}
    return {
        "data": {"rows": rows, "units": {"a": "s", "b": "m^{2}"}},
        "chart": chart,
        "journal": chance.choice([None, "nature", "science", "cell", "plos", "ieee", "elsevier"]),
        "column": chance.choice(["single", "single", "onehalf", "double"]),
    }


def _values(chance, kind):
    if kind == "name":
        names = chance.sample(NAMES, chance.randint(1, 6))
        return lambda: chance.choice(names)
    if kind == "step":
        first, count = chance.choice([0, 1, 1990]), chance.choice([1, 3, 8, 40])
        return lambda: first + chance.randrange(count)
    if kind == "date":
        start, span = datetime.fromisoformat("2021-12-30"), 10 ** chance.uniform(0.5, 9.5)
        return lambda: (start + timedelta(seconds=int(chance.random() * span))).isoformat()
    scale = 10.0 ** chance.choice([0, 0, 1, 2, 4, 9, -2, -5, -12, -25, 30])
    offset = chance.choice([0, 0, 5, -5, 1000]) * scale
    shape = chance.choice([chance.gauss, lambda: chance.lognormvariate(0, 3), lambda: 1])
    return lambda: offset + shape() * scale
