import pytest

from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.names.units import as_unit, split_unit


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        *[("grams", "g"), ("kg", "kg"), ("Kilograms", "kg"), ("millimetres", "mm"), ("um", "µm")],
        *[("mg/L", "mg/L"), ("ug/ml", "µg/mL"), ("μM", "µM"), ("m/s^2", "m/s²"), ("mM", "mM")],
        *[("umol m-2 s-1", "µmol m⁻² s⁻¹"), ("degC", "°C"), ("degrees Celsius", "°C")],
        *[("℃", "°C"), ("percent", "%"), ("metres per second", "m/s"), ("cells/mL", "cells/mL")],
        *[("mm Hg", "mmHg"), ("days", "days"), ("mg/100 g", "mg/100 g"), ("kg/m2", "kg/m²")],
        *[("MV", "MV"), ("hours", "h"), ("million USD", "million USD")],
    ],
)
def test_a_unit_is_written_properly(text, unit):
    assert as_unit(text) == unit
    assert as_unit(unit) == unit


@pytest.mark.parametrize(
    "text",
    ["", "female", "n", "2020", "100", "cells", "the", "log", "a", "1/10", "cases/deaths", "day 1"],
)
def test_other_words_are_not_units(text):
    assert as_unit(text) is None


@pytest.mark.parametrize(
    ("text", "label", "unit"),
    [
        ("Flux (µmol m⁻² s⁻¹)", "Flux", "µmol m⁻² s⁻¹"),
        ("Count (CFU/mL)", "Count", "CFU/mL"),
        ("Температура (°C)", "Температура", "°C"),
        ("α (m)", "α", "m"),
        ("mass [g]", "mass", "g"),
        ("Yield, %", "Yield", "%"),
        ("Time / s", "Time", "s"),
        ("Time(s)", "Time", "s"),
        ("Height in cm", "Height", "cm"),
        ("Mass (dry) (kg)", "Mass (dry)", "kg"),
        ("Age (y)", "Age", "years"),
        ("Temp （°C）", "Temp", "°C"),
        ("Incidence (per 100,000)", "Incidence", "per 100,000"),
        ("Force (N)", "Force", "N"),
        ("Temperature (C)", "Temperature", "°C"),
        ("Heat capacity (J/(kg K))", "Heat capacity", "J/(kg K)"),
        ("Dose (mg kg$^{-1}$)", "Dose", "mg kg⁻¹"),
        ("Anomaly (°C, 1951-1980 base)", "Anomaly (1951-1980 base)", "°C"),
        ("Growth (% of control)", "Growth", "% of control"),
    ],
)
def test_a_label_is_split_from_its_unit(text, label, unit):
    assert split_unit(text) == (label, unit)


@pytest.mark.parametrize(
    "text",
    [
        *("Weight (female)", "Weight (F)", "Height (M)", "Patients (N)", "Sex (M/F)", "Group (A)"),
        *(
            "Author(s)",
            "Cost $5 to $10",
            "R&D <5%",
            "Sales (2020)",
            "Income in 2020",
            "Price (min)",
        ),
        *("Vitamin C", "Change in pH", "Arm (L)", "Time (pm)"),
    ],
)
def test_a_bracket_that_is_not_clearly_a_unit_stays_in_the_label(text):
    assert split_unit(text) == (text, None)


@pytest.mark.parametrize(
    ("name", "label", "unit"),
    [
        ("body_mass_g", "Body mass", "g"),
        ("BODY_MASS_G", "Body mass", "g"),
        ("body mass g", "body mass", "g"),
        ("speed_m_s", "Speed", "m/s"),
        ("temp_degC", "Temp", "°C"),
        ("temp_c", "Temp", "°C"),
        ("diameter_um", "Diameter", "µm"),
        ("glucose_mg_dl", "Glucose", "mg/dL"),
        ("flow_ml_per_min", "Flow", "mL/min"),
        ("time_min", "Time", "min"),
        ("age_years", "Age", "years"),
        ("co2_ppm", "CO2", "ppm"),
        ("area_km2", "Area", "km²"),
        ("price_usd", "Price", "USD"),
        ("BILL_DEPTH_MM", "Bill depth", "mm"),
        ("Bill Depth Mm", "Bill Depth", "mm"),
        ("massKg", "Mass", "kg"),
        ("mass [g]", "Mass", "g"),
        ("gdpPercap", "GDP percap", None),
        ("lifeExp", "Life exp", None),
        ("Sepal.Length", "Sepal length", None),
        ("log2_FoldChange", "log2 fold change", None),
        ("soil_ph", "Soil pH", None),
    ],
)
def test_a_name_becomes_a_label_and_a_unit(name, label, unit):
    assert label_and_unit(name) == (label, unit)


@pytest.mark.parametrize(
    "name", ["pH", "CO2", "mRNA", "J-D", "p53", "x", "Date of birth", "iPhone"]
)
def test_a_name_written_for_people_stays(name):
    assert label_and_unit(name) == (name, None)


@pytest.mark.parametrize(
    "name",
    [
        *("group_a", "vitamin_c", "sample_n", "temp_min", "type_g", "height_M", "cost_per_kg"),
        *(
            "start_hour",
            "logged_in",
            "conc_um",
            "birth_year",
            "n_days",
            "percentage_s",
            "log_mass_g",
        ),
        *("voltage_d", "salt_m", "size_Mb", "home_price_ms_a"),
    ],
)
def test_a_suffix_that_is_not_clearly_a_unit_gives_none(name):
    assert label_and_unit(name)[1] is None
