"""`chart.facet`: each facet shows its own rows, on scales that agree."""

import csv
import io
import random

import numpy as np
import pytest
from scipy import stats

from figures.core.delivery.bundle import bundle
from figures.core.pipeline import check_request
from figures.core.scene.model import Shape, Text
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from proofplate.errors import Refusal
from tests.figures.core.making import Tampered, make, result, statistics, table_of, words

_chance = random.Random(1)
# The north has no cod, and no fish of the south was caught in winter.
ROWS = [
    {"bay": bay, "season": season, "taxon": taxon, "net": "AB"[each % 2]}
    | {"length_cm": round(_chance.gauss(size, 3), 1), "mass_g": round(_chance.gauss(size * 9, 20))}
    for bay, size in (("North", 20), ("East", 30), ("South", 60))
    for season in ("Summer", "Winter")[: 1 if bay == "South" else 2]
    for taxon in ("Cod", "Dab", "Eel")[bay == "North" :]
    for each in range(4)
]
CATCH = table_of(**{name: [row[name] for row in ROWS] for name in ROWS[0]})
SCATTER = {"type": "scatter", "x": "length_cm", "y": "mass_g", "group": "taxon", "facet": "bay"}
BARS = {"type": "bar", "x": "net", "y": "mass_g", "error": "sem", "facet": "bay"}


def masses(**wanted):
    return [row["mass_g"] for row in ROWS if wanted.items() <= row.items()]


def parts(outcome):
    return outcome.delivered.subject.parts


def refusal(chart, table=CATCH):
    inputs = {"data": TableFile("table.csv", table.encode())}
    with pytest.raises(Refusal) as raised:
        check_request(FigureRequest.parse({"chart": chart}), inputs)
    return raised.value


@pytest.fixture(scope="module")
def scatter():
    return make(
        SCATTER,
        CATCH + "NA,Summer,Cod,A,20,200\n",
        data={"order": {"taxon": ["Cod", "Dab", "Eel"]}},
    )


def test_each_facet_shows_its_own_rows_under_its_name(scatter):
    assert scatter.delivered.report.verdict == "pass"
    shown = {
        part.scene.find(Text, "facet-label")[0].words: sum(
            len(shape.centers) for shape in part.scene.find(Shape, "points")
        )
        for part in parts(scatter)
    }
    assert shown == {bay: len(masses(bay=bay)) for bay in ("North", "East", "South")}
    assert statistics(scatter)["n", "North, Eel"] == 8


def test_a_group_has_one_colour_and_one_key_though_the_first_facet_lacks_it(scatter):
    assert words(scatter, "legend-label") == ["Cod", "Dab", "Eel"]
    points = scatter.delivered.subject.scene.find(Shape, "points")
    assert len({(shape.series, shape.fill.hex) for shape in points}) == 3
    assert {shape.series for shape in parts(scatter)[0].scene.find(Shape, "points")} == {1, 2}


def test_a_row_with_no_facet_is_counted_and_the_others_are_the_source_data(scatter):
    made = bundle(scatter)
    assert f"Of {len(ROWS) + 1} observations, 1 lacks a value" in made.sidecar.caption
    drawn = csv.DictReader(io.StringIO(scatter.delivered.evidence.source_data().decode()))
    assert [row["bay"] for row in drawn] == [row["bay"] for row in ROWS]
    assert "for each bay" in made.sidecar.caption
    assert "3 panels: North, East and South" in made.sidecar.alt_text


@pytest.mark.parametrize(
    ("scales", "xs", "ys"), [("shared", 1, 1), ("free", 3, 3), ("free_x", 3, 1), ("free_y", 1, 3)]
)
def test_scales_are_shared_unless_they_are_freed(scales, xs, ys):
    outcome = make(SCATTER | {"facet": {"columns": "bay", "scales": scales}}, CATCH)
    assert outcome.delivered.report.verdict == "pass"
    for role, count in (("x-tick-label", xs), ("y-tick-label", ys)):
        ticks = {tuple(x.words for x in part.scene.find(Text, role)) for part in parts(outcome)}
        assert len(ticks) == count
    assert ("its own" in bundle(outcome).sidecar.caption) == (scales != "shared")


def test_a_grid_marks_the_combination_that_has_no_rows():
    outcome = make(SCATTER | {"facet": {"rows": "season", "columns": "bay"}}, CATCH)
    assert outcome.delivered.report.verdict == "pass"
    assert words(outcome, "facet-empty") == ["No data"]
    assert "no values to show for Winter with South" in bundle(outcome).sidecar.caption


def test_tests_are_corrected_across_all_facets():
    outcome = make(BARS | {"compare": "welch"}, CATCH)
    raw = {
        bay: stats.ttest_ind(*(masses(bay=bay, net=net) for net in "AB"), equal_var=False).pvalue
        for bay in ("North", "East", "South")
    }
    found, least = statistics(outcome), min(raw, key=raw.get)
    assert [found["p", f"{bay}, A vs B"] for bay in raw] == pytest.approx(list(raw.values()))
    assert found["p_adjusted", f"{least}, A vs B"] == pytest.approx(min(1, raw[least] * 3))
    assert "correction for 3 comparisons" in bundle(outcome).sidecar.caption
    assert outcome.delivered.report.verdict == "pass"


def test_categories_slots_and_their_order_are_shared():
    outcome = make(BARS | {"x": "taxon", "sort": "descending"}, CATCH)
    assert len({tuple(part.plot.x.categories) for part in parts(outcome)}) == 1
    assert len(parts(outcome)[0].plot.x.categories) == 3
    grouped = make(BARS | {"group": "taxon"}, CATCH)
    lefts = [
        next(x for x in part.plot.layers if x.role == "bar" and x.series == 1).points[0, 0]
        for part in parts(grouped)
    ]
    assert lefts == pytest.approx([lefts[0]] * 3)


def test_bins_and_the_colour_scale_are_shared():
    histogram = make({"type": "histogram", "x": "mass_g", "facet": "bay"}, CATCH)
    widths = {value for (name, _), value in statistics(histogram).items() if name == "bin_width"}
    assert len(widths) == 1
    chart = {"type": "heatmap", "x": "net", "y": "taxon", "value": "mass_g", "aggregate": "max"}
    heatmap = make(chart | {"facet": "bay"}, CATCH)
    assert heatmap.delivered.subject.plot.color.range[1] == max(masses())
    assert heatmap.delivered.report.verdict == histogram.delivered.report.verdict == "pass"


def test_what_a_range_cuts_off_is_counted_for_its_own_facet():
    outcome = make(SCATTER | {"yRange": [0, 400]}, CATCH)
    assert outcome.delivered.report.verdict == "pass"
    assert "For South, the vertical axis cuts off 12 values" in bundle(outcome).sidecar.caption


def test_the_baseline_and_the_legend_are_repaired():
    outcome = make(BARS | {"group": "taxon", "yRange": [100, 700], "legend": "none"}, CATCH)
    assert {repair.check for repair in outcome.delivered.repairs} == {"bar_baseline", "legend"}
    assert outcome.delivered.report.verdict == "pass"


def test_a_fault_in_one_facet_fails_and_is_named(scatter):
    tampered = Tampered(scatter)
    use = tampered.all("points")[-1][0]
    use.set("y", str(float(use.get("y")) + 3))
    finding = tampered.check("data_fidelity")
    assert (finding.status, finding.message.split(":")[0]) == ("fail", "South")


def test_a_faceted_chart_is_a_panel_like_any_other():
    boxes = {"type": "box", "x": "net", "y": "mass_g", "group": "taxon"}
    panels = [{"chart": SCATTER}, {"chart": boxes}]
    outcome = make({}, CATCH, panels=panels, column="double", sharedLegend=True)
    assert outcome.delivered.report.verdict == "pass"
    assert result(outcome, "group_colors").status == "pass"
    assert words(outcome, "legend-label") == ["Dab", "Eel", "Cod"]


def test_a_refusal_names_the_facet_only_if_the_cause_lies_there():
    lonely = CATCH + "West,Summer,Cod,A,20,200\n"
    assert "facet “West”" in refusal(BARS | {"compare": "welch"}, lonely).message
    assert "facet" not in refusal(BARS | {"stacked": True}).message


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"facet": "mass_g"}, "one chart can show 36"),
        ({"facet": {"rows": "bay", "columns": "Bay"}}, "a different one"),
        ({"facet": {"scales": "free"}}, "needs a column"),
        ({"facet": "cove"}, "no column"),
        ({"type": "forest", "y": "taxon", "se": "mass_g"}, "no use for chart.facet"),
    ],
)
def test_what_cannot_be_faceted_is_refused(changes, cause):
    refused = refusal(SCATTER | changes)
    assert cause in refused.message
    assert refused.field == "chart.facet"


def test_numbers_are_named_after_their_column_and_many_facets_wrap():
    doses = np.repeat(np.arange(1, 8), 3).tolist()
    table = table_of(
        dose_mg=doses, time_h=[1, 2, 3] * 7, mass_g=[d * 1.5 + i % 3 for i, d in enumerate(doses)]
    )
    outcome = make({"type": "line", "x": "time_h", "y": "mass_g", "facet": "dose_mg"}, table)
    labels = outcome.delivered.subject.scene.find(Text, "facet-label")
    assert labels[0].words == "Dose = 1 mg"
    assert len({round(label.box.top) for label in labels}) == 3
    assert outcome.delivered.report.verdict == "pass"
