import io
import zipfile
from datetime import date, datetime, time

import pytest

ROWS = [["dose", "mass"], [1, 1.234], [2, 2.345]]


def test_a_sheet_is_read_between_its_notes(read, workbook, contents):
    rows = [
        ["Some people"],
        ["write", "at", None, "the top"],
        ["Name", "Age", "Member", "Joined"],
        ["Ada", 36, True, date(2020, 1, 2)],
        ["Bo", 41.5, False, datetime.fromisoformat("2021-03-04 06:00")],
        ["Cy", "#DIV/0!", True, date(2022, 5, 6)],
        ["And"],
        [None, "at the bottom"],
    ]
    assert contents(read(workbook(People=rows))) == [
        ["Name", "Age", "Member", "Joined"],
        ["Ada", "36", "TRUE", "2020-01-02 00:00:00"],
        ["Bo", "41.5", "FALSE", "2021-03-04 06:00:00"],
        ["Cy", "", "TRUE", "2022-05-06 00:00:00"],
    ]


def test_a_workbooks_own_numbers_and_times_are_never_ambiguous(read, workbook):
    table = read(workbook(Data=[["a", "b", "t"], [1.234, "0,5", time(6, 30)]]))
    assert [column.numbers("y")[0] for column in table.columns] == [1.234, 0.5, 6.5]
    assert table.columns[0].notes == []


def test_rows_keep_their_numbers_when_the_table_starts_far_from_the_corner(read, workbook):
    rows = [[], [], *([None, None, *row] for row in [*ROWS, [3, "oops"], [4, 5]])]
    table = read(workbook(Data=rows), headerRow=3)
    assert "'oops' (row 6)" in table.column("mass", "y").problem.message


def test_a_cover_sheet_is_passed_over_and_named(read, workbook):
    table = read(workbook(About=[["Read me"], ["Made in 2024"]], Data=ROWS))
    assert table.row_count == 2
    assert "Read sheet 'Data' of the workbook. It also has 'About'" in table.notes[0]


@pytest.mark.parametrize("sheet", ["second", 2, "2"])
def test_a_sheet_is_chosen_by_name_or_position(sheet, read, workbook):
    assert read(workbook(First=ROWS, Second=[["n"], [7]]), sheet=sheet).preview(1) == [["7"]]


def test_an_unknown_sheet_lists_the_sheets(refusal, workbook):
    error = refusal(workbook(First=ROWS, Second=ROWS), sheet="Secnod")
    assert "'First', 'Second'" in error.message
    assert (error.field, error.suggestion) == ("data.sheet", "Did you mean 'Second'?")


def test_a_cell_merged_down_names_each_of_its_rows(read, workbook):
    rows = [["group", "n"], ["a", 1], [None, 2], ["b", 3], [None, 4]]
    content = workbook(lambda sheet: sheet.merge_cells("A2:A3"), Data=rows)
    assert [row[0] for row in read(content).preview(9)] == ["a", "a", "b", ""]


@pytest.mark.parametrize(
    ("corner", "setting"),
    [("XFD1048576", "PROOFPLATE_MAX_UNPACKED_MB"), ("B1048576", "PROOFPLATE_MAX_ROWS")],
)
def test_a_tiny_workbook_with_a_huge_sheet_is_refused_by_name(corner, setting, refusal, workbook):
    content = workbook(lambda sheet: sheet.__setitem__(corner, 1), Data=ROWS)
    error = refusal(content)
    assert len(content) < 10_000
    assert error.code == "limit_exceeded"
    assert setting in error.message


def test_a_workbook_that_unpacks_too_large_is_refused_by_name(refusal, workbook, monkeypatch):
    monkeypatch.setenv("PROOFPLATE_MAX_UNPACKED_MB", "1")
    content = io.BytesIO(workbook(Data=ROWS))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 2_000_000)
    assert "PROOFPLATE_MAX_UNPACKED_MB" in refusal(content.getvalue()).message


def test_a_broken_or_empty_workbook_is_refused_with_the_cause(refusal, workbook):
    assert "cut off or damaged" in refusal(workbook(Data=ROWS)[:2000]).message
    assert "cut off or damaged" in refusal(b"\xd0\xcf\x11\xe0" + bytes(600)).message
    assert "is empty" in refusal(workbook(Data=[])).message


def test_an_opendocument_sheet_is_read(read, contents):
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    name = '<table:table-cell office:value-type="string"><text:p>n</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="2.5"/>'
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="Data">{row(name)}{row(number)}</table:table>'
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    assert contents(read(content.getvalue())) == [["n"], ["2.5"]]


def test_numbers_stored_as_text_are_not_guessed_in_silence(read, workbook):
    table = read(workbook(Data=[["a", "b", "c"], ["2.014", "1,234", 0.5]]))
    assert "such as '2.014'" in table.notes[1]
    assert "ambiguous" in table.columns[1].problem.message
