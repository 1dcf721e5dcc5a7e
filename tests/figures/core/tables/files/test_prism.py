"""Prism's .pzfx files."""

import pytest

from figures.core.pipeline import prepare
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile


def column(tag, title, *subcolumns):
    def cell(text):
        mark = ' Excluded="1"' if text.endswith("*") else ""
        return f"<d{mark}>{text.strip('*_')}</d>"

    cells = ["".join(map(cell, each.split())) for each in subcolumns]
    inner = "".join(f"<Subcolumn>{each}</Subcolumn>" for each in cells)
    return f"<{tag}><Title>{title}</Title>{inner}</{tag}>"


def table(title, *columns, **attributes):
    given = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f"<Table {given}><Title>{title}</Title>{''.join(columns)}</Table>"


def pzfx(*tables):
    root = 'GraphPadPrismFile xmlns="http://graphpad.com/prism/Prism.htm" PrismXMLVersion="5.00"'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}>{"".join(tables)}</GraphPadPrismFile>'


GROWTH = table(
    "Growth",
    column("XColumn", "Time (h)", "24 48"),
    column("YColumn", "WT", "1 4.", "2,5 9", "3 99*"),
    column("YColumn", "KO", "5 6", "_ 3.3", ""),
    XFormat="numbers",
    YFormat="replicates",
    TableType="XY",
)
DOSES = table(
    "Doses",
    column("YColumn", "0", "1 2 3"),
    column("YColumn", '10 <Font Face="Symbol">m</Font>M', "4 5"),
    column("YColumn", "", "6"),
    TableType="OneWay",
)


def test_subcolumns_are_replicates_and_excluded_values_are_disclosed(read, contents):
    found = read(pzfx(GROWTH, DOSES))
    assert contents(found)[1:] == [
        ["24", "1", "2.5", "3", "5", ""],
        ["48", "4", "9", "", "6", "3.3"],
    ]
    assert [(f.name, len(f.members), f.kind) for f in found.families] == [
        ("WT", 3, "replicates"),
        ("KO", 2, "replicates"),
    ]
    assert found.column("WT", "y").caveats[0].text.startswith("1 value of WT, marked as excluded")
    assert not found.column("KO", "y").caveats


@pytest.mark.parametrize("sheet", ["doses", 2])
def test_each_data_table_is_a_sheet(sheet, read, refusal, contents):
    assert contents(read(pzfx(GROWTH, DOSES), sheet=sheet)) == [
        ["0", "10 µM", "Data Set-C"],
        ["1", "4", "6"],
        ["2", "5", ""],
        ["3", "", ""],
    ]
    assert "'Growth', 'Doses'" in refusal(pzfx(GROWTH, DOSES), sheet="Mass").message


def test_means_with_their_spread_are_not_replicates(read):
    rows = column("RowTitlesColumn", "", "Male Female")
    sets = [column("YColumn", name, "10 20", "1 2", "5 6") for name in ("WT", "KO")]
    found = read(pzfx(table("Mass", rows, *sets, YFormat="SEN", TableType="TwoWay")))
    assert found.family("KO").roles == {"mean": "KO Mean", "sem": "KO SEM", "n": "KO N"}
    assert found.preview(1) == [["Male", "10", "1", "5", "10", "1", "5"]]


def test_a_survival_table_has_a_row_for_each_subject(read, contents):
    groups = [column("YColumn", "Control", "1 0"), column("YColumn", "Drug", "_ _ 1")]
    days = column("XColumn", "Days", "5 8 12")
    found = read(pzfx(table("Mice", days, *groups, XFormat="numbers", TableType="Survival")))
    assert contents(found) == [
        ["Days", "Group", "Event"],
        ["5", "Control", "1"],
        ["8", "Control", "0"],
        ["12", "Drug", "1"],
    ]


def chosen(content):
    request = FigureRequest.parse({"data": {"file": "a.pzfx"}})
    return prepare(request, {"data": TableFile("a.pzfx", content.encode())})[1]


def test_the_kind_of_table_chooses_the_columns_and_the_unit_of_replication():
    assert chosen(pzfx(DOSES)).spec.chart.y == ["0", "10 µM", "Data Set-C"]
    events = [column("XColumn", "Days", "5 8"), column("YColumn", "Control", "1 0")]
    assert chosen(pzfx(table("A", *events, TableType="Survival"))).spec.chart.type == "survival"
    sets = [column("YColumn", name, "1 2 3 4", "5 6 7 8") for name in ("WT", "KO")]
    evidence = chosen(pzfx(table("Cells", *sets, TableType="Nested"))).evidence()
    assert [each.value for each in evidence.statistics if each.name == "n"] == [2, 2]


def test_a_damaged_file_or_one_with_entities_is_refused(refusal):
    assert "cut off or damaged" in refusal(pzfx(GROWTH)[:-30]).message
    declared = pzfx(GROWTH).replace("\n", '<!DOCTYPE GraphPadPrismFile [<!ENTITY a "1">]>')
    assert "cut off or damaged" in refusal(declared.replace(">24<", ">&a;<")).message
