"""Headers that take several rows."""

import pytest

from proofplate.errors import Question

IMPORT_IDS = '"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}"\n'
ROWS = "0,1.5,20\n1,2.5,21\n2,3.5,22\n"


@pytest.mark.parametrize("third", [IMPORT_IDS, ""])
def test_a_surveys_questions_label_its_columns_and_are_no_answers(third, read):
    table = read(f"ResponseId,Q1\nResponse ID,Do you cycle?\n{third}R_1,Yes\nR_2,No\nR_3,Yes\n")
    column = table.column("Q1", "x")
    assert column.categories().texts() == ["Yes", "No", "Yes"]
    assert column.label == "Do you cycle?"


def test_a_survey_of_numbers_loses_its_extra_rows_too(read):
    table = read(f"ResponseId,Q1\nResponse ID,Age\n{IMPORT_IDS}R_1,30\nR_2,41\n")
    assert table.column("Q1", "x").values.tolist() == [30, 41]


@pytest.mark.parametrize(
    "above", ["", '"# Logger 7, site B"\n"# Calibrated in May"\n', '"Site B"\n']
)
@pytest.mark.parametrize(
    "header",
    [
        "time,flow,temp\ns,mL/min,°C\nTime since start,Flow at the inlet,Water temperature\n",
        "time,flow,temp\nTime since start,Flow at the inlet,Water temperature\ns,mL/min,°C\n",
        "time,flow,temp\n(s),(mL/min),(°C)\n,Avg,Smp\n",
    ],
)
def test_units_and_descriptions_come_in_either_order(above, header, read):
    table = read(above + header + ROWS)
    assert [(c.name, c.unit) for c in table.columns] == [
        ("time", "s"),
        ("flow", "mL/min"),
        ("temp", "°C"),
    ]
    assert table.columns[1].values.tolist() == [1.5, 2.5, 3.5]


def test_a_loggers_line_about_itself_is_no_header(read):
    header = '"TOA5","Stn","CR1000","7","OS","prog"\ntime,flow,temp\ns,mL/min,°C\n,,Avg\n'
    table = read(header + ROWS)
    assert (table.column("temp", "y").values.tolist(), table.caveats) == ([20, 21, 22], [])


def test_a_loggers_codes_for_time_and_record_are_no_units(read):
    table = read(
        "TIMESTAMP,RECORD,temp,flow\nTS,RN,°C,mL/min\n2024-01-01,0,1,2\n2024-01-02,1,3,4\n"
    )
    assert [column.unit for column in table.columns] == [None, None, "°C", "mL/min"]


def test_numbers_far_above_the_readings_and_without_a_time_are_a_header(read):
    text = "time_h,WT,KO\n,90,70\n0,0.1,0.1\n1,0.2,0.3\n"
    table = read(text)
    assert table.column("WT", "y").values.tolist() == [0.1, 0.2]
    assert table.caveats[0].kind == "assumed"
    assert read(text, headerRows=1).row_count == 3


def test_numbers_that_could_be_readings_are_asked_about_if_it_matters(read):
    text = "time_h,WT,KO\n,1,2\n0,0.1,0.1\n1,1.2,2.3\n"
    read(text).ask_about_rows(["time_h", "WT"])
    with pytest.raises(Question) as asked:
        read(text).ask_about_rows(["WT"])
    tables = [read(text, **answer.change["data"]) for answer in asked.value.answers]
    assert [(table.row_count, table.doubts) for table in tables] == [(2, []), (3, [])]


@pytest.mark.parametrize("header", ["dose,WT,WT,WT,KO,KO,KO", "dose,WT,,,KO,,", ",WT,,,KO,,"])
@pytest.mark.parametrize("first", ["Vehicle,1.5,2,3,4,5,6", "0,about 1.5,2,3,4,5,6"])
def test_a_word_in_the_first_row_does_not_make_it_the_header(header, first, read):
    table = read(f"{header}\n{first}\n1,2,3,4,5,6,7\n10,3,4,5,6,7,9\n100,3,4,5,6,7,9\n")
    assert (table.row_count, len(table.family("KO").members)) == (4, 3)


def test_a_first_row_that_only_lacks_a_value_is_data(read):
    table = read("bill,mass\n,3750\n39,3800\n40,3250\n")
    assert (table.row_count, table.doubts) == (3, [])


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (",WT,,KO,\nday,Male,Female,Male,Female", ["WT Male", "WT Female", "KO Male", "KO Female"]),
        ("day,WT,WT,KO,KO\n,Mean,SD,Mean,SD", ["WT Mean", "WT SD", "KO Mean", "KO SD"]),
        (",WT,WT,KO,KO\nday,0h,24h,0h,24h", ["WT 0h", "WT 24h", "KO 0h", "KO 24h"]),
        (",Size,,Colour,\nday,length,width,hue,shade", ["length", "width", "hue", "shade"]),
        (
            ",Mass (g),,Fat (g),\nday,a,b,a,b",
            ["Mass a (g)", "Mass b (g)", "Fat a (g)", "Fat b (g)"],
        ),
    ],
)
def test_a_name_takes_its_heading_where_it_needs_it(header, names, read):
    table = read(f"{header}\n1,5,6,7,8.5\n2,6,7,8,9\n3,4,3,2,1\n")
    assert [column.name for column in table.columns] == ["day", *names]
    assert table.row_count == 3
