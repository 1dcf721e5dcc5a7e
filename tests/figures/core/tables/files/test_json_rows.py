import json

import pytest

SAME_TABLE = {
    "objects": '[{"a": "x", "b": 1.234}, {"b": null, "a": "y"}]',
    "a key left out": '[{"a": "x", "b": 1.234}, {"a": "y"}]',
    "numbers as text": '[{"a": "x", "b": "1.234"}, {"a": "y", "b": "NA"}]',
    "Python's NaN": '[{"a": "x", "b": 1.234}, {"a": "y", "b": NaN}]',
    "lines": '{"a": "x", "b": 1.234}\r\n\r\n{"a": "y"}\r\n',
    "wrapped": '{"count": 2, "results": [{"a": "x", "b": 1.234}, {"a": "y"}]}',
    "lists": '[["a", "b"],\n["x", 1.234],\n["y", null]]',
    "columns": '{"a": ["x", "y"], "b": [1.234, null]}',
    "columns by row number": '{"a": {"0": "x", "1": "y"}, "b": {"0": 1.234, "1": null}}',
    "names and data": '{"columns": ["a", "b"], "data": [["x", 1.234], ["y", null]]}',
    "comment": '// exported today\n{"a": "x", "b": 1.234}\n{"a": "y"}',
    "code fence": '```json\n[{"a": "x", "b": 1.234}, {"a": "y"}]\n```\n',
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_shape_gives_the_same_table(form, read, contents):
    assert contents(read(SAME_TABLE[form])) == [["a", "b"], ["x", "1.234"], ["y", ""]]


def test_nested_objects_become_dotted_columns(read, contents):
    assert contents(read('[{"at": {"x": 1}, "ok": true}]')) == [["at.x", "ok"], ["1", "true"]]


def test_nan_inside_text_is_text(read):
    assert read('[{"a": "x: NaN, y", "b": NaN}]').preview(1) == [["x: NaN, y", ""]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "no rows"),
        ("[1, 2]", "row 1 is not an object"),
        ('[{"a": 1}, {"a"', "not valid JSON"),
        ('{"a": 1}\n{"a": 2}\n{"a": oops}\n', "line 3"),
        ('{"a": [1], "b": [1, 2]}', "unequal lengths"),
        ('{"a": [{"x": 1}], "b": [{"x": 2}]}', "several lists of rows: 'a', 'b'"),
        ('{"columns": [{"name": "a"}], "data": [[1]]}', "several lists of rows"),
    ],
)
def test_json_that_is_no_table_is_refused_with_the_cause(text, cause, refusal):
    assert cause in refusal(text).message


@pytest.mark.parametrize("text", ["plain", "}, {" * 10])
def test_a_long_list_is_read_whole_wherever_it_is_cut(text, read, contents, monkeypatch):
    monkeypatch.setattr("figures.core.tables.files.json_rows._BATCH_LENGTH", 30)
    rows = [{"n": number, "text": text} for number in range(9)] + [{"n": 9, "late": 1}]
    assert contents(read(json.dumps(rows))) == [
        ["n", "text", "late"],
        *([str(number), text, ""] for number in range(9)),
        ["9", "", "1"],
    ]
