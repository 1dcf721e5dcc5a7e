from figures.core.spec.data import Data, Reading
from figures.core.tables import TableFile, load_table, read_table

CONTENT = b"site,mass\nA,1\nB,-9\nC,3\n"


def test_a_file_is_read_again_only_for_other_reading_options():
    file = TableFile("masses.csv", CONTENT)
    first = read_table(file, Reading())
    assert read_table(file, Data(units={"mass": "g"})) is first
    assert read_table(file, Reading(missing=[-9])).columns[1].missing.sum() == 1
    assert read_table(file, Reading()).columns[1].missing.sum() == 0


def test_shaping_a_table_leaves_the_kept_one_as_it_was():
    file = TableFile("masses.csv", CONTENT)
    shaped = Data(where={"site": ["A", "C"]}, rename={"site": {"A": "Z"}}, order={"site": ["C"]})
    assert load_table(shaped, file).preview(3) == [["Z", "1"], ["C", "3"]]
    again, fresh = load_table(Data(), file), load_table(Data(), TableFile("masses.csv", CONTENT))
    assert (again.preview(3), again.notes) == (fresh.preview(3), fresh.notes)


def test_a_large_table_is_not_kept():
    file = TableFile("wide.csv", b"a,b,c,d,e\n" + b"1,2,3,4,5\n" * 20_001)
    read_table(file, Reading())
    assert not file.readings


def test_a_table_of_few_but_long_cells_is_not_kept():
    rows = "".join(f"{number},note {number} {'x' * 30_000}\n" for number in range(70))
    file = TableFile("notes.csv", f"day,note\n{rows}".encode())
    assert read_table(file, Reading()).row_count == 70
    assert not file.readings
