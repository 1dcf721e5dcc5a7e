import subprocess
import sys
from pathlib import Path

import pytest

CLEAN = "site,mass,count\nZürich,1.5,3\nSt Gallen,-2.25,40\nBern,10,5\n"
EXPECTED = [
    ["site", "mass", "count"],
    ["Zürich", "1.5", "3"],
    ["St Gallen", "-2.25", "40"],
    ["Bern", "10", "5"],
]
SAME_TABLE = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("-2.25", '"-2,25"'),
    "bars": CLEAN.replace(",", "|"),
    "a space after each comma": CLEAN.replace(",", ", "),
    "aligned": CLEAN.replace(",", "    "),
    "spaces and quotes": CLEAN.replace("St Gallen", '"St Gallen"').replace(",", " "),
    "single quotes": "'site','mass','count'\n'Zürich',1.5,3\n'St Gallen',-2.25,40\n'Bern',10,5\n",
    "markdown": "| site | mass | count |\n|:--|---:|---|\n| Zürich | 1.5 | 3 |\n"
    "| St Gallen | -2.25 | 40 |\n| Bern | 10 | 5 |\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "separator hint": "sep=:\n" + CLEAN.replace(",", ":"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \n"),
    "trailing separators": CLEAN.replace("\n", ",\n") + ",,,\n",
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "decomposed accents": CLEAN.replace("ü", "u\u0308"),
    "invisible characters": CLEAN.replace("Bern", "\x1b[31mBe\u200brn\x1b[0m\0"),
    "a line break in a cell": CLEAN.replace("St Gallen", '"St\nGallen"'),
    "title": "Masses, by site\n\n" + CLEAN,
    "padded title": "Masses,,\n,,\n" + CLEAN,
    "export details": "Exported:,2024-01-05\nRows:,3\n\n" + CLEAN,
    "group names": "Place,Measured,\n" + CLEAN,
    "comments": '# It says "hello, and\n# of course, more\n' + CLEAN.replace("Bern", "# hm\nBern"),
    "commented header": "# made by a script\n# " + CLEAN,
    "source": CLEAN + "Source: field notes, 2024\n",
    "padded notes": CLEAN + ",,\nWeighed dry,,\n,and twice,\n",
    "total": CLEAN + "Total,9.25,48\n",
    "repeated header": CLEAN.replace("Bern", "site,mass,count\nBern"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(form, read, contents):
    assert contents(read(SAME_TABLE[form])) == EXPECTED


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"]
)
def test_every_usual_encoding_gives_the_same_table(encoding, read, contents):
    assert contents(read(CLEAN.encode(encoding))) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["T (°C)", "Dose (µg)", "Conceição"]),
        ("cp1250", ["Miasto", "Białystok", "Elbląg"]),
        ("cp1251", ["Город", "Москва", "Казань"]),
        ("cp1253", ["Πόλη", "Αθήνα", "Πάτρα"]),
        ("cp932", ["都市", "東京", "オオサカ"]),
        ("gbk", ["城市", "北京", "天津"]),
        ("big5", ["城市", "台北", "高雄"]),
        ("cp949", ["도시", "서울", "부산"]),
    ],
)
def test_code_pages_are_told_apart(encoding, words, read, contents):
    text = f"{words[0]},n\n{words[1]},1\n{words[2]},2\n"
    assert [row[0] for row in contents(read(text.encode(encoding)))] == words


@pytest.mark.parametrize(
    "names", [["Temp (°C)", "10 µM"], ["Area (mm²)", "Cost (£)", "18–24"], ["T°C", "ng/µl"]]
)
def test_lab_signs_alone_are_western(read, names):
    table = read((",".join(names) + "\n" + ",".join("123"[: len(names)])).encode("cp1252"))
    assert [column.name for column in table.columns] == names


@pytest.mark.parametrize("above", ["Masses, by site", "Details,Values"])
def test_a_line_of_two_cells_above_two_columns_is_not_their_header(above, read, contents):
    assert contents(read(f"{above}\nsite,mass_g\na,1\nb,2\nc,3\n"))[0] == ["site", "mass_g"]


def test_columns_lined_up_with_tabs_keep_their_places(read, contents):
    text = "name\t\tmass\tn\nlongername\t1.5\t3\nb\t\t2.5\t4\n"
    assert contents(read(text))[1:] == [["longername", "1.5", "3"], ["b", "2.5", "4"]]


def test_notes_say_how_the_file_was_read(read):
    text = "# raw\nMasses\nsite;mass\n;g\nZürich;1,5\nBern;2\nBasel;3\nSource: notes\n"
    assert read(text.encode("cp1252")).notes == [
        "Read as Windows-1252 text, separated by semicolons.",
        "Skipped 1 comment line at the top.",
        "Skipped line 2 ('Masses') above the table.",
        "Read line 4 as units.",
        "Skipped line 8 ('Source: notes') below the table.",
        "Read commas as decimal marks.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mass\n1,5\n2,25\n", [["mass"], ["1.5"], ["2.25"]]),
        ("Body mass\n1\n2\n", [["Body mass"], ["1"], ["2"]]),
        ("city\nNew York\nSan Jose\nParis\n", [["city"], ["New York"], ["San Jose"], ["Paris"]]),
        ("a b\n1,5 2,5\n3,5 4,5\n", [["a", "b"], ["1.5", "2.5"], ["3.5", "4.5"]]),
        ("#,name\n1,x\n2,y\n", [["#", "name"], ["1", "x"], ["2", "y"]]),
        ("# of cells,n\n1,5\n2,6\n", [["# of cells", "n"], ["1", "5"], ["2", "6"]]),
        ("% Cover,n\n1,5\n2,6\n", [["% Cover", "n"], ["1", "5"], ["2", "6"]]),
        ("hue,n\n#f00,1\n#0f0,2\n", [["hue", "n"], ["#f00", "1"], ["#0f0", "2"]]),
        ("[Na] mM,n\n1,5\n2,6\n", [["[Na] mM", "n"], ["1", "5"], ["2", "6"]]),
        ("tags,n\na;b,1\nc;d,2\n", [["tags", "n"], ["a;b", "1"], ["c;d", "2"]]),
        ('a,n\n"x \\"y\\", z",1\nw,2\n', [["a", "n"], ['x "y", z', "1"], ["w", "2"]]),
        ('a,n\n5" nail,1\nw,2\n', [["a", "n"], ['5" nail', "1"], ["w", "2"]]),
    ],
)
def test_cells_that_look_like_syntax_are_cells(text, expected, read, contents):
    assert contents(read(text)) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \n\n", "is empty"),
        (b",,\n,,\n", "is empty"),
        (b"# nothing\n# here\n", "only comments"),
        (b"a,b\n", "no rows of data"),
        (bytes(range(256)) * 4, "binary"),
        (b"\0" * 500, "binary"),
        (b"\x89PNG\r\n\x1a\n", "PNG image"),
        (b"<!DOCTYPE html><p>Sign in", "web page"),
        (CLEAN.encode()[:-4], "cut off: its last line (4) stops after 2 of 3 fields"),
        (b"site,mass,n\nBern,1,2\nBasel,3,4\nBe", "cut off"),
        ("a,b\n1,é\n2,é".encode()[:-1], "middle of a character"),
        (b'a,b\n1,"x\n2,y\n', "quotation mark on line 2 that is never closed"),
        (b'a,b\n1,"' + b"x" * 200_000, "cell of over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_a_whole_table_is_refused_with_the_cause(content, cause, refusal):
    assert cause in refusal(content).message


@pytest.mark.parametrize(
    ("setting", "limit", "rows"),
    [
        ("PROOFPLATE_MAX_UPLOAD_MB", 1, 300_000),
        ("PROOFPLATE_MAX_ROWS", 10, 11),
        ("PROOFPLATE_MAX_ROWS", 10, 100_000),
        ("PROOFPLATE_MAX_UNPACKED_MB", 1, 100_000),
    ],
)
def test_a_limit_is_refused_by_name(setting, limit, rows, refusal, monkeypatch):
    monkeypatch.setenv(setting, str(limit))
    error = refusal("a,b\n" + "1,2\n" * rows)
    assert error.code == "limit_exceeded"
    assert setting in error.message


def test_too_many_columns_are_refused_by_name(refusal):
    assert "PROOFPLATE_MAX_COLUMNS" in refusal("1," * 20_000 + "\n").message


def test_titles_and_footers_do_not_count_towards_the_row_limit(read, monkeypatch):
    monkeypatch.setenv("PROOFPLATE_MAX_ROWS", "3")
    assert read(f"Title\n{CLEAN}Source: notes\n").row_count == 3


def test_a_plain_file_is_read_without_the_heavy_libraries():
    script = (
        "import sys; from figures.core.tables import *; from figures.core.spec.data import Reading;"
        "read_table(TableFile('t', b'a,b\\n1,2\\n'), Reading());"
        "print({'python_calamine', 'django'} & set(sys.modules))"
    )
    root = Path(__file__).parents[5]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"set()"
