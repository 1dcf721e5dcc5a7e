"""Seeded requests of every chart type, over awkward magnitudes, names and sizes."""

import random
from datetime import datetime, timedelta

from pydantic.alias_generators import to_snake

from figures.core.kinds.chart.types import chart_type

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
    chart |= _taken(chart, {name: x for name, x in options.items() if chance.random() < 0.13})
    return {
        "data": {"rows": rows, "units": {"a": "s", "b": "m^{2}"}},
        "chart": chart,
        "journal": chance.choice([None, "nature", "science", "cell", "plos", "ieee", "elsevier"]),
        "column": chance.choice(["single", "single", "onehalf", "double"]),
    }


def _taken(chart, options):
    """Any other would be refused, and the request would test nothing."""
    return {
        name: x for name, x in options.items() if chart_type(chart["type"]).takes(to_snake(name))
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


def random_paper_request(seed):
    """Of the types and options that compute something."""
    chance = random.Random(seed)
    table = chance.choice([_compared, _compared, _dosed, _followed, _estimated, _screened])
    rows, chart = table(chance, chance.choice([1, 2, 6, 24, 24, 60, 60]))
    groups = chance.sample(NAMES, chance.choice([1, 1, 2, 2, 3]))
    for row in rows:
        row["g"] = groups[row.get("s", chance.randrange(6)) % len(groups)]
        row["b"] = None if chance.random() < 0.03 else row["b"]
    options = {
        "title": "Growth of *E. coli* in CO_{2} under a title long enough to need a second line",
        "legend": chance.choice(["top", "bottom", "right", "upper left", "lower right"]),
        "referenceLines": [{"y": 0.5, "label": "Limit"}],
        "yScale": "log",
        "xRange": [None, 20],
        "error": chance.choice(["sd", "ci95"]),
        "points": True,
    }
    chart |= _taken(chart, {name: x for name, x in options.items() if chance.random() < 0.12})
    return {
        "data": {"rows": rows, "units": {"a": "s", "b": "m^{2}"}},
        "chart": {"x": "a", "y": "b"} | _taken(chart, {"group": "g"}) | chart,
        "journal": chance.choice([None, "nature", "science", "cell", "plos", "ieee", "elsevier"]),
        "column": chance.choice(["single", "single", "onehalf", "double"]),
    }


def _compared(chance, count):
    names, y = chance.sample(NAMES, chance.randint(2, 3)), _values(chance, "number")
    rows = [{"a": name, "b": y(), "s": at} for at in range(count) for name in names]
    chart = {
        "type": chance.choice(["bar", "box", "violin", "paired", "scatter"]),
        "compare": chance.choice(["welch", "paired_t", "mann_whitney", None]),
        "subject": "s",
    }
    return rows, chart | ({"x": "b", "y": "a"} if chance.random() < 0.2 else {})


def _dosed(chance, count):
    unit, noise = 10.0 ** chance.choice([0, 0, -9, 4]), _values(chance, "number")
    doses = [chance.choice([0, 0.1, 0.3, 1, 3, 10, 30, 100]) for _ in range(count)]
    height = abs(noise()) * chance.choice([0, 5, 50, -50])
    rows = [{"a": dose * unit, "b": height * dose / (2 + dose) + noise()} for dose in doses]
    fit, scale = chance.choice(["logistic4", "michaelis_menten"]), chance.choice(["linear", "log"])
    return rows, {"type": "scatter", "fit": fit, "xScale": scale}


def _followed(chance, count):
    scale, share = chance.choice([0.01, 3, 40, 1e5]), chance.choice([0, 0.3, 0.7, 0.7, 1])
    rows = [
        {"a": round(chance.expovariate(1), 1) * scale, "b": int(chance.random() < share)}
        for _ in range(count)
    ]
    test = chance.choice(["logrank", None])
    return rows, {"type": "survival", "y": None, "event": "b", "compare": test}


def _estimated(chance, count):
    x, scale = _values(chance, "number"), chance.choice(["linear", "linear", "log"])
    rows = [
        {"a": value, "b": chance.choice(NAMES), "se": chance.uniform(0.05, 0.6) * size}
        for value in (abs(x()) if scale == "log" else x() for _ in range(min(count, 12)))
        for size in [1 if scale == "log" else abs(value)]
    ]
    pool = chance.choice([None, "fixed", "random"])
    return rows, {"type": "forest", "se": "se", "xScale": scale, "pool": pool}


def _screened(chance, count):
    rows = [
        {
            "a": chance.gauss(0, 2),
            "b": chance.choice([0, 1, *[chance.random() ** 9] * 20]),
            "n": f"G{at}",
        }
        for at in range(count * 3)
    ]
    return rows, {"type": "volcano", "label": "n", "labelTop": chance.choice([None, 0, 3, 15])}


def random_faceted_request(seed):
    """One of the others, split into facets or drawn under a layer, or both."""
    chance = random.Random(seed)
    request = chance.choice([random_request, random_paper_request])(seed)
    facets = chance.sample(NAMES, chance.choice([1, 2, 2, 3, 5]))
    other = _values(chance, "number")
    for row in request["data"]["rows"]:
        place = row.get("s", chance.randrange(30)) // 3
        row |= {"f": facets[place % len(facets)], "h": chance.choice([1, 2]), "c": other()}
    request["data"]["units"]["c"] = "g"
    scales = chance.choice(["shared", "free", "free_x", "free_y"])
    facet = chance.choice(["f", "f", {"rows": "f"}, {"rows": "h", "columns": "f"}, None])
    layer = {"type": chance.choice(["line", "scatter", "bar", "box"])}
    layer |= chance.choice(
        [{}, {"y": "c", "axis": "right"}, {"y": "c", "axis": "right", "group": ""}]
    )
    options = {
        "facet": facet | {"scales": scales} if isinstance(facet, dict) else facet,
        "layers": [layer] if facet is None or chance.random() < 0.25 else [],
    }
    request["chart"] |= _taken(request["chart"], options)
    return request
