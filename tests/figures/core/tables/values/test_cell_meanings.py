"""Cells that are not what they seem: names like numbers, words like gaps, values past a limit."""

import numpy as np
import pytest

from figures.core.tables import in_natural_order, source_csv
from proofplate.errors import Question


def question(column):
    with pytest.raises(Question) as caught:
        column.numbers("chart.y")
    return caught.value


def answers(error):
    return [answer.change["data"] for answer in error.answers]


def caveats(column):
    return [caveat.text for caveat in column.caveats]


@pytest.mark.parametrize(
    ("name", "cells", "names"),
    [
        ("clone", ["1.1", "1.10"], ["1.1", "1.10"]),
        ("x", ["1.10", "1.2"], ["1.10", "1.2"]),
        ("clone", ["2E10", "1E5"], ["1E5", "2E10"]),
        ("x", ["1", "1.0", "0.5", "0.50"], ["0.5", "1"]),
        ("dose", ["2.5", "2.50"], ["2.5"]),
        ("mass (g)", ["1.1", "1.10"], ["1.1"]),
    ],
)
def test_names_keep_their_spelling_and_quantities_do_not(name, cells, names, column):
    assert column(*cells, name=name).categories().names == names


def test_names_like_numbers_are_filtered_renamed_and_exported_apart(read):
    text = "clone,mass\n1.1,10\n1.10,90\n"
    assert read(text).columns[0].holds_names
    assert read(text, where={"clone": "1.10"}).preview(9) == [["1.10", "90"]]
    renamed = read(text, where={"clone": "1.1"}, rename={"clone": {"1.10": "B"}})
    assert renamed.preview(9) == [["1.1", "10"]]
    assert source_csv(read(text), ["clone", "mass"]).decode() == text


@pytest.mark.parametrize(
    "cells",
    [
        ("WT", "null"),
        ("WT", "HET", "NULL"),
        ("HA", "NA", "NA"),
        ("EU", "NA", "APAC"),
        ("AB", "CD", "NA"),
    ],
)
def test_null_and_na_can_be_names(cells, column):
    assert not column(*cells).missing.any()


@pytest.mark.parametrize(
    "cells",
    [("male", "female", "NA"), ("M", "F", "NA"), ("WT", "KO", "KO", "NA"), ("yes", "no", "null")],
)
def test_null_and_na_are_otherwise_missing(cells, column):
    assert np.flatnonzero(column(*cells).missing).tolist() == [len(cells) - 1]
    assert not column(*cells, notMissing=[cells[-1]]).missing.any()


def test_na_kept_as_a_name_is_still_missing_among_numbers(read):
    table = read("site,mass\nNA,1\nBern,NA\nBern,2\n", notMissing=["NA"])
    assert [each.missing.tolist() for each in table.columns] == [[False] * 3, [False, True, False]]


def test_none_is_a_group_among_doses_and_a_gap_among_measurements(column):
    doses = column("100", "None", "10", name="dose")
    assert (doses.categories().names, doses.missing.any()) == (["None", "10", "100"], False)
    as_zero, as_name, as_gap = (
        column("100", "None", "10", name="dose", **data) for data in answers(question(doses))
    )
    assert as_zero.numbers("chart.x").tolist() == [100, 0, 10]
    assert as_name.holds_names
    assert as_gap.missing.tolist() == [False, True, False]
    masses = column("100", "None", "10", name="mass")
    np.testing.assert_equal(masses.numbers("chart.y"), [100, np.nan, 10])
    assert masses.as_names().categories().names == ["None", "10", "100"]
    assert column("100", "None", "10", where={"v": "None"}).lines.tolist() == [3]


@pytest.mark.parametrize("cell", ["ND", "n.d.", "BDL", "<LOD", "< 0.5", "≤0,5", "Undetermined"])
def test_a_value_below_detection_is_asked_about(cell, column):
    error = question(column(cell, 40, 44))
    assert (error.field, repr(cell) in error.message) == ("data.belowDetection", True)
    for data in answers(error):
        assert column(cell, 40, 44, **data).numbers("chart.y")[1:].tolist() == [40, 44]


@pytest.mark.parametrize(
    ("choice", "numbers", "fate"),
    [
        (0, [0, 0], "counted as 0"),
        ("limit", [0.5, 2], "counted as that limit"),
        ("half_limit", [0.25, 1], "counted as half that limit"),
        ("omit", [np.nan, np.nan], "left out"),
    ],
)
def test_the_caption_is_told_what_became_of_them(choice, numbers, fate, column):
    values = column("<0.5", "<2", 40, name="IL6", belowDetection=choice)
    np.testing.assert_equal(values.numbers("chart.y"), [*numbers, 40])
    assert caveats(values) == [f"2 values of IL6 below the detection limit (<0.5, <2) were {fate}"]


def test_a_value_above_the_range_is_asked_about_separately(column):
    assert question(column(">1000", "ND", 5, belowDetection=0)).field == "data.aboveRange"
    values = column(">1000", "ND", 5, belowDetection=0, aboveRange="limit")
    assert values.numbers("chart.y").tolist() == [1000, 0, 5]


def test_undetermined_cycles_are_not_offered_as_zero(column):
    assert answers(question(column("Undetermined", 21.5, name="Ct")))[0] == {"belowDetection": 40}


def test_what_the_request_already_settles_is_not_asked(column):
    assert column("ND", 4, missing=["ND"]).missing.tolist() == [True, False]
    assert column("<1", 4, rename={"v": {"<1": "0.5"}}).numbers("chart.y").tolist() == [0.5, 4]
    assert column("<1", 4, where={"id": "r1"}).numbers("chart.y").tolist() == [4]
    assert column("<0.001", 0.2, name="P value").numbers("chart.y").tolist() == [0.001, 0.2]


def test_bounds_can_name_categories(column):
    assert column(">3", 2, "<1", 1).categories().names == ["<1", "1", "2", ">3"]
    assert column("<18", ">65").holds_names


@pytest.mark.parametrize("cell", ["ND", "<0.5", ">1000", "Inf"])
def test_such_cells_at_the_ends_of_a_table_are_not_titles_or_footers(cell, read):
    rows = f"Ctrl,{cell}\nCtrl,{cell}\nCtrl,40\nDrug,44\nDrug,45\nDrug,{cell}\nDrug,{cell}\n"
    table = read(f"group,level\n{rows}")
    assert ([each.name for each in table.columns], table.row_count) == (["group", "level"], 7)


def test_infinite_values_are_not_missing(column):
    assert column("Inf", "-inf", "1,5").numbers("chart.x").tolist() == [np.inf, -np.inf, 1.5]


def test_caveats_count_the_rows_that_filters_keep(read):
    text = "site,mass\na,-999\na,3\nb,-999\nb,-999\nb,4\nc,5\n"
    counts = [
        [caveat.count for caveat in read(text, where=where).columns[1].caveats]
        for where in ({}, {"site": "a"}, {"site": "c"})
    ]
    assert counts == [[3], [1], []]


@pytest.mark.parametrize("cells", [(5, 20, 30, 999), (10, 5000, -99), (1, 2, 3, 4, 5, 99)])
def test_a_likely_sentinel_is_asked_about(cells, column):
    as_gap, as_value = (column(*cells, **data) for data in answers(question(column(*cells))))
    np.testing.assert_equal(as_gap.numbers("chart.y"), [*cells[:-1], np.nan])
    assert as_value.numbers("chart.y").tolist() == list(cells)


@pytest.mark.parametrize(
    "text", ['a,b\n"1,234",1\n', "a\tb\n1,234\t1\n", "a\tb\n1.234\t1\n987\t2\n"]
)
def test_each_reading_of_a_mark_is_an_answer(text, read):
    found = [read(text, **data).columns[0] for data in answers(question(read(text).columns[0]))]
    assert sorted(each.numbers("chart.y")[0] for each in found) == [1.234, 1234]


def test_each_order_of_a_date_is_an_answer(column):
    found = [column("01/02/2024", **data) for data in answers(question(column("01/02/2024")))]
    assert [each.categories().names for each in found] == [["2024-02-01"], ["2024-01-02"]]


def test_bare_numbers_do_not_take_the_unit_of_their_neighbours(column):
    assert "in two ways" in column("7", "500 mg", name="Mass (g)").problem.message


def test_groups_that_differ_only_in_case_are_asked_about(column):
    cells = ("WT", "wt", "WT ", "KO")
    with pytest.raises(Question) as caught:
        in_natural_order(column(*cells))
    names = [in_natural_order(column(*cells, **data))[0].names for data in answers(caught.value)]
    assert names == [["WT", "KO"], ["WT", "wt", "KO"]]
    assert in_natural_order(column("AA", "Aa", "aa"))[0].names == ["AA", "Aa", "aa"]


@pytest.mark.parametrize("code", [-7999, 7999, -888, 65535, -127, 9.97e36])
def test_a_loggers_code_is_asked_about_only_if_it_is_absurd(code, column):
    assert "far from its other values" in question(column(10, 12.5, 15, code)).message
    assert column(code / 2, code / 3, code / 4, code).numbers("chart.y")[-1] == code


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["22:00", "23:00", "00:00", "01:00"] * 2, [22, 23, 24, 25] * 2),
        (["23:30", "00:30", "22:00"], [23.5, 24.5, 22]),
        (["00:00", "02:00", "23:00"] * 2, [0, 2, 23] * 2),
    ],
)
def test_times_carry_on_past_midnight(cells, hours, column):
    times = column(*cells)
    assert times.numbers("chart.x").tolist() == hours
    assert bool(times.caveats) == (max(hours) > 24)


def test_a_clocks_format_is_not_part_of_its_label(column):
    latency = column("02:30", name="Latency (mm:ss)")
    assert (latency.label, latency.cell_unit) == ("Latency", "min")


def test_dotted_names_are_in_their_natural_order(column):
    names = ["1.1", "1.2", "1.9", "1.10", "1.11"]
    assert column(*reversed(names)).categories().names == names
