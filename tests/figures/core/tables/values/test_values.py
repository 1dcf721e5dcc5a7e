from datetime import date

import numpy as np
import pytest

from proofplate.errors import Refusal


def problem(column):
    with pytest.raises(Refusal) as caught:
        column.numbers("chart.y")
    assert caught.value.field == "chart.y"
    return caught.value.message


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["-.19", "+2", "3.", "1e-3", "2E+2"], [-0.19, 2, 3, 0.001, 200]),
        (["1,5", "2", "1,234"], [1.5, 2, 1.234]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1.234.567", "2.000"], [1234567, 2000]),
        (["1 234,5", "2\u202f000", "3\xa0000"], [1234.5, 2000, 3000]),
        (["1'234.5", "2’000"], [1234.5, 2000]),
        (["12,34,567", "5"], [1234567, 5]),
        (["−3.5", "–2", "(4.5)", "6-"], [-3.5, -2, -4.5, -6]),
        (["1.5×10⁻³", "2 x 10^3", "1.0D+02"], [0.0015, 2000, 100]),
        (["１２", "'5"], [12, 5]),
        (["45%", "7.5 %", "0"], [45, 7.5, 0]),
        (["$1,200.50", "-$5", "$-6", "($7)"], [1200.5, -5, -6, -7]),
        (["3,50 €", "4 €"], [3.5, 4]),
        (["10:30", "9:15", "1:00 PM"], [10.5, 9.25, 13]),
        (["36:00:00", "0:00:36"], [36, 0.01]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, numbers, column):
    assert column(*cells).numbers("y").tolist() == numbers


@pytest.mark.parametrize(
    "cell",
    [
        "1_000",
        "0x10",
        "1,23,4",
        "1.2.3",
        "12²",
        "1-2",
        "2A",
        "1D2",
        "1990s",
        "1 2",
        "1:10:99",
        "½",
    ],
)
def test_what_only_resembles_a_number_is_named_with_its_line(cell, column):
    assert f"{cell!r} (line 3), which is not a number" in problem(column("1", cell, "3"))


@pytest.mark.parametrize("cells", [("1.5", "2,5"), ("5 mg", "2 g"), ("$5", "€6"), ("45%", "0.5")])
def test_a_column_that_mixes_two_notations_names_both(cells, column):
    message = problem(column(*cells))
    assert f"{cells[0]!r} (line 2) and {cells[1]!r} (line 3)" in message


def test_a_bad_column_does_not_stop_the_others(read):
    table = read("a,b,c\n1,2,01/02/2024\n3,oops,03/04/2024\n5,6,05/06/2024\n")
    assert table.columns[0].numbers("x").tolist() == [1, 3, 5]
    assert table.columns[1].categories().names == ["2", "oops", "6"]
    assert "'01/02/2024' (line 2) could have the day or the month first" in problem(
        table.columns[2]
    )


def test_a_mark_before_three_digits_is_settled_by_the_other_columns(read):
    assert read("a\tb\n1,234\t0,5\n").columns[0].numbers("x")[0] == 1.234
    assert read("a\tb\n1,234\t0.5\n").columns[0].numbers("x")[0] == 1234
    assert read("a;b\n1.234;0,5\n").columns[0].numbers("x")[0] == 1234


@pytest.mark.parametrize(
    ("text", "number"),
    [('n,b\n"1,234",1\n', 1234), ("a;b\n1,234;1\n", 1.234), ("a\tb\n1.234\t1\n", 1.234)],
)
def test_a_mark_settled_by_custom_is_noted(text, number, read):
    column = read(text).columns[0]
    assert column.numbers("x")[0] == number
    assert f"as {number}, taking the" in column.notes[0]


@pytest.mark.parametrize("text", ["a\tb\n1,234\t1\n", "a;b\n1.234;1\n"])
def test_a_mark_that_nothing_settles_is_refused(text, read):
    assert "could be 1.234 or 1234" in problem(read(text).columns[0])


def test_a_sign_in_the_cells_is_not_the_columns_unit(column):
    share = column("45%", "50%")
    assert (share.unit, share.cell_unit) == (None, "%")


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["2.0", "0.5", "1", "2", "-0.0"], ["0", "0.5", "1", "2"]),
        (["010", "007", "12"], ["007", "010", "12"]),
        (["24h", "2h", "12h"], ["2h", "12h", "24h"]),
        (["9007199254740992", "9007199254740993"], ["9007199254740992", "9007199254740993"]),
        (["2024-02", "2023-12"], ["2023-12", "2024-02"]),
        (["1:20", "1:10"], ["1:20", "1:10"]),
        (["b", "a", " b "], ["b", "a"]),
    ],
)
def test_categories_keep_a_sensible_spelling_and_order(cells, names, column):
    assert column(*cells).categories().names == names


@pytest.mark.parametrize("marker", ["NA", "n/a", "NaN", "null", "-", "***", ".", "#DIV/0!", "None"])
def test_a_marker_is_missing_and_noted(marker, column):
    values = column("1", marker, "")
    assert values.missing.tolist() == [False, True, True]
    assert values.notes == [f"Column 'v': read {marker!r} as missing."]


def test_among_words_only_unmistakable_markers_are_missing(column):
    assert column("None", "Drug", "-", "NA").categories().codes.tolist() == [0, 1, 2, -1]
    assert "NA" in column("DE", "FR", "NA", "ZA", "US").categories().names


def test_further_markers_can_be_given(column):
    values = column("1", "bdl", "-1.00", missing=["bdl", -1])
    assert values.missing.tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("cells", "sentinel"),
    [
        ([315.7, 317.4, 412.1], "-99.99"),
        ([-12.5, 3, 20], "-9999"),
        ([0.2, 0.7, 1.1], "-9.99"),
        ([1, 5, 20, 7, 3], "9999"),
    ],
)
def test_a_sentinel_far_from_the_data_is_missing_and_noted(cells, sentinel, column):
    values = column(*cells, sentinel)
    assert values.missing.tolist() == [False] * len(cells) + [True]
    assert f"read {sentinel} (1 row) as missing" in values.notes[0]


@pytest.mark.parametrize(
    "cells", [[-0.99, 0.5, 0.6], [-120, -99, -80], [-99, -90, 40], [95, 98, 99.9], [500, 999]]
)
def test_nines_among_the_data_are_data(cells, column):
    assert column(*cells).numbers("y").tolist() == cells


@pytest.mark.parametrize("cells", [[5, 20, 30, 99], [-1, -1, 12, 30], [-99, -10, 50]])
def test_a_doubtful_sentinel_is_kept_and_pointed_out(cells, column):
    values = column(*cells)
    assert not values.missing.any()
    assert "may mark a missing one" in values.notes[0]


def test_values_spelled_almost_alike_are_kept_apart_and_pointed_out(column):
    genotypes = column("AA", "Aa", "aa")
    assert len(genotypes.categories().names) == 3
    assert "'AA' and 'Aa'" in genotypes.notes[0]


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-25", "2024/3/25", "25/03/2024", "3/25/2024", "25.03.2024", "3/25/24"),
        *("25-Mar-24", "25 March 2024", "Mar 25, 2024", "Monday, March 25th, 2024", "25MAR2024"),
        *("25. März 2024", "2024年3月25日", "2024-03-25T00:00:00Z", "2024-03-25T02:00+02:00"),
        "3/25/2024 12:00 AM",
    ],
)
def test_dates_are_days_since_1970(cell, column):
    dates = column(cell, "")
    assert dates.kind == "date"
    np.testing.assert_equal(
        dates.numbers("x"), [(date(2024, 3, 25) - date(1970, 1, 1)).days, np.nan]
    )


def test_one_clear_date_settles_the_order_of_the_rest(column):
    dates = column("01/02/2024", "13/02/2024")
    assert dates.categories().names == ["2024-02-01", "2024-02-13"]
    assert dates.notes == ["Column 'v': read dates with the day first."]


def test_times_of_day_are_kept(column):
    names = column("2024-01-01 06:30", "2024-01-02").categories().names
    assert names == ["2024-01-01 06:30:00", "2024-01-02 00:00:00"]


def test_dates_that_cannot_all_be_right_are_named(column):
    assert "in two ways" in problem(column("13/01/2024", "01/13/2024"))
    assert "'2023-02-29' (line 3), which is not a date" in problem(
        column("2023-02-28", "2023-02-29")
    )


def test_seasons_are_not_months(column):
    assert column("2009-10", "2010-11", "2011-12").kind == "text"


@pytest.mark.parametrize("cell", ["45376", "20240325"])
def test_numbers_under_the_name_date_are_dates_and_said_to_be(cell, column):
    dates = column(cell, name="Date")
    assert dates.categories().names == ["2024-03-25"]
    assert "read its numbers as" in dates.notes[0]
    assert column(cell, name="sales_to_date").kind == "number"


@pytest.mark.parametrize("form", ["${:,.2f}", "({:,.2f})", "{:,.2f} m2", "{:,.2f}e3", "−{:,.2f}"])
def test_a_long_column_of_numbers_reads_as_its_cells_do(form, column):
    cells = [form.format(number * 7.37) for number in range(1, 1200)]
    long, short = column(*cells), column(*cells[:999])
    assert long.numbers("y")[:999].tolist() == short.numbers("y").tolist()
    assert long.cell_unit == short.cell_unit


@pytest.mark.parametrize("form", ["%d/%m/%Y %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%b %d, %Y %I:%M %p"])
def test_a_long_log_keeps_every_moment(form, column):
    moments = np.datetime64("2024-01-01T00:00:00") + np.arange(1200) * np.timedelta64(37, "m")
    cells = [moment.strftime(form) for moment in moments.tolist()]
    assert column(*cells).categories().names == list(map(str, moments.tolist()))


def test_a_small_sentinel_counts_only_if_it_repeats(column):
    assert column(-0.99, 0.2, -0.99, 0.5).missing.tolist() == [True, False, True, False]


def test_the_user_can_settle_what_the_file_leaves_open(column):
    assert column("1,234", decimal=",").numbers("x")[0] == 1.234
    assert column("1,234", decimal=".").numbers("x")[0] == 1234
    assert column("01/02/2024", dateOrder="day").categories().names == ["2024-02-01"]
    assert column("01/02/2024", dateOrder="month").categories().names == ["2024-01-02"]
