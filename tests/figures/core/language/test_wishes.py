"""A word that would change the marks or the numbers is done or refused."""

import pytest

from figures.core.language import apply_feedback, needs_table, read_sentence
from figures.core.language.leftovers import leftover_notes
from figures.core.pipeline import make_figure
from figures.core.spec.answers import answered
from figures.core.tables import TableFile
from proofplate.errors import Question, Refusal
from tests.figures.core.language.making import BIRDS, MASS, SCATTER, WING, asked, read, table
from tests.figures.core.making import statistics, words

BARS = {"type": "bar", "x": "island", "y": MASS}
CELLS = "arm,mouse,speed_um_s\n" + "".join(
    f"{arm},{arm}{mouse},{mouse + cell}\n" for arm in "AB" for mouse in (1, 2, 3) for cell in (0, 4)
)


def drawn(request, text=BIRDS):
    return make_figure(request, {"data": TableFile("t.csv", text.encode())})


@pytest.mark.parametrize(
    "prompt", ["blood glucose by treatment", "blood glucose", "Histogram of glucose"]
)
def test_a_sentence_about_another_table_is_refused_with_the_columns(prompt):
    with pytest.raises(Refusal, match=r"glucose” names no column.*'species', 'island'"):
        drawn(asked(prompt))


def test_the_only_column_left_is_not_taken_for_another_measure():
    assert read("Blood glucose by diet", "diet,mass_g\nOat,4\nRye,7\n").problem
    assert read("Blood glucose by diet", "diet,value\nOat,4\nRye,7\n").request.chart.y == "value"


@pytest.mark.parametrize(
    ("prompt", "name", "value"),
    [
        ("Total mass by island", "sum", 2304),
        ("Bar chart of total mass by island", "sum", 2304),
        ("SUM(mass) by island", "sum", 2304),
        ("Bar chart of median mass by island", "median", 903),
        ("Maximum mass by island", "max", 1300),
        ("Island by average mass", "mean", 768),
    ],
)
def test_a_sentence_says_how_rows_are_combined(prompt, name, value):
    assert statistics(drawn(asked(prompt)))[name, "Skye"] == value


def test_total_is_asked_about_where_it_may_be_part_of_a_name():
    text = "diet,cholesterol (mg/dL)\nOat,100\nOat,120\nRye,150\nRye,170\n"
    request = asked("Total cholesterol by diet")
    with pytest.raises(Question) as raised:
        drawn(request, text)
    request = answered(request, raised.value.answers[0].change)
    assert statistics(drawn(request, text))["mean", "Oat"] == 110


def test_a_number_of_things_adds_up_a_table_of_tallies():
    text = "site,species,count\nN,Tern,10\nN,Gull,30\nS,Tern,4\n"
    assert statistics(drawn(asked("Number of birds by site"), text))["sum", "N"] == 40


@pytest.mark.parametrize(
    "prompt",
    ["Mean speed by arm per mouse", "Speed by arm with SEM, mouse as the unit"],
)
def test_a_sentence_names_the_unit_of_replication(prompt):
    assert statistics(drawn(asked(prompt), CELLS))["n", "A"] == 3


def test_lettered_groups_are_not_taken_for_replicates():
    chart = read("Tumour mass by drug", "Control,Drug A,Drug B\n1,2,3\n2,3,5\n").request.chart
    assert chart.as_given() == {"y": ["Control", "Drug A", "Drug B"]}


def test_a_number_of_mice_counts_each_mouse_once():
    assert statistics(drawn(asked("Number of mice by arm"), CELLS))["count", "A"] == 3


@pytest.mark.parametrize(
    ("wish", "order"),
    [
        ("sorted descending", ["b", "c", "a"]),
        ("from high to low", ["b", "c", "a"]),
        ("sorted by mass", ["a", "c", "b"]),
        ("in alphabetical order", ["a", "b", "c"]),
    ],
)
def test_an_order_is_applied_in_a_sentence_or_as_feedback(wish, order):
    text = "site,dose,mass_g\nc,High,2\na,Low,1\nb,Low,3\n"
    first = asked(f"Mass by site {wish}")
    later = apply_feedback(asked("Mass by site"), wish, table(text))
    assert words(drawn(first, text), "x-tick-label") == order
    assert words(drawn(later, text), "x-tick-label") == order


@pytest.mark.parametrize(
    ("prompt", "quoted"),
    [
        ("Mass by island with error bars", "error bars"),
        ("Mass by island with p values", "p values"),
        ("Mass by island, log-transformed", "log"),
        ("Mass by island, top 2", "top 2"),
        ("Mass by island without outliers", "outliers"),
        ("Mass by island sorted by wing length", "sorted by wing length"),
        ("Mass by island as a percentage", "as a percentage"),
        ("Mass by island and colony", "colony"),
        ("Mass by island, wobbly", "wobbly"),
        ("Standard deviation of mass by island", "deviation of"),
        ("Mean and median mass by island", "Mean and median"),
        ("Moving average of mass over time", "Moving average"),
        ("Mass against wing length, shaped by sex", "shaped by sex"),
        ("Mass against wing length, drop birds where mass > 500", "drop"),
        ("Mass in kg by island", "never converted"),
    ],
)
def test_a_wish_that_cannot_be_met_is_refused_by_name(prompt, quoted):
    assert quoted in read(prompt).problem.message


@pytest.mark.parametrize(
    ("prompt", "changes", "where"),
    [
        ("With SEM, on a log scale", {"error": "sem", "yScale": "log"}, {}),
        ("Median mass, sorted descending", {"aggregate": "median", "sort": "descending"}, {}),
        ("Mass by island and by sex", {"group": "sex"}, {}),
        ("Up to year 2021", {}, {"year": {"max": 2021}}),
        ("Mass of gulls", {}, {"species": ["Gull"]}),
        ("Excluding Mull", {}, {"island": ["Skye"]}),
    ],
)
def test_an_instruction_beside_a_chart_is_followed(prompt, changes, where):
    request = read(prompt, chart=BARS).request
    assert request.chart.as_given() == BARS | changes
    assert request.data.as_given().get("where", {}) == where


@pytest.mark.parametrize(
    "prompt",
    [
        "With an ANCOVA",
        "In separate panels",
        "Normalised to Skye",
        "Only adults",
        "Top 5",
        "Log mass",
    ],
)
def test_or_else_refused_unless_the_prompt_is_said_only_to_describe(prompt):
    assert "readPrompt" in read(prompt, chart=BARS).problem.suggestion
    assert read(prompt, chart=BARS, readPrompt=False).problem is None


@pytest.mark.parametrize(
    "prompt",
    [
        "Shows that only birds on Mull are heavier than 1000 g",
        "Mass in grams at three time points, not previously reported",
        "Birds on Skye are lighter",
        "The drop in mass on Skye, with and without rain",
        "Mass of SD rats, with and without Tern",
        "Expression normalised to GAPDH, as a dose-response curve",
        "A bar chart grouped by island",
    ],
)
def test_a_description_beside_a_chart_changes_nothing(prompt):
    reading = read(prompt, chart=BARS)
    assert (reading.problem, reading.request.data.where) == (None, {})
    assert reading.request.chart.as_given() == BARS


def test_a_prompt_that_repeats_its_chart_costs_no_reading_of_the_table():
    assert not needs_table(asked("Bar chart of body mass by island", chart=BARS))


def test_feedback_is_not_undone_by_the_prompt():
    after = apply_feedback(asked("With SEM", chart=BARS), "no error bars", table())
    assert read_sentence(after, table()).request.chart.as_given() == BARS


def test_feedback_heads_the_legend_and_not_the_figure():
    after = apply_feedback(asked("", chart=SCATTER), 'legend title "Seabird"', table())
    assert after.chart.as_given() == SCATTER | {"legendTitle": "Seabird"}
    assert words(drawn(after), "legend-title") == ["Seabird"]
    assert apply_feedback(after, "colour by sex", table()).chart.legend_title is None


def test_a_new_type_drops_the_old_ones_options_and_says_so():
    before = asked("", chart={"type": "scatter", "x": WING, "y": MASS, "fit": "linear"})
    after = apply_feedback(before, "as a line", table())
    assert after.chart.as_given() == {"type": "line", "x": WING, "y": MASS}
    assert "chart.fit" in leftover_notes(before, after)[0]
    assert apply_feedback(before, "as a line with a trend line", table()).chart.fit == "linear"


def test_removing_a_test_removes_its_pairs():
    before = asked("", chart=BARS | {"compare": "welch", "pairs": [["Skye", "Mull"]]})
    assert apply_feedback(before, "no p values", table()).chart.as_given() == BARS


@pytest.mark.parametrize(
    "feedback", ["remove where sex is f", "add SEM for Gull", "remove the bars, log y axis"]
)
def test_feedback_is_not_read_as_something_else(feedback):
    with pytest.raises(Refusal, match="not understood"):
        apply_feedback(asked("", chart=BARS), feedback, table())


@pytest.mark.parametrize("names", ["WT,WT,WT,KO,KO,KO", "WT_1,WT_2,WT_3,KO_1,KO_2,KO_3"])
@pytest.mark.parametrize("prompt", ["Mean WT and KO over time", "Mean mass over time by genotype"])
def test_a_sentence_names_all_of_a_groups_replicates(names, prompt):
    text = f"Time (h),{names}\n24,1,2,3,1,2,2\n48,4,9,11,6,3.3,2.8\n"
    assert statistics(drawn(asked(prompt), text))["mean", "WT, 48"] == 8


@pytest.mark.parametrize(
    ("prompt", "how"),
    [("Map of total cases by country", "sum"), ("Map of number of labs by country", "count")],
)
def test_a_sentence_says_how_a_regions_rows_are_combined(prompt, how):
    assert read(prompt, "country,cases\nPeru,3\nPeru,4\nChad,1\n").request.map.aggregate == how


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("BMI of non-smokers by site", "non"),
        ("BMI by site in obese patients", "in obese"),
        ("BMI by site among the elderly", "elderly"),
        ("Mean BMI by age decade", "decade"),
    ],
)
def test_a_subset_or_a_band_that_the_table_does_not_hold_is_refused(prompt, words):
    rows = (f"{'AB'[n % 2]},{20 + 3 * n},{20.5 + n},{['yes', 'no'][n % 3 % 2]}" for n in range(20))
    assert words in read(prompt, "\n".join(["site,age,bmi,smoker", *rows])).problem.message


def test_a_density_is_not_drawn_as_boxes():
    rows = "".join(f"{20 + 1.5 * n},{['yes', 'no'][n % 2]}\n" for n in range(20))
    assert (
        "density plot" in read("Density of age by smoker", "age,smoker\n" + rows).problem.suggestion
    )
    assert (
        read("Density plot of age by smoker", "age,smoker\n" + rows).request.chart.type == "density"
    )
