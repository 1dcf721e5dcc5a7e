import pytest

from figures.core.graphics.text import markup
from figures.core.graphics.text.markup import Span
from proofplate.errors import Refusal
from tests.figures.core.making import make, notes, result, table_of, words


def with_y(name, changes=None, **request):
    table = table_of(time_s=[1, 2, 3], **{name: [4, 6, 5]})
    return make({"x": "time_s", "y": name}, table, changes=changes, **request)


@pytest.mark.parametrize(
    ("name", "changes", "request_fields", "label"),
    [
        ("Mass (g)", {}, {}, "Mass (g)"),
        ("mass [g]", {}, {}, "Mass (g)"),
        ("mass", {}, {"data": {"units": {"MASS": "kg"}}}, "Mass (kg)"),
        ("mass", {}, {"data": {"units": {"y": "CFU/mL"}}}, "Mass (CFU/mL)"),
        ("mass", {}, {"prompt": "Plot mass in grams over time"}, "Mass (g)"),
        ("mass", {"yLabel": "Speed (m s^{-1})"}, {}, "Speed (m s^{−1})"),
        ("mass", {"yLabel": "Yield (sacks)"}, {"data": {"units": {"y": "sacks"}}}, "Yield (sacks)"),
        ("mass_g", {"yLabel": "Weight [grams]"}, {}, "Weight [grams]"),
        ("score", {}, {"data": {"units": {"score": "unitless"}}}, "Score"),
        ("mass_g", {}, {"constraints": {"mustNotChange": ["mass_g"]}}, "mass_g (g)"),
    ],
)
def test_a_unit_comes_from_the_request_the_prompt_or_the_header(
    name, changes, request_fields, label
):
    outcome = with_y(name, changes, **request_fields)
    assert words(outcome, "y-label") == [label]
    assert outcome.delivered.report.verdict == "pass"


@pytest.mark.parametrize(
    "name",
    ["year", "cell_count", "pH", "odds_ratio", "p_value", "correlation", "effect_size", "log2FC"],
)
def test_some_quantities_need_no_unit(name):
    assert result(with_y(name), "axis_units").status == "pass"


@pytest.mark.parametrize(
    "name", ["phosphate", "country_area", "population_density", "catalog", "years_lived"]
)
def test_a_name_that_only_resembles_those_still_needs_one(name):
    assert result(with_y(name, prompt=f"{name} in winter"), "axis_units").status == "fail"


def test_a_label_that_contradicts_the_tables_unit_fails():
    finding = result(with_y("mass_g", {"yLabel": "Mass (kg)"}), "axis_units")
    assert finding.message == "The y axis is labelled in kg, but its values are in g."


@pytest.mark.parametrize(
    "name",
    ["Day", "% viable", "n_cells", "cases", "ΔΔCt", "Relative expression", "OD600", "Pearson r"],
)
def test_everyday_laboratory_quantities_need_no_unit(name):
    assert result(with_y(name), "axis_units").status == "pass"


def labelled(label):
    return result(with_y("measured", {"yLabel": label}), "axis_units")


@pytest.mark.parametrize(
    "label",
    [
        *("Cases per year", "Requests/s", "Deaths per 100,000", "Count per minute", "km per hour"),
        *("Seeds per plant", "Visits to hospital per week", "Larvae per trap", "Daily new cases"),
    ],
)
def test_so_many_things_per_something_states_its_unit(label):
    assert labelled(label).status == "pass"


def test_a_column_can_be_named_as_such_a_rate():
    assert result(with_y("cases_per_year"), "axis_units").status == "pass"


@pytest.mark.parametrize(
    "label",
    ["Cost per day", "Biomass per plot", "Emissions per year", "Mass of seeds per plant", "M/F"],
)
def test_an_amount_per_something_still_needs_a_unit(label):
    assert labelled(label).status == "fail"


@pytest.mark.parametrize("name", ["Relative humidity", "Day length", "Time (t)", "Potassium (K)"])
def test_neither_a_like_name_nor_a_quantitys_symbol_stands_for_a_unit(name):
    assert result(with_y(name), "axis_units").status == "fail"


@pytest.mark.parametrize(
    ("tabled", "labelled", "status"),
    [
        ("mg/L", "µg/L", "fail"),
        ("mg/dL", "mmol/L", "fail"),
        ("m/s", "km/h", "fail"),
        ("mg/kg", "g/kg", "fail"),
        ("mM", "µmol/L", "fail"),
        ("mM", "mmol/L", "pass"),
        ("mg/L", "µg mL^{-1}", "pass"),
        ("mg/L", "ppm", "pass"),
        ("mL", "cm^3", "pass"),
        ("days", "d", "pass"),
    ],
)
def test_a_labels_unit_is_compared_with_the_tables_by_its_size(tabled, labelled, status):
    outcome = with_y(f"Time ({tabled})", {"yLabel": f"Time ({labelled})"})
    assert result(outcome, "axis_units").status == status


@pytest.mark.parametrize(
    ("label", "status"),
    [("Mass (g)", "fail"), ("Frequency (%)", "fail"), ("Density", "fail"), ("Plants", "pass")],
)
def test_counts_cannot_be_labelled_as_something_else(label, status):
    assert result(make("histogram", changes={"yLabel": label}), "axis_units").status == status


def test_a_declared_unit_that_overrides_the_tables_is_noted():
    assert "not converted" in notes(with_y("mass_g", data={"units": {"mass_g": "kg"}}))
    assert "not converted" not in notes(with_y("mass_g", data={"units": {"mass_g": "grams"}}))


def test_a_power_of_ten_in_a_headers_unit_is_raised():
    assert words(with_y("Platelets (10^9/L)"), "y-label") == ["Platelets (10⁹/L)"]


def test_the_flag_that_a_finding_suggests_can_be_pasted_into_a_shell():
    assert "--unit 'Drug A'=" in result(with_y("Drug A"), "axis_units").message


def test_a_unit_for_an_unknown_column_is_refused():
    with pytest.raises(Refusal, match="weight"):
        with_y("mass", data={"units": {"weight": "g"}})


SERIES = {
    "series": [{"name": "Control", "values": [3, 4]}, {"name": "Treated", "values": [4, 6]}],
    "labels": ["Low", "High"],
    "units": {"y": "t/ha"},
}


def test_series_take_their_axis_names_from_the_prompt():
    outcome = make({}, None, data=SERIES, prompt="A bar chart of grain yield by nitrogen supply.")
    assert words(outcome, "x-label", "y-label") == ["Nitrogen supply", "Grain yield (t/ha)"]
    assert outcome.delivered.report.verdict == "pass"


def test_series_that_nothing_names_fail_instead_of_getting_a_made_up_label():
    assert "chart.yLabel" in result(make({}, None, data=SERIES), "axis_labels").message


@pytest.mark.parametrize(
    ("typed", "spans"),
    [
        ("CO_{2}", [Span("CO"), Span("2", shift=-1)]),
        ("CO$_2$", [Span("CO"), Span("2", shift=-1)]),
        ("CO<sub>2</sub>", [Span("CO"), Span("2", shift=-1)]),
        ("m^-2", [Span("m"), Span("−2", shift=1)]),
        (r"$\Delta T$ ($^\circ$C)", [Span("Δ T (°C)")]),
        (r"\alpha and \omega", [Span("α and ω")]),
        ("*E. coli* count", [Span("E. coli", italic=True), Span(" count")]),
        ("*K_{m}*", [Span("K", italic=True), Span("m", italic=True, shift=-1)]),
    ],
)
def test_markup_gives_greek_scripts_and_italics(typed, spans):
    assert markup.parse(typed) == spans


@pytest.mark.parametrize(
    "typed",
    [
        "Cost $5 to $10",
        "R&D <5%",
        "body_mass_g",
        "HLA-A*02*01",
        "2 * 3 * 4",
        r"C:\data",
        "<b>x</b>",
        "$5_a or $6_b",
    ],
)
def test_what_is_not_clearly_markup_is_shown_as_typed(typed):
    assert markup.plain(typed) == typed


@pytest.mark.parametrize("text", ["*a*", "x_{1}", r"\alpha", "$a_b$", "m^2", "<i>a</i>", "a\\"])
def test_text_from_a_table_is_never_markup(text):
    assert markup.parse(markup.escape(text)) == [Span(text)]


def test_maths_that_text_cannot_hold_is_refused():
    with pytest.raises(Refusal, match="sqrt"):
        markup.parse(r"$\sqrt{x}$")


def test_a_column_called_x_keeps_its_unit_on_the_y_axis():
    units = {"units": {"x": "kg", "y": "s"}}
    outcome = make({"x": "y", "y": "x"}, table_of(x=[1, 2], y=[3, 4]), data=units)
    assert words(outcome, "x-label", "y-label") == ["y (s)", "x (kg)"]
