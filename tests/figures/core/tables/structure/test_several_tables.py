"""Sheets that hold several tables, and the keys that choose among them."""

import pytest

from figures.core.spec.data import Reading
from figures.core.tables import TableFile, read_table, survey
from proofplate.errors import Question

SEXES = "Males,,\nid,WT,KO\n1,20,25\n2,21,26\n\nFemales,,\nid,WT,KO\n1,10,15\n2,11,16\n"
FIGURES = "Fig. 1a\ngroup,mass\na,1\nb,2\n\nFig. 1b\nday,WT,KO\n1,3,4\n2,5,6\n"
PLATE = ",1,2,3,4\nA,0.1,0.2,0.3,0.5\nB,0.4,0.5,0.6,0.2\n"
SETTINGS = (
    "Software Version,3.1\nPlate Number,Plate 1\nDate,2024-01-05\nWavelength,450\nTemp,37\n\n"
)


def file_of(content):
    return TableFile("table", content.encode() if isinstance(content, str) else content)


def labels(content, wanted=()):
    with pytest.raises(Question) as asked:
        read_table(file_of(content), Reading(), wanted)
    return [answer.label for answer in asked.value.answers if "(" in answer.label]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SEXES, ["Males (A2:C4)", "Females (A7:C9)"]),
        (SEXES.replace("\n\n", "\n"), ["Males (A2:C4)", "Females (A6:C8)"]),
        (SEXES.replace(",,\n", "\n\n"), ["Males (A3:C5)", "Females (A9:C11)"]),
        (SEXES.replace("26\n", "26\nWeighed dry,,\n"), ["Males (A2:C5)", "Females (A8:C10)"]),
        (FIGURES, ["Fig. 1a (A2:B4)", "Fig. 1b (A7:C9)"]),
        ("a,b\n1,2\n3,4\n\nc,d\n5,6\n7,8\n", ["a, b (A1:B3)", "c, d (A5:B7)"]),
        (
            "Males,WT,KO\na,1,2\nb,3,4\nFemales,WT,KO\na,5,6\nb,7,8\n",
            ["Males, WT, KO (A1:C3)", "Females, WT, KO (A4:C6)"],
        ),
        (
            "Males,,,Females,\nWT,KO,,WT,KO\n1,2,,5,6\n3,4,,7,8\n,,,9,9\n",
            ["Males (A2:B4)", "Females (D2:E5)"],
        ),
        (
            "a,,,b,\nx,y,,x,y\n1,2,,5,6\n3,4,,7,8\n\nc,,,,\nu,v,w,z,t\n1,2,3,4,5\n2,3,4,5,6\n",
            ["a (A2:B4)", "b (D2:E4)", "c (A7:E9)"],
        ),
        (f"{SETTINGS}450 nm\n{PLATE}\n570 nm\n{PLATE}", ["450 nm (A8:E10)", "570 nm (A13:E15)"]),
        (
            "Males\nname,role\nAl,lead\nBo,cook\n\nFemales\nname,role\nCy,lead\nDi,cook\n",
            ["Males (A2:B4)", "Females (A7:B9)"],
        ),
    ],
)
def test_several_tables_are_listed_with_their_titles_and_ranges(text, expected):
    assert labels(text) == expected


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("id,WT,KO\n1,20,25\n2,21,26\n\n3,10,15\n4,11,16\n", (4, 3)),
        ("id,WT,KO\n1,20,25\n2,21,26\n\nid,WT,KO\n3,10,15\n4,11,16\n", (4, 3)),
        ("Page 1\nid,WT,KO\n1,20,25\n2,21,26\n\nPage 2\nid,WT,KO\n3,10,15\n4,11,16\n", (4, 3)),
        ("Mice\nid,WT,KO\n1,20,25\n2,21,26\nMice\nid,WT,KO\n3,10,15\n4,11,16\n", (4, 3)),
        ("id,a,b\nm1,1,2\nm2,3,4\n\nm3,died,died\nm4,5,6\nm5,7,8\n", (5, 3)),
        ("id,a,,b,c\n1,2,,3,4\n2,5,,6,7\n", (2, 4)),
        ("id,a,,group,c\n1,2,,x,4\n2,5,,y,7\n", (2, 4)),
        (",WT,,,KO,\nday,r1,r2,,r1,r2\n1,2,3,,4,5\n2,6,7,,8,9\n", (2, 5)),
        ("WT,KO,,,WT,KO\n1,2,,Mean,3,4\n3,4,,SD,2,2\n5,6,,,,\n", (3, 2)),
        (SETTINGS + PLATE, (2, 5)),
    ],
)
def test_one_table_stays_one(text, shape, read):
    table = read(text)
    assert (table.row_count, len(table.columns)) == shape


def test_each_answer_reads_its_table(read, refusal, contents):
    males, females, joined = (answer.change["data"] for answer in refusal(SEXES).answers)
    assert contents(read(SEXES, **males))[1:] == [["1", "20", "25"], ["2", "21", "26"]]
    assert contents(read(SEXES, **females))[1:] == [["1", "10", "15"], ["2", "11", "16"]]
    assert contents(read(SEXES, **joined))[::4] == [
        ["Table", "id", "WT", "KO"],
        ["Females", "2", "11", "16"],
    ]


@pytest.mark.parametrize(
    "data", [{"range": "6:9"}, {"range": "$a$7:$c$99"}, {"range": "B7:C9"}, {"headerRow": 7}]
)
def test_a_range_or_a_header_row_chooses(data, read):
    assert read(SEXES, **data).column("WT", "y").values.tolist() == [10, 11]


@pytest.mark.parametrize("text", ["B", "A0:B2", "20:30", "F1:G4", "1:2:3"])
def test_a_range_that_holds_nothing_is_refused(text, refusal):
    assert refusal(SEXES, range=text).field == "data.range"


def test_a_range_that_spans_two_tables_does_not_pool_them(refusal):
    assert "2 tables" in refusal(SEXES, range="1:9").message


def test_the_only_table_with_the_named_columns_is_read():
    file = file_of(FIGURES)
    assert read_table(file, Reading(), ["wt"]).preview(1) == [["1", "3", "4"]]
    assert read_table(file, Reading(), ["mass"]).preview(1) == [["a", "1"]]
    with pytest.raises(Question, match="None has all"):
        read_table(file, Reading(), ["mass", "WT"])


def test_a_workbook_gives_ranges_as_the_spreadsheet_shows_them(workbook):
    rows = [[], [None, "Males"], [None, "id", "WT"], [None, 1, 20], [None, 2, 21], []]
    rows += [[None, "Females"], [None, "id", "WT"], [None, 1, 10], [None, 2, 11]]
    content = workbook(Mice=rows)
    assert labels(content) == ["Males (B3:C5)", "Females (B8:C10)"]
    assert read_table(file_of(content), Reading(range="B8:C10")).preview(1) == [["1", "10"]]


def test_columns_that_the_first_sheet_lacks_choose_another(workbook):
    sheets = {name: [["x", y], [1, 2], [3, 4]] for name, y in zip("ABCD", "pqrr", strict=True)}
    file = file_of(workbook(**sheets))
    assert [read_table(file, Reading(), [y]).sheet for y in "pqx"] == ["A", "B", "A"]
    with pytest.raises(Question) as asked:
        read_table(file, Reading(), ["r"])
    assert [answer.change["data"]["sheet"] for answer in asked.value.answers] == ["C", "D"]


def test_a_transposed_table_has_its_names_in_the_first_column(read, contents):
    table = read("Growth\nday,1,2,3\nmass,4,5,6\n", transpose=True)
    assert contents(table) == [["day", "mass"], ["1", "4"], ["2", "5"], ["3", "6"]]


def test_a_survey_shows_the_sheet_whether_or_not_a_table_is_chosen():
    found = survey(file_of(SEXES), Reading())
    assert [(table.title, table.range) for table in found.tables] == [
        ("Males", "A2:C4"),
        ("Females", "A7:C9"),
    ]
    assert found.chosen is None
    assert [(row.number, row.cells[0]) for row in found.rows[4:6]] == [(5, ""), (6, "Females")]
    assert survey(file_of(SEXES), Reading(range="A7:C9")).chosen == 1
    assert survey(file_of(FIGURES), Reading(), ["WT"]).chosen == 1
    alone = survey(file_of("Trial\nx,y\n1,2\n3,4\nSource: us\n"), Reading())
    assert (alone.tables[0].range, alone.chosen) == ("A2:B4", 0)


def test_hidden_rows_are_disclosed_only_for_the_table_that_has_them(read, workbook):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True

    content = workbook(hide, Mice=[line.split(",") for line in SEXES.splitlines()])
    assert [each.count for each in read(content, range="A2:C4").caveats] == [1]
    assert read(content, range="A7:C9").caveats == []
