"""A name over several columns means all of its replicates, and nothing else is averaged."""

import io

import numpy as np
import openpyxl
import pytest
from scipy import stats

from figures.core.pipeline import make_figure, prepare
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from proofplate.errors import Question, Refusal
from tests.figures.core.making import make, statistics

BODY = "24,1,2,3,5,6,7\n48,4,9,11,6,3.3,2.8\n"
PRISM = "Time (h),WT,WT,WT,KO,KO,KO\n" + BODY
BOTH = {"x": "Time (h)", "y": ["WT", "KO"]}
MEANS = ",WT,,,KO,,\nTime (h),Mean,SD,N,Mean,SD,N\n24,2,1,4,6,3,9\n48,8,2,4,4,1.5,9\n"


def built(chart, table, **data):
    """The plot and its evidence, without drawing."""
    request = FigureRequest.parse({"chart": chart, "data": data | {"file": "t.csv"}})
    return prepare(request, {"data": TableFile("t.csv", table.encode())})[1].validate()[:2]


def numbers(chart, table, **data):
    return {(s.name, s.group): s.value for s in built(chart, table, **data)[1].statistics}


def heights(plot, role):
    points = np.concatenate([layer.points for layer in plot.layers if layer.role == role])
    return points[~np.isnan(points[:, 1]), 1].tolist()


@pytest.mark.parametrize(
    "header",
    [
        "Time (h),WT,WT,WT,KO,KO,KO",
        "Time (h),WT,,,KO,,",
        "Time (h),WT,,,KO",
        "Time (h),WT,,,KO,,\n",
        "Time (h),WT_1,WT_2,WT_3,KO_1,KO_2,KO_3",
        "Time (h),WT1,WT2,WT3,KO1,KO2,KO3",
        "Time (h),WT rep 1,WT rep 2,WT rep 3,KO rep 1,KO rep 2,KO rep 3",
        "Time (h),WT,WT (2),WT (3),KO,KO (2),KO (3)",
        "Time (h),WT,WT.1,WT.2,KO,KO.1,KO.2",
        "Time (h),WT,,,KO,,\n,1,2,3,1,2,3",
        "Time (h),WT,WT,WT,KO,KO,KO\n,r1,r2,r3,r1,r2,r3",
        ",WT,,,KO,,\nTime (h),Rep 1,Rep 2,Rep 3,Rep 1,Rep 2,Rep 3",
        ",,WT,,,KO,\nTime (h),Rep 1,Rep 2,Rep 3,Rep 1,Rep 2,Rep 3",
        ",WT,,,KO,,\nTime (h),1,2,3,1,2,3",
        ",WT,,,KO,,\nTime (h),M1,M2,M3,M4,M5,M6",
        "Growth,,,,,,\n\nTime (h),WT,,,KO,,",
    ],
)
def test_every_way_of_heading_replicates_gives_their_means(header):
    found = numbers(BOTH | {"type": "line", "error": "sd"}, f"{header}\n{BODY}")
    assert found["mean", "WT, 48"] == 8
    assert found["mean", "KO, 48"] == pytest.approx(4.0333, abs=1e-4)
    assert found["sd", "WT, 24"] == 1


def test_cells_merged_across_replicates_name_them_all():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Time (h)", "WT", None, None, "KO"])
    book.active.append([48, 4, 9, 11, 6, 3.3, 2.8])
    book.active.merge_cells("B1:D1")
    book.active.merge_cells("E1:G1")
    book.save(saved)
    request = FigureRequest.parse({"chart": BOTH | {"type": "bar"}})
    outcome = make_figure(request, {"data": TableFile("t.xlsx", saved.getvalue())})
    assert statistics(outcome)["mean", "WT, 48"] == 8


@pytest.mark.parametrize("kind", ["bar", "box", "violin", "scatter", None])
def test_each_type_counts_the_replicates_even_if_no_column_is_named(kind):
    found = numbers({"type": kind, "error": "sem"}, PRISM)
    assert (found["n", "WT, 48"], found["mean", "WT, 48"]) == (3, 8)
    assert found["sem", "KO, 48"] == pytest.approx(stats.sem([6, 3.3, 2.8]))


def test_tests_rest_on_the_replicates_that_are_there():
    table = "Time (h),WT,,,,KO,,\n24,1,2,,4,5,6,7\n48,4,9,11,10,6,,2.8\n"
    chart = BOTH | {"type": "bar", "compare": "welch", "correction": "none"}
    found = numbers(chart, table)
    assert [found["n", name] for name in ("WT, 24", "WT, 48", "KO, 24", "KO, 48")] == [3, 4, 3, 2]
    expected = stats.ttest_ind([4, 9, 11, 10], [6, 2.8], equal_var=False).pvalue
    assert expected == pytest.approx([v for (name, _), v in found.items() if name == "p"][1])


def test_stacked_bars_and_heatmaps_take_the_mean_of_replicates():
    table = "site,count,count,count\nNorth,10,20,30\nSouth,1,2,3\n"
    found = numbers({"type": "bar", "x": "site", "y": "count", "stacked": True}, table)
    assert found["mean", "North"] == 20
    plot, _ = built(BOTH | {"type": "heatmap"}, PRISM)
    assert sorted(plot.layers[0].values.ravel()) == pytest.approx([2, 4.0333, 6, 8], abs=1e-4)


def test_a_histogram_counts_every_replicate():
    found = numbers({"type": "histogram", "x": "WT"}, PRISM)
    assert found["n", None] == 6


def test_a_row_of_values_under_one_name_is_one_box():
    table = "Cell type,Amplitude (pA),,,\nD1,143.4,16.0,81.3,24.0\nD2,90.2,55.1,60.7,12.9\n"
    for chart in ({"x": "Cell type", "y": "Amplitude (pA)"}, {}):
        plot, evidence = built(chart | {"type": "box"}, table)
        found = {(each.name, each.group): each.value for each in evidence.statistics}
        assert (found["n", "D1"], found["median", "D1"]) == (4, pytest.approx(52.65))
        assert (plot.x.categories, plot.y.title.text) == (["D1", "D2"], "Amplitude (pA)")


def test_a_replicate_can_still_be_named_by_itself():
    plot, _ = built({"type": "line", "x": "Time (h)", "y": "WT (2)"}, PRISM)
    assert heights(plot, "line") == [2, 9]
    plot, _ = built({"type": "line", "x": "Time (h)", "y": ["WT", "WT (2)"]}, PRISM)
    assert heights(plot, "line") == [1, 4, 2, 9]


def test_replicates_do_not_multiply_the_values_of_another_column():
    table = "dose,WT,WT,WT,blank\n1,1,2,3,7\n2,4,5,6,9\n"
    assert numbers({"type": "box", "y": "blank"}, table)["n", "Blank"] == 2
    found = numbers({"type": "box", "y": ["WT", "blank"]}, table)
    assert sorted(value for (name, _), value in found.items() if name == "n") == [2, 6]


def test_paired_rows_are_subjects_however_often_each_was_measured():
    table = "mouse,Pre,Pre,Post,Post\na,1,3,4,6\nb,2,4,7,9\nc,5,7,7,7\n"
    _, evidence = built({"type": "paired", "y": ["Pre", "Post"], "compare": "paired_t"}, table)
    p = next(each.value for each in evidence.statistics if each.name == "p")
    assert p == pytest.approx(stats.ttest_rel([2, 3, 6], [5, 8, 7]).pvalue)
    assert "mean of up to 2 replicates" in evidence.caveats[0].text


@pytest.mark.parametrize(
    "table",
    [
        "X,Y,X,Y\n1,5,10,50\n2,6,20,60\n",
        "X,Y,Y\n1,5,5\n2,6,6\n",
        "X,Y,age,X,Y\n1,5,30,1,50\n2,6,40,2,60\n",
        "X,Y,age,Y\n1,5,30,50\n2,6,40,60\n",
        "X,Y,Y\n,g,mg\n1,5,5000\n2,6,6000\n",
        "X,Y,Y_1,Y_2\n1,5,50,70\n2,6,60,80\n",
    ],
)
def test_a_repeated_name_that_is_no_replicate_is_not_averaged(table):
    assert heights(built({"type": "line", "x": "X", "y": "Y"}, table)[0], "line") == [5, 6]


@pytest.mark.parametrize(
    ("table", "pooled"),
    [
        ("id,WT,WT\n1,2,4\n2,6,8\n", [3, 7]),
        ("id,WT,KO,WT,KO\n1,2,0,4,1\n2,6,1,8,0\n", [3, 7]),
        (",WT,,KO,\nid,Male,Female,Male,Female\n1,2,4,0,1\n2,6,8,1,0\n", [3, 7]),
    ],
)
def test_columns_that_may_or_may_not_be_replicates_are_asked_about(table, pooled):
    chart = {"type": "line", "x": "id", "y": "WT"}
    with pytest.raises(Question) as asked:
        built(chart, table)
    first, *_, last = asked.value.answers
    assert heights(built(chart, table, **first.change["data"])[0], "line") == pooled
    assert heights(built(chart | last.change["chart"], table)[0], "line") == [2, 6, 4, 8]


def test_a_bad_cell_in_a_later_replicate_is_named():
    with pytest.raises(Refusal, match="oops"):
        built(BOTH | {"type": "line"}, PRISM + "72,1,2,oops,4,5,6\n")


def test_a_filter_on_replicates_applies_to_each():
    found = numbers({"type": "box", "y": "WT"}, PRISM, where={"WT": {"min": 2}})
    assert found["n", "WT"] == 5


@pytest.mark.parametrize(
    ("error", "reach"), [(None, 2), ("sd", 2), ("sem", 1), ("ci95", stats.t.ppf(0.975, 3))]
)
def test_tabled_means_are_drawn_with_their_own_spread(error, reach):
    plot, _ = built(BOTH | {"type": "line", "error": error}, MEANS)
    assert heights(plot, "line") == [2, 8, 6, 4]
    assert heights(plot, "error-bar")[2:4] == pytest.approx([8 - reach, 8 + reach])


def test_tabled_means_keep_their_numbered_names_and_refuse_a_box():
    plot, _ = built({"type": "line", "x": "Time (h)", "y": ["Mean", "Mean (2)"]}, MEANS)
    assert heights(plot, "line") == [2, 8, 6, 4]
    with pytest.raises(Refusal, match="holds means"):
        built(BOTH | {"type": "box"}, MEANS)


@pytest.mark.parametrize("table", [PRISM, MEANS])
def test_the_figure_passes_and_its_stored_request_draws_it_again(table):
    chart = {"type": "bar", "error": "sem", "yLabel": "Mass"}
    outcome = make(chart, table, data={"units": {"WT": "g", "KO": "g"}})
    subject = outcome.delivered.subject
    assert [each.id for each in outcome.delivered.report.results if each.status == "fail"] == []
    again = make(subject.spec.chart.as_given(), table, data={"units": {"y": "g"}})
    assert heights(again.delivered.subject.plot, "bar") == heights(subject.plot, "bar")


def test_a_name_under_two_headings_is_the_first_and_the_caption_says_so():
    table = "Males,,Females,\nid,mass,id,mass\n1,20,1,10\n2,21,2,11\n"
    plot, evidence = built({"type": "line", "x": "Males id", "y": "mass"}, table)
    assert heights(plot, "line") == [20, 21]
    assert evidence.caveats[0].text.endswith("only the first is shown: Males mass")


def test_calculations_beside_a_column_are_not_its_replicates():
    table = "group,mass,,\na,1,,\na,2,1.5,0.7\nb,3,,\nb,4,3.5,0.7\n"
    assert numbers({"type": "box", "x": "group", "y": "mass"}, table)["n", "a"] == 2


def test_groups_named_under_the_samples_gather_them():
    table = "gene,s1,s2,s3,s4\ngroup,WT,KO,WT,KO\na,1,2,3,6\nb,2,3,4,6\nc,4,5,1,2\n"
    found = numbers({"type": "bar", "x": "gene", "y": ["WT", "KO"]}, table)
    assert (found["mean", "WT, a"], found["mean", "KO, a"]) == (2, 4)


def test_rows_under_headings_are_not_pooled_unasked():
    table = "id,mass\nMales,\n1,20\n2,22\nFemales,\n1,10\n2,12\n"
    chart = {"type": "box", "y": "mass"}
    with pytest.raises(Question) as asked:
        built(chart, table)
    groups, males, _, pooled = (answer.change for answer in asked.value.answers)
    assert numbers(chart | groups["chart"], table)["median", "Females"] == 11
    assert numbers(chart, table, **males["data"])["median", "Mass"] == 21
    assert numbers(chart, table, **pooled["data"])["n", "Mass"] == 4


def test_a_forest_plot_keeps_its_own_total():
    table = "Study,MD,lower,upper\nA,1,0,2\nB,2,1,3\nC,3,2,4\nTotal,2,1.4,2.6\n"
    plot, evidence = built({"type": "forest"}, table)
    assert "Total" in plot.y.categories
    assert not [each for each in evidence.caveats if each.kind == "left_out"]
