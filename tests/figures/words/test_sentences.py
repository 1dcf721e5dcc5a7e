import pytest

from figures.pipeline import make_figure
from figures.router import route
from figures.spec.request import FigureRequest
from figures.tables import TableFile, load_table
from figures.words import apply_feedback, read_sentence
from proofplate.errors import Refusal

BIRDS = """\
species,island,wing_length_mm,bill_length_mm,body_mass_g,sex,year
Tern,Skye,251,31,101,f,2020
Tern,Mull,262,33,112,m,2021
Gull,Skye,402,52,903,f,2020
Gull,Mull,415,55,1010,m,2022
Skua,Skye,390,49,1300,f,2021
Skua,Mull,399,50,1410,m,2022
"""
NATIONS = "country,continent,year,lifeExp,pop,gdpPercap\nPeru,Americas,2007,70,2e7,7e3\n"
QUAKES = "lat,long,depth_km,mag,station\n-20,181,562,4.8,Suva\n-21,182,650,4.2,Apia\n"
MASS, WING = "body_mass_g", "wing_length_mm"
SCATTER = {"type": "scatter", "x": WING, "y": MASS, "group": "species"}


def table(text=BIRDS):
    return load_table(FigureRequest().data, TableFile("t.csv", text.encode()))


def asked(prompt, **more):
    return FigureRequest.parse({"prompt": prompt, "data": {"file": "t.csv"}} | more)


def read(prompt, text=BIRDS, **more):
    return read_sentence(asked(prompt, **more), table(text))


@pytest.mark.parametrize(
    ("prompt", "chart"),
    [
        ("Body mass against wing length by species", {"x": WING, "y": MASS, "group": "species"}),
        (
            "Please plot mass vs. wing length, coloured by sex",
            {"x": WING, "y": MASS, "group": "sex"},
        ),
        ("Scatter plot of body_mass_g versus wing_length_mm for each species.", SCATTER),
        ("Relationship between wing length and body mass", {"x": WING, "y": MASS}),
        ("How does body mass vary with wing length?", {"x": WING, "y": MASS}),
        ("A box plot of body mass by island", {"type": "box", "x": "island", "y": MASS}),
        ("Body mass by species and sex", {"x": "species", "y": MASS, "group": "sex"}),
        ("Histogram of mass with 12 bins", {"type": "histogram", "x": MASS, "bins": 12}),
        ("Distribution of body mass", {"type": "histogram", "x": MASS}),
        ("Histogram of mass by sex", {"type": "histogram", "x": MASS, "group": "sex"}),
        ("Number of birds per island", {"x": "island"}),
        ("Mean body mass by species with SEM", {"x": "species", "y": MASS, "error": "sem"}),
        ("Body mass over time", {"x": "year", "y": MASS}),
        ("Mass against log wing length", {"x": WING, "y": MASS, "xScale": "log"}),
        (
            "Wing length and bill length against mass",
            {"x": MASS, "y": [WING, "bill_length_mm"]},
        ),
        (
            'Mass against wing length with a trend line, log y axis, titled "Mass by bars"',
            {"x": WING, "y": MASS, "fit": "linear", "yScale": "log", "title": "Mass by bars"},
        ),
        (
            "Heatmap of mass by island and species",
            {"type": "heatmap", "x": "island", "y": "species", "value": MASS},
        ),
        ("Violin plot, not a bar chart, of mass by sex", {"type": "violin", "x": "sex", "y": MASS}),
    ],
)
def test_a_sentence_becomes_a_chart(prompt, chart):
    reading = read(prompt)
    assert (reading.is_understood, reading.request.chart.as_given()) == (True, chart)


@pytest.mark.parametrize(
    ("words", "where"),
    [
        ("in 2021", {"year": 2021}),
        ("since 2021", {"year": {"min": 2021}}),
        ("from 2020 to 2021", {"year": {"min": 2020, "max": 2021}}),
        ("for Tern and Gull", {"species": ["Tern", "Gull"]}),
        ("on Skye, excluding skua", {"island": ["Skye"], "species": ["Tern", "Gull"]}),
        ("where sex is f", {"sex": "f"}),
    ],
)
def test_a_sentence_picks_rows(words, where):
    request = read(f"Mass against wing length {words}").request
    assert (request.chart.x, request.data.as_given()["where"]) == (WING, where)


@pytest.mark.parametrize(
    ("words", "where"),
    [
        ("for gulls", {"species": ["Gull"]}),
        ("for non-Gull birds", {"species": ["Tern", "Skua"]}),
        ("without Gull, not Tern", {"species": ["Skua"]}),
        ("in 2020 and 2022", {"year": [2020, 2022]}),
        ("between 2020 and 2022", {"year": {"min": 2020, "max": 2022}}),
        ("after 2020, until 2021", {"year": {"min": 2021, "max": 2021}}),
        ("excluding 2021", {"year": [2020, 2022]}),
        ("in the 2020s", {"year": {"min": 2020, "max": 2029}}),
        ("where bill length > 49", {"bill_length_mm": {"min": 50}}),
        ("with body mass below 1,010 g", {MASS: {"max": 903}}),
        ("where mass is at least 112 and mass < 1000", {MASS: {"min": 112, "max": 1000}}),
    ],
)
def test_rows_are_picked_as_people_say_it(words, where):
    reading = read(f"Mass against wing length {words}")
    assert (reading.problem, reading.request.data.as_given()["where"]) == (None, where)


@pytest.mark.parametrize(
    ("prompt", "quoted"),
    [
        ("Mass against wing length for birds heavier than 400 g", "than 400"),
        ("Mass against wing length with mass above 1 kg", "above 1"),
        ("Mass against wing length, only adults", "only adults"),
        ("Gull mass by sex", "Gull"),
        ("Total mass by island", "Total"),
        ("Bar chart of median mass by island", "median"),
        ("Change in mass by island", "Change in"),
        ("Ratio of wing length to mass by species", "Ratio of"),
        ("Mass by species in Wales", "in Wales"),
        ("Mass against wing length with a quadratic fit", "quadratic fit"),
        ("Mass against wing length, one panel per island", "panel per"),
        ("Pie chart of species", "Pie chart"),
        ("Wing length, mass and tail span by species", "tail span"),
        ("Map of nests coloured by clutch", "coloured by clutch"),
    ],
)
def test_words_that_would_change_the_figure_are_never_skipped(prompt, quoted):
    reading = read(prompt)
    assert not reading.is_understood
    assert f"“{quoted}" in reading.problem.message


def test_words_that_only_describe_are_quoted_in_a_note():
    trial = "diet,gain_g\nOat,4\nOat,5\nRye,7\nRye,6\n"
    reading = read("Gain of non-laying hens by diet after 6 weeks", trial)
    assert reading.request.chart.as_given() == {"x": "diet", "y": "gain_g"}
    assert reading.notes[1].endswith("“non-laying hens”, “after 6 weeks”.")
    assert len(read("Please plot the mean body mass for each species").notes) == 1


@pytest.mark.parametrize(
    ("prompt", "chart"),
    [
        ("Is mass correlated with wing length?", {"x": WING, "y": MASS}),
        ("Mass on the x axis and wing length on the y axis", {"x": MASS, "y": WING}),
        ("Mass over time for Tern and Gull", {"x": "year", "y": MASS, "group": "species"}),
        ("Kaplan-Meier curves by sex", {"type": "survival", "group": "sex"}),
        ("Histogram of log mass", {"type": "histogram", "x": MASS, "xScale": "log"}),
        ("Mass by sex, paired by species", {"x": "sex", "y": MASS, "subject": "species"}),
    ],
)
def test_each_column_gets_the_role_that_the_sentence_gives_it(prompt, chart):
    assert read(prompt).request.chart.as_given() == chart


def test_a_prompt_sets_the_options_of_series_until_they_are_changed():
    data = {"series": [{"name": "Yield", "values": [3, 50]}], "labels": ["a", "b"]}
    first = asked('Bar chart, log y axis, titled "Harvest"', data=data)
    chart = {"type": "bar", "title": "Harvest"}
    assert read_sentence(first, None).request.chart.as_given() == chart | {"yScale": "log"}
    after = read_sentence(apply_feedback(first, "no log y axis", None), None)
    assert after.request.chart.as_given() == chart
    assert after.notes[0].startswith("Not taken from the prompt")


def test_rows_that_feedback_left_out_stay_out():
    first = apply_feedback(asked("", chart=SCATTER), "remove Gull", table())
    assert apply_feedback(first, "don't show Tern", table()).data.where == {"species": ["Skua"]}


def test_a_diagrams_closing_options_are_not_steps():
    prompt = 'Show the dogma: DNA -> RNA -> protein, left to right, titled "Flow". For Nature'
    request = read_sentence(FigureRequest(prompt=prompt), None).request
    assert (request.diagram.nodes, request.journal) == (["DNA", "RNA", "Protein"], "nature")
    assert (request.diagram.direction, request.diagram.title) == ("LR", "Flow")


def test_arrows_keep_their_meaning():
    request = read_sentence(FigureRequest(prompt="A <- B <-> C -| D -->|yes| E"), None).request
    assert request.diagram.as_given()["edges"] == [
        ["B", "A"],
        {"from": "B", "to": "C", "arrow": "both"},
        {"from": "C", "to": "D", "arrow": "inhibit"},
        ["D", "E", "yes"],
    ]


@pytest.mark.parametrize(
    "prompt",
    [
        "Diagram of a cell: nucleus, wall, ribosomes",
        "CONSORT flow diagram: 120 assessed, 20 excluded, 100 randomised",
        "Flowchart of screening, then if eligible randomise, otherwise exclude",
    ],
)
def test_a_list_that_is_no_chain_is_not_drawn_as_one(prompt):
    assert "makes none up" in read_sentence(FigureRequest(prompt=prompt), None).problem.message


def test_labels_are_the_steps_of_a_workflow():
    request = FigureRequest.parse({"prompt": "Our workflow", "data": {"labels": ["Cut", "Fix"]}})
    assert read_sentence(request, None).request.diagram.edges == [["Cut", "Fix"]]


def test_abbreviated_columns_are_found_by_their_words():
    chart = read(
        "Life expectancy against GDP per capita, sized by population", NATIONS
    ).request.chart
    assert (chart.y, chart.x, chart.size) == ("lifeExp", "gdpPercap", "pop")


@pytest.mark.parametrize(
    ("prompt", "text", "expected"),
    [
        (
            "World map of life expectancy by country",
            NATIONS,
            {"region": "country", "value": "lifeExp"},
        ),
        (
            "Map the quakes coloured by depth and sized by magnitude",
            QUAKES,
            {"color": "depth_km", "size": "mag"},
        ),
    ],
)
def test_a_sentence_becomes_a_map(prompt, text, expected):
    assert read(prompt, text).request.map.as_given() == expected


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("Mass against tail span", "“tail span” names no column"),
        ("Length by species", "could be any of"),
        ("Mass against wing length by colony", "“colony” names no column"),
        ("Mass against wing length by species and sex", "also be split by 'sex'"),
        pytest.param("mass," * 100, "lists more than", id="a long list"),
    ],
)
def test_a_sentence_that_half_fits_the_table_is_refused_rather_than_guessed(prompt, said):
    with pytest.raises(Refusal, match=said):
        make_figure(asked(prompt), {"data": TableFile("t.csv", BIRDS.encode())})


def test_a_prompt_that_names_nothing_leaves_the_choice_to_the_table_and_says_so():
    outcome = make_figure(asked("For our thesis"), {"data": TableFile("t.csv", BIRDS.encode())})
    assert "does not say which columns" in outcome.notes[0]


def test_a_field_outranks_the_prompt_and_the_notes_show_what_was_read():
    reading = read("Bar chart of mass by sex for Nature", chart={"type": "box"})
    assert (reading.request.chart.type, reading.request.journal) == ("box", "nature")
    assert 'chart.x = "sex"' in reading.notes[0]


@pytest.mark.parametrize(
    ("prompt", "edges"),
    [
        ("A -> B -> C", [["A", "B"], ["B", "C"]]),
        ("Flowchart: collect → wash; wash → dry.", [["Collect", "Wash"], ["Wash", "Dry"]]),
        ("A -> B, B -(yes)-> C & D", [["A", "B"], ["B", "C", "yes"], ["B", "D", "yes"]]),
        ("Seen (n = 1,200, all) --> mRNA", [["Seen (n = 1,200, all)", "mRNA"]]),
        ("Draw a flowchart of mix, then heat", [["Mix", "Heat"]]),
        (
            "Workflow with the steps: cut, fix and stain, scan",
            [["Cut", "Fix and stain"], ["Fix and stain", "Scan"]],
        ),
    ],
)
def test_a_sentence_becomes_a_diagram(prompt, edges):
    assert read_sentence(FigureRequest(prompt=prompt), None).request.diagram.edges == edges


def test_a_prompt_may_hold_mermaid():
    request = FigureRequest(prompt="Draw this:\n```mermaid\ngraph LR\n a --> b\n```")
    assert read_sentence(request, None).request.diagram.source == "graph LR\n a --> b"


def test_a_diagram_that_is_only_described_is_not_made_up():
    with pytest.raises(Refusal, match="makes none up"):
        make_figure(FigureRequest(prompt="A diagram of the carbon cycle"))


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("log y axis, legend below", {"yScale": "log", "legend": "bottom"}),
        (
            "Please make the x-axis logarithmic and remove the legend.",
            {"xScale": "log", "legend": "none"},
        ),
        ("put the legend in the top left corner", {"legend": "upper left"}),
        ("y from 0 to 2000; add a trend line", {"yRange": [0, 2000], "fit": "linear"}),
        ('label the x axis "Wing, flat (mm)"', {"xLabel": "Wing, flat (mm)"}),
        ("change the title to Seabirds in 2021", {"title": "Seabirds in 2021"}),
        ("swap the axes", {"x": MASS, "y": WING}),
        ("colour by sex instead", {"group": "sex"}),
        ("put bill length on the x axis", {"x": "bill_length_mm"}),
        ("y axis from 1,000 to 2,000", {"yRange": [1000, 2000]}),
        ("make Tern red", {"colors": {"Tern": "red"}}),
        ("add a horizontal line at 500", {"referenceLines": [{"y": 500}]}),
    ],
)
def test_feedback_changes_what_it_names_and_nothing_else(words, changes):
    before = asked("", chart=SCATTER)
    assert apply_feedback(before, words, table()) == asked("", chart=SCATTER | changes)


def test_feedback_sets_units_journal_and_rows():
    after = apply_feedback(asked("", chart=SCATTER), "y is in kg, only Gull, for PLOS", table())
    assert (after.data.units, after.data.where, after.journal) == (
        {"y": "kg"},
        {"species": ["Gull"]},
        "plos",
    )


def test_feedback_builds_on_what_a_sentence_asked_for():
    after = apply_feedback(asked("Mass against wing length, log y axis"), "no log y axis", table())
    assert after.chart.as_given() == {"x": WING, "y": MASS}


@pytest.mark.parametrize("words", ["log y axis, and make it pop", "add error bars", "  ", "no"])
def test_feedback_is_applied_whole_or_not_at_all(words):
    with pytest.raises(Refusal, match="not understood, so nothing was changed"):
        apply_feedback(asked("", chart=SCATTER), words, table())


ROWS = {"data": {"rows": [{"a": 1}]}}


@pytest.mark.parametrize(
    ("request_", "kind", "style"),
    [
        (ROWS, "charts", "chart"),
        (ROWS | {"prompt": "Watercolour sales by year, as a heat map"}, "charts", "chart"),
        (ROWS | {"prompt": "Map of sites"}, "maps", "map"),
        (ROWS | {"prompt": "Sales in watercolour style"}, "illustrations", "chart"),
        (ROWS | {"prompt": "In watercolour style", "preferredEngine": "vector"}, "charts", "chart"),
        (ROWS | {"preferredEngine": "image"}, "illustrations", "chart"),
        ({"prompt": "A -> B"}, "diagrams", "diagram"),
        ({"prompt": "A photorealistic leaf"}, "illustrations", "illustration"),
        ({"prompt": "A picture of a bar chart of sales"}, "charts", "chart"),
        ({"prompt": "A leaf", "inputImagePath": "a.png"}, "illustrations", "illustration"),
        ({"figureStyle": "scientific_map"}, "maps", "map"),
    ],
)
def test_the_router_prefers_vectors_and_infers_the_style(request_, kind, style):
    chosen = route(FigureRequest.parse(request_))
    assert (chosen.kind, chosen.style) == (kind, f"scientific_{style}")


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({"prompt": "Our results"}, "data"),
        ({"prompt": "A bar chart of sales"}, "data"),
        ({"figureStyle": "scientific_chart", "diagram": {"source": "graph LR"}}, "figureStyle"),
        ({"map": {}, "diagram": {}}, "diagram"),
        (
            {"figureStyle": "scientific_illustration", "preferredEngine": "vector"},
            "preferredEngine",
        ),
    ],
)
def test_a_request_that_cannot_be_met_never_falls_back_to_an_image_model(request_, field):
    with pytest.raises(Refusal) as refusal:
        make_figure(FigureRequest.parse(request_))
    assert refusal.value.field == field


def test_a_unit_and_a_label_stay_with_their_column():
    data = {"file": "t.csv", "units": {"value": "years"}}
    before = asked("", data=data, map={"value": "lifeExp", "valueLabel": "Life"})
    after = apply_feedback(before, "colour by population", table(NATIONS))
    assert (after.map.as_given(), after.data.units) == ({"value": "pop"}, {})

    chart = SCATTER | {"xLabel": "Wing", "referenceLines": [{"y": 500}]}
    before = asked("", data={"file": "t.csv", "units": {"x": "mm"}}, chart=chart)
    after = apply_feedback(before, "swap the axes", table())
    assert (after.data.units, after.chart.y_label) == ({"y": "mm"}, "Wing")
    assert after.chart.reference_lines[0].x == 500


def test_a_sentence_says_which_value_is_the_event():
    chart = read(
        "Survival curves by sex, status 2 is the event", "days,status,sex\n1,2,f\n"
    ).request
    assert (chart.chart.event, chart.chart.event_value, chart.chart.group) == ("status", "2", "sex")
