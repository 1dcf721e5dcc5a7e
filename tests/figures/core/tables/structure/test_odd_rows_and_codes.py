"""Rows and numbers that are no observations, told by their place and their values."""

import pandas as pd
import pytest

from figures.core.tables import in_natural_order
from figures.core.tables.names.labels import label_and_unit
from proofplate.errors import Question

UNNAMED = ",Vehicle,Drug\n,510,210\n,620,260\n,480,305\n,700,190\n,560,\n"
PIVOT = (
    "Row Labels,Small,Large,Grand Total\nSite A,30,12,42\nSpring,10,5,15\nAutumn,20,7,27\n"
    "Site B,15,20,35\nSpring,6,11,17\nAutumn,9,9,18\nGrand Total,45,32,77\n"
)


def test_a_statistic_under_unnamed_rows_is_left_out(read):
    table = read(f"{UNNAMED}P value,,0.0004\n")
    assert table.row_count == 5
    assert "P value" in table.caveats[0].text


@pytest.mark.parametrize(
    "text",
    [
        f"{UNNAMED}Fold change,1,0.42\n",
        "Mouse,Vehicle,Drug\nM1,5,2\nM2,6,3\nM3,9,3\nRatio,1,0.4\n",
        "Mouse,Vehicle,Drug\na,5,2\nb,6,3\nc,9,3\nP value,,0.04\n",
        "Vehicle,Drug\n5,2\n6,3\n9,3\n6.666667,2.666667\n",
        "id,group,Drug\nS1,A,10\nS2,A,12\nMean,A,14\nS3,B,20\nS4,B,22\n",
        "Name,Drug\nAli,10\nCan,12\nEce,17\nOrtalama,13\nSapma,3.61\n",
        "Name,Vehicle,Drug\nAli,10,1\nCan,12,5\nEce,17,2\nToplam,39,8\n",
    ],
)
def test_an_odd_last_row_is_asked_about_before_it_is_pooled(text, read):
    with pytest.raises(Question):
        read(text).ask_about_rows(["Drug"])
    assert read(text, summaryRows="omit").row_count < read(text).row_count


@pytest.mark.parametrize(
    "labels", [("Moyenne", "Écart-type"), ("Keskiarvo", "Hajonta"), ("Medel",), ("",)]
)
def test_summaries_within_groups_are_found_in_any_language(labels, read):
    a, b = (
        "".join(f"{label},{group},{v}\n" for label, v in zip(labels, (mean, 3.61), strict=False))
        for group, mean in (("A", 13), ("B", 23))
    )
    table = read(f"id,group,mass\nS1,A,10\nS2,A,12\nS3,A,17\n{a}S4,B,20\nS5,B,22\nS6,B,27\n{b}")
    assert table.column("mass", "y").values.tolist() == [10, 12, 17, 20, 22, 27]


@pytest.mark.parametrize(
    "text",
    [
        "Ability,v\nLow,40\nHigh,80\nAverage,60\n",
        "id,group,v\nS1,A,10\nS2,A,12\nS3,A,17\nBlank,none,0.1\n",
        "gene,v\nTP53,1\nBRCA1,2\nCDK4,3\nMYC,2\n",
        "name,v\na,1\nb,2\nc,3\nd,2\ne,1\n",
        "name,v\na,3\nb,1\nc,2\nd,5\ne,2\nf,3\n",
    ],
)
def test_ordinary_rows_are_kept_without_a_question(text, read):
    table = read(text)
    assert (table.row_count, table.doubts) == (text.count("\n") - 1, [])


def test_formulas_right_under_the_columns_are_left_out(read):
    table = read("Vehicle,Drug\n510,210\n620,260\n480,305\n536.67,258.33\n73.71,47.52\n")
    assert table.column("Drug", "y").values.tolist() == [210, 260, 305]
    assert table.caveats


def test_an_average_beside_a_middle_grade_is_a_summary(read):
    assert read("Dose,v\nLow,40\nMedium,50\nHigh,90\nAverage,60\n").row_count == 3


def test_the_subtotals_of_a_compact_pivot_table_become_sections(read, refusal):
    table = read(PIVOT)
    assert table.column("Small", "y").values.tolist() == [10, 20, 6, 9]
    assert table.column("Section", "x").categories().texts() == ["Site A"] * 2 + ["Site B"] * 2
    with pytest.raises(Question):
        table.ask_about_rows(["Row Labels", "Small"])
    assert "pivot table" in str(refusal(PIVOT.replace("30,12,42", "15,6,21")))


@pytest.mark.parametrize("cells", ["-9 -9", "-9", "-8 -7", "-1 -1", "-2 -2", "98", "88 99"])
def test_a_survey_code_is_asked_about(cells, column):
    cells = ["4", "6", "5", "7", "2", "1", *cells.split()]
    with pytest.raises(Question):
        column(*cells).numbers("chart.y")
    assert len(column(*cells, notMissing=cells).numbers("chart.y")) == len(cells)


def test_a_nine_is_a_code_on_a_scale_of_five(column):
    with pytest.raises(Question):
        column(*"1234532949", name="Q1").numbers("chart.y")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Day", "-7 -7 0 0 7 7 14 14"),
        ("v", "-1 -1 0 1 2 3 2 1"),
        ("v", "-2 1 3 4 6 2"),
        ("pain score", "1 3 7 9 9 4 6 2"),
        ("eggs", "0 1 2 4 3 9 1 0"),
        ("viability", "98 88 75 60 42 9 5"),
    ],
)
def test_ordinary_numbers_are_no_codes(name, cells, column):
    assert not column(*cells.split(), name=name).doubts


def test_a_truncated_printout_is_refused(refusal):
    text = str(pd.DataFrame({"a": range(80), "b": 1.5}))
    assert "truncated" in str(refusal(text))
    assert "truncated" in str(refusal(text.rpartition("\n\n")[0]))


def test_a_printed_data_frame_has_row_names(read):
    table = read("  id group mass\n1  1  ctrl 20.1\n3  3  <NA> 22.3\n4  4   trt <NA>\n")
    assert [row[1:] for row in table.preview(2)] == [["1", "ctrl", "20.1"], ["3", "", "22.3"]]


def test_dilutions_are_ordered_names(column):
    dilutions = column("1:20", "1:10", "1:160", "1:40")
    assert dilutions.holds_names
    assert in_natural_order(dilutions)[0].names == ["1:10", "1:20", "1:40", "1:160"]


def test_reading_alone_does_not_call_columns_replicates(read):
    assert "replicates" not in " ".join(read("Day,BA,BA.1,BA.2\n0,1,2,3\n1,2,4,9\n").notes)


def test_a_letter_is_a_unit_after_what_it_measures():
    names = ["fev1_L", "bmr_W", "grip_L"]
    assert [label_and_unit(name)[1] for name in names] == ["L", "W", None]
