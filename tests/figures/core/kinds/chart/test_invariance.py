"""Seeded tables for every chart type: what must not change a statistic, and where each row goes."""

import csv
import io
import random

import openpyxl
import pytest

from figures.core.graphics.page import page_for
from figures.core.pipeline import prepare
from figures.core.spec.chart import TYPE_NAMES
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile

GROUPS = {"x": "diet", "y": "mass_g"}
BY_MOUSE = {"subject": "mouse"}
CHARTS = {
    "bar": GROUPS | {"group": "sex", "error": "sem", "compare": "welch"},
    "bar of subjects": GROUPS | BY_MOUSE | {"error": "ci95", "compare": "paired_t"},
    "bar of sums": {"x": "diet", "y": "count", "group": "sex", "stacked": True},
    "bar of counts": {"x": "diet", "group": "sex", "sort": "descending"},
    "bar with an ANOVA": GROUPS | {"group": "sex", "compare": "anova", "posthoc": "none"},
    "box with Dunnett": GROUPS | {"group": None, "compare": "anova", "control": "Chow"},
    "box": GROUPS | {"compare": "mann_whitney"},
    "violin": GROUPS | BY_MOUSE | {"error": "sd", "sort": "ascending"},
    "paired": GROUPS | BY_MOUSE | {"compare": "paired_t"},
    "line": {"x": "dose_mg", "y": "mass_g", "group": "sex"},
    "line of subjects": {"x": "dose_mg", "y": "mass_g", "error": "sem"} | BY_MOUSE,
    "scatter": {"x": "length_cm", "y": "mass_g", "group": "sex", "fit": "linear"},
    "scatter of subjects": {"x": "dose_mg", "y": "mass_g", "fit": "linear"} | BY_MOUSE,
    "histogram": {"x": "mass_g", "group": "sex"},
    "ecdf": {"x": "mass_g", "group": "sex"},
    "density": {"x": "mass_g", "group": "sex"},
    "raincloud": GROUPS | {"group": "sex"},
    "area": {"x": "dose_mg", "y": "count", "aggregate": "sum"},
    "correlation": {"y": ["mass_g", "length_cm", "count"], "correlation": "spearman"},
    "likert": {"x": "diet", "group": "dose_mg", "midpoint": 10},
    "manhattan": {"x": "length_cm", "y": "pvalue", "group": "diet", "significance": 0.01},
    "estimation": {"x": "died", "y": "mass_g"},
    "upset": {"y": ["died", "heavy"]},
    "heatmap": {"x": "diet", "y": "sex", "value": "mass_g", "aggregate": "median"},
    "survival": {"x": "length_cm", "event": "died", "group": "diet", "compare": "logrank"}
    | {"subject": "name", "control": "Chow"},
    "roc": {"x": "mass_g", "event": "died", "group": "sex"},
    "bland_altman": {"x": "mass_g", "y": "change_g"},
    "pca": {"y": ["mass_g", "length_cm", "change_g"], "group": "diet"},
    "qq": {"y": "mass_g", "group": "sex"},
    "forest": {"x": "change_g", "label": "name", "se": "length_cm", "pool": "random"},
    "volcano": {"x": "log2FoldChange", "y": "pvalue", "label": "name"},
}
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 7))]
every_chart = pytest.mark.parametrize("name", CHARTS)
every_seed = pytest.mark.parametrize("seed", SEEDS)


def rows_of(seed):
    chance, rows = random.Random(seed), []
    for mouse in range(8):
        for diet in ("Chow", "Fat", "Sugar"):
            for _ in range(chance.choice([0, 1, 2, 3, 3, 3] if mouse > 5 else [2, 3])):
                row = {
                    "name": f"R{len(rows)}",
                    "site": chance.choice(["Leeds"] * 9 + ["York"]) if mouse > 3 else "Leeds",
                    "mouse": f"M{mouse}",
                    "sex": "FM"[mouse % 2],
                    "diet": diet,
                    "dose_mg": chance.choice([0, 5, 10, 20]),
                    "count": chance.randint(1, 40),
                    "died": int(chance.random() < 0.7),
                    "length_cm": round(chance.uniform(1, 9), 2),
                    "mass_g": round(chance.gauss(25, 4), 1),
                    "change_g": round(chance.gauss(0, 4), 1),
                    "log2FoldChange": round(chance.gauss(0, 2), 2),
                    "pvalue": round(chance.random() ** 3 + 0.0001, 4),
                }
                gap = chance.choice([*list(row)[4:], *[None] * 20]) if mouse > 3 else None
                row["heavy"] = int(row["mass_g"] > 25)
                rows.append(row | ({gap: None} if gap else {}))
    return rows


def as_text(rows, separator=",", decimal=".", missing="", **dialect):
    def cell(value):
        text = missing if value is None else str(value)
        return text.replace(".", decimal) if isinstance(value, float) else text

    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, **dialect)
    writer.writerows([list(rows[0]), *([cell(value) for value in row.values()] for row in rows)])
    return output.getvalue()


def as_workbook(rows):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for row in [["Feeding trial"], [], list(rows[0]), *(list(row.values()) for row in rows)]:
        book.active.append(row)
    book.save(output)
    return output.getvalue()


def evidence(name, content):
    data = {"where": {"site": "Leeds"}, "independent": True}
    request = FigureRequest.parse({"chart": CHARTS[name] | {"type": name.split()[0]}, "data": data})
    _, prepared = prepare(request, {"data": TableFile("table", content)})
    return prepared.draw(prepared.spec, page_for(prepared.spec)).evidence


def results(name, content):
    """Which of two groups comes first follows the rows, and with it every effect's direction."""
    return {
        (each.name, frozenset((each.group or "").replace(" vs ", ", ").split(", "))): (
            abs(each.value) if each.name in ("t", "difference") else each.value
        )
        for each in evidence(name, content).statistics
        if each.name != "u" and not each.name.startswith(("difference_", "effect_size"))
    }


def test_every_chart_type_is_tried():
    assert {name.split()[0] for name in CHARTS} == set(TYPE_NAMES)


@every_seed
@every_chart
def test_order_unused_columns_and_the_way_of_saving_change_no_statistic(name, seed):
    rows = rows_of(seed)
    clean = results(name, as_text(rows).encode())
    assert clean
    others = {
        "shuffled": as_text(random.Random(seed).sample(rows, len(rows))).encode(),
        "widened": as_text([{"remark": "ND" if x["died"] else 1.5} | x for x in rows]).encode(),
        "semicolons": as_text(rows, ";", ",").encode("cp1252"),
        "tabs": ("Feeding trial\r\n\r\n" + as_text(rows, "\t")).encode("utf-16"),
        "quoted": as_text(rows, missing="NA", quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
        "workbook": as_workbook(rows),
    }
    for way, content in others.items():
        assert results(name, content) == pytest.approx(clean), way


@every_seed
@every_chart
def test_every_row_is_drawn_filtered_or_accounted_for(name, seed):
    rows = rows_of(seed)
    found = evidence(name, as_text(rows).encode())
    drawn = list(csv.DictReader(io.StringIO(found.source_data().decode())))
    kept = [row for row in rows if row["site"] == "Leeds"]
    lacking = sum(each.count for each in found.caveats if each.text.startswith("Of "))
    unaccounted = len(kept) - len(drawn) - lacking
    if "subject" in CHARTS[name] and unaccounted:
        # Whole subjects are left out of a paired test, and counted as such.
        complete = [x for x in kept if all(x[column] is not None for column in drawn[0])]
        gone = {row["mouse"] for row in complete} - {row["mouse"] for row in drawn}
        assert unaccounted == sum(row["mouse"] in gone for row in complete)
        assert len(gone) in [each.count for each in found.caveats if "ubject" in each.text]
    else:
        assert unaccounted == 0
