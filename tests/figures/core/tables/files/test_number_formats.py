import io
import zipfile
from pathlib import Path

import pytest


@pytest.fixture
def formatted(read, workbook):
    def formatted(code, *values):
        def prepare(sheet):
            for row in sheet["C4:C9"]:
                row[0].number_format = code

        rows = [[], [], [None, "well", "v"], *([None, f"w{n}", v] for n, v in enumerate(values))]
        return read(workbook(prepare, Data=rows)).column("v", "y")

    return formatted


@pytest.mark.parametrize(
    ("code", "values", "numbers", "unit"),
    [
        ("0%", [0.95, 0.62, 0.07], [95, 62, 7], "%"),
        ("0.0%;[Red]-0.0%", [0.01234, -1], [1.234, -100], "%"),
        ('0"%"', [95, 62], [95, 62], None),
        ("h:mm:ss", [0.75, 1, 1.25], [18, 24, 30], "h"),
        ("[h]:mm", [0.75, 1, 1.25], [18, 24, 30], "h"),
    ],
)
def test_a_number_means_what_its_format_shows(code, values, numbers, unit, formatted):
    column = formatted(code, *values)
    assert (column.numbers("chart.y").tolist(), column.cell_unit) == (numbers, unit)


def test_padded_identifiers_and_dates_with_a_hidden_day_are_kept(formatted):
    assert formatted("000", 7, 12).categories().names == ["007", "012"]
    assert formatted("h:mm", 45292.25).categories().names == ["2024-01-01 06:00:00"]


def test_an_xls_file_keeps_its_formats(read):
    table = read(Path(__file__).with_name("formats.xls").read_bytes())
    assert table.columns[0].categories().names == ["007", "008", "012"]
    assert [each.numbers("y").tolist() for each in table.columns[1:]] == [[18, 24, 30], [95, 62, 7]]


def test_an_ods_file_keeps_its_formats(read):
    def row(*cells):
        inner = "".join(
            f"<table:table-cell office:value-type={c}</table:table-cell>" for c in cells
        )
        return f"<table:table-row>{inner}</table:table-row>"

    rows = row(*(f'"string"><text:p>{name}</text:p>' for name in "abc")) + row(
        '"percentage" office:value="0.95">',
        '"time" office:time-value="PT30H00M00S">',
        '"float" office:value="7"><text:p>007</text:p>',
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="Data">{rows}</table:table>'
        archive.writestr(
            "content.xml", f"<office:spreadsheet {spaces}>{table}</office:spreadsheet>"
        )
    assert read(content.getvalue()).preview(1) == [["95", "30:00:00", "007"]]


def test_hidden_rows_are_read_and_said_to_be(read, workbook):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True

    table = read(workbook(hide, Data=[["a", "b"], [1, 2], [3, 4], [5, 6]]))
    assert table.row_count == 3
    assert "Included 1 row that the sheet hides" in " ".join(table.notes)
