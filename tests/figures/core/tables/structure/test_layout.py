import pytest

from proofplate.errors import Refusal

COMMENTED = """\
# Monthly means
#      decimal   average
#       date
1958  1958.208   315.71
1958  1958.292   -99.99
1958  1958.375   317.50
1958  1958.458   317.10
"""


def test_comments_without_usable_names_ask_for_them(refusal):
    error = refusal(COMMENTED)
    assert "no line that names its 3 columns" in error.message
    assert error.field == "data.columns"


def test_given_names_lose_no_row_of_a_file_without_a_header(read):
    table = read(COMMENTED, columns=["year", "date", "co2"])
    assert [row[2] for row in table.preview(9)] == ["315.71", "", "317.5", "317.1"]


def test_a_comment_in_prose_is_not_taken_for_the_header(refusal):
    assert refusal("# Measured in 2024.\n1 2 3\n4 5 6\n").field == "data.columns"


def test_fewer_names_than_fields_is_refused_and_never_shifted(read, refusal, contents):
    text = "a,b\n1,2,3\n4,5,6\n"
    assert refusal(text).message == "The header has 2 names, but line 2 has 3 fields."
    assert contents(read(text, columns=["x", "y", "z"]))[1:] == [["1", "2", "3"], ["4", "5", "6"]]


@pytest.mark.parametrize(
    ("text", "data", "message"),
    [
        ("a b\n7 5 2\n4 6 3\n", {}, "The header has 2 names, but line 2 has 3 fields."),
        ("a,b,c\n1,2\n3,4\n", {}, "The header has 3 names, but line 2 has 2 fields."),
        ("a,b\nx,1\ny,2\nz,w,3\n", {}, "The header has 2 names, but line 4 has 3 fields."),
        ("a,b\nx,1\ny,2,5\nz,3\n", {}, "The header has 2 names, but line 3 has 3 fields."),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", {}, "The header has 3 names, but line 3 has 2 fields."),
        ("a,b\n1,2\n", {"columns": ["x"]}, "data.columns gives 1 name, but line 2 has 2 fields."),
    ],
)
def test_a_row_that_does_not_fit_the_names_is_named(text, data, message, refusal):
    assert refusal(text, **data).message == message


def test_empty_cells_left_off_the_end_of_a_line_are_missing(read):
    table = read("a,b,c\n1,2,3\n4,5\n6,7,8\n")
    assert table.preview(2)[1] == ["4", "5", ""]
    assert "1 short line" in table.notes[-1]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("country,2000,2001\nChad,1.5,2\nPeru,3,4\n", ["country", "2000", "2001"], 2),
        ("GDP\ncountry,2000,2001\nChad,1.5,2\nPeru,3,4\n", ["country", "2000", "2001"], 2),
        ("gene,0,6,12\na,1.52,0.31,2\nb,3.17,4.01,1\n", ["gene", "0", "6", "12"], 2),
        ("dose,1,2\n0.1,5,6\n0.2,7,8\n0.3,9,9\n", ["dose", "1", "2"], 3),
        ("time,0h,24h\nx,1,2\ny,3,4\n", ["time", "0h", "24h"], 2),
        ("team,2024\nx,1\ny,3\n", ["team", "2024"], 2),
        (",a,b\nx,1,2\ny,3,4\n", ["Column 1", "a", "b"], 2),
        (",a\n0,1.5\n1,2.5\n", ["Column 1", "a"], 2),
        ("a,a,b\n1,2,3\n", ["a", "a (2)", "b"], 1),
        ("x,y,y,y,y\n1,2,3,4,5\n6,7,8,9,9\n", ["x", "y", "y (2)", "y (3)", "y (4)"], 2),
        ("1,2\n3,4\n5,6\n", ["Column 1", "Column 2"], 3),
        ("x,1.5\ny,2.5\n", ["Column 1", "Column 2"], 2),
        ("Staff\nname,role\nAda,lead\nBo,cook\n", ["name", "role"], 2),
        ("Source,Lab\nRows,3\n\nx,y\n1,2\n3,4\n5,6\n", ["x", "y"], 3),
        ("Trial\n\nmass\n1\n2\n3\n", ["mass"], 3),
        ("x,y\na,late\nb,lost\nc,3\nd,4\ne,5\nf,6\n", ["x", "y"], 6),
        ("stat,v\nMin,1\nMean,2\nMax,3\n", ["stat", "v"], 3),
        ("x,y\na,pending\nb,2\nc,3\nd,4\n", ["x", "y"], 4),
        ("x,y\na,1\n\nb,pending\nc,3\nd,4\ne,5\n", ["x", "y"], 5),
        ("x,y\na,NA\nb,NA\nc,NA\nd,4\n", ["x", "y"], 4),
        ("x,y\n\na,1\n\nb,2\n\nc,\n", ["x", "y"], 3),
        ("x,y,z\na,1,2\nb,3,4\nc,,\n", ["x", "y", "z"], 3),
        ("x,y\na,1\nb,2\nc,3\nd,pending\n", ["x", "y"], 4),
        ("x,y,note\n1,2,\n3,4,\n5,6,odd\n7,8,\n", ["x", "y", "note"], 4),
        ("id,a,b\n1,yes,no\n2,no,no\n3,yes,yes\n", ["id", "a", "b"], 3),
    ],
)
def test_the_header_is_found_and_every_row_of_data_is_kept(text, names, rows, read):
    table = read(text)
    assert ([column.name for column in table.columns], table.row_count) == (names, rows)


def test_the_header_row_can_be_given(read, refusal, contents):
    text = "a,b\n\nc,d\n1,2\n"
    assert contents(read(text, headerRow=3)) == [["c", "d"], ["1", "2"]]
    assert read(text, headerRow=1).row_count == 2
    assert read(text, headerRow=0).row_count == 3
    assert refusal(text, headerRow=2).field == "data.headerRow"
    assert refusal(text, headerRow=10**30).field == "data.headerRow"


def test_a_given_header_row_may_be_a_comment(read, contents):
    assert contents(read("# x y\n# more\n1 2\n3 4\n", headerRow=1))[0] == ["x", "y"]


@pytest.mark.parametrize(
    ("row", "units"),
    [
        (",s,ug/ml", [None, "s", "µg/mL"]),
        ("-,(s),(widgets)", [None, "s", "widgets"]),
        (",-,-", [None, None, None]),
        ("units,[min],-", [None, "min", None]),
    ],
)
def test_a_row_of_units_gives_units_and_is_not_data(row, units, read):
    table = read(f"id,time,level\n{row}\na,1,2\nb,3,4\n")
    assert [column.unit for column in table.columns] == units
    assert table.row_count == 2


def test_a_total_is_dropped_only_if_it_adds_up(read):
    assert read("kind,n\nLDL,3\nHDL,2\nTotal,5\n").row_count == 2
    table = read("kind,n\nLDL,3\nHDL,2\nTotal,7\n")
    assert table.row_count == 3
    assert "Kept line 4 ('Total 7') as data" in table.notes[-1]


def test_summary_rows_under_numbers_are_dropped(read):
    assert read("n,v\n1,2\n2,4\n3,6\nMean,4\nSD,2\n").row_count == 3


def test_a_name_from_the_first_row_of_data_points_to_the_header_row(read):
    with pytest.raises(Refusal) as caught:
        read("Details,Values\ngroup,mass\na,1\nb,2\n").column("mass", "chart.y")
    assert "set data.headerRow to 2" in caught.value.suggestion
