import pytest

from figures.core.qa.titles import misnaming
from figures.core.spec.data import Data
from figures.core.tables import TableFile, load_table

TABLE = TableFile("table.csv", b"mass_g,length_mm,max_speed,total_mass,count\n1,2,3,4,5\n")
COLUMNS = load_table(Data.parse({}), TABLE).columns
MASS, _, MAX_SPEED, TOTAL_MASS, _ = COLUMNS


@pytest.mark.parametrize(
    ("title", "column", "how", "is_true"),
    [
        ("Mean mass (g)", MASS, "mean", True),
        ("Geometric mean mass (g)", MASS, "geometric_mean", True),
        ("Total mass (g)", MASS, "sum", True),
        ("Max", MASS, "max", True),
        ("Count", MASS, "count", True),
        ("Max speed", MAX_SPEED, None, True),
        ("Mean max speed", MAX_SPEED, "mean", True),
        ("Total mass", TOTAL_MASS, "mean", True),
        ("Mean mass (g)", MASS, "geometric_mean", False),
        ("Mean mass (g)", MASS, None, False),
        ("Min", MASS, "max", False),
        ("Mass (g)", MASS, "count", False),
        ("Median length (mm)", MASS, "median", False),
    ],
)
def test_a_title_names_its_own_column_and_aggregate(title, column, how, is_true):
    assert (misnaming(title, [column], COLUMNS, how) is None) == is_true
