import pytest

from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.names.roles import statistic_in

JASCO = (
    "TITLE,sample 1\nOWNER,\nXUNITS,NANOMETERS\nYUNITS,CD [mdeg]\nY2UNITS,HT [V]\nNPOINTS,2\n"
    "XYDATA\n260.0,-0.5,300\n259.5,1.25,310\n\n##### Extended Information\nStart,260 nm\n"
)


@pytest.mark.parametrize("text", [JASCO, JASCO.replace(",", "\t").replace(".", ",")])
def test_a_spectrum_takes_its_names_from_the_settings(text, read, contents):
    table = read(text)
    assert contents(table) == [
        ["Wavelength (nm)", "CD [mdeg]", "HT [V]"],
        ["260", "-0.5", "300"],
        ["259.5", "1.25", "310"],
    ]
    assert table.columns[0].lines.tolist() == [8, 9]


def test_the_statistics_of_a_pandas_groupby_keep_their_measure_and_unit(read):
    rows = "".join(f"{kind},{sex},6.4,0.5,2\n" for kind in "abc" for sex in "fm")
    table = read(",,mass_g,mass_g,mass_g\n,,median,std,count\nspecies,sex,,,\n" + rows)
    assert [(column.label, column.unit) for column in table.columns] == [
        *[("Species", None), ("Sex", None)],
        *[("Median mass", "g"), ("Std mass", "g"), ("Count", None)],
    ]


@pytest.mark.parametrize(
    ("name", "unit"),
    [("salinity_ppt", "ppt"), ("annual_ppt", None), ("kcat_per_s", "s⁻¹"), ("cost_per_h", None)],
)
def test_a_suffix_is_a_unit_only_of_what_it_could_measure(name, unit):
    assert label_and_unit(name)[1] == unit


@pytest.mark.parametrize("name", ["yield_sd", "Yield S.D.", "yield std dev", "StDev yield"])
def test_a_statistic_is_found_however_it_is_spelled(name):
    assert statistic_in(name) == ("sd", ["yield"])
