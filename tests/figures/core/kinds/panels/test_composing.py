"""Layout, letters, shared colours and what is returned."""

import csv
import io
import json
from pathlib import Path

import pytest
from lxml import etree
from pdfminer.high_level import extract_pages
from pdfminer.layout import LTChar, LTContainer

from figures.core.delivery.bundle import bundle
from figures.core.graphics.geometry import POINTS_PER_MM
from figures.core.graphics.page import page_for
from figures.core.kinds.map.readback import read_swatches
from figures.core.kinds.panels.grid import default_layout, read_layout
from figures.core.kinds.panels.heights import Need, row_heights
from figures.core.qa.series_styles import look_of
from figures.core.scene.model import Shape, Text
from figures.core.spec.normalised import Spec
from figures.core.spec.request import FigureRequest
from proofplate.errors import Refusal
from tests.figures.core.kinds.panels.making import BAR, BOX, LINE, SCATTER, changed, compose, good
from tests.figures.core.making import notes, result, statistics, words

QUICK = {"qa": {"enabled": False}}


def looks(panel, role):
    return [look_of(shape) for shape in panel.subject.scene.find(Shape, role)]


def test_panels_make_one_flat_svg_at_the_journals_width():
    outcome = good()
    subject = outcome.delivered.subject
    root = etree.fromstring(subject.files.svg)
    ids = root.xpath("//@id")
    assert outcome.delivered.report.verdict == "pass"
    assert root.get("width") == "183mm"
    assert len(ids) == len(set(ids))
    assert not root.findall(".//{*}svg")
    assert b"scale(" not in subject.files.svg
    assert words(outcome, "panel-letter") == ["a", "b", "c"]


def test_an_independent_reader_finds_the_text_unscaled_in_the_pdf():
    def letters(item):
        if isinstance(item, LTChar):
            yield item
        elif isinstance(item, LTContainer):
            for inner in item:
                yield from letters(inner)

    [page] = extract_pages(io.BytesIO(good().delivered.subject.files.pdf))
    sizes = {round(letter.size, 1) for letter in letters(page) if letter.upright}
    assert page.width == pytest.approx(183 * POINTS_PER_MM, abs=0.02)
    assert sizes <= {5, 6, 7, 8}
    assert {6, 7, 8} <= sizes


def test_axes_line_up_down_a_column_and_along_a_row():
    scene = good().delivered.subject.scene
    a, b, c = (line.box for line in scene.find(Shape, "y-axis"))
    assert a.left == pytest.approx(c.left, abs=0.3)
    assert (a.top, a.bottom) == pytest.approx((b.top, b.bottom), abs=0.3)


def test_a_group_keeps_its_colour_and_marker_where_it_stands_alone():
    a, b, c = good().delivered.subject.panels
    oat, rye = looks(a, "points")
    assert looks(c, "points") == [rye] != [oat]
    assert [look.color for look in looks(b, "bar")] == [oat.color, rye.color]


def test_a_shared_legend_is_drawn_once_and_in_no_panel():
    assert words(good(), "legend-label") == ["Oat", "Rye"]
    assert not any(
        x.subject.scene.find(Text, "legend-label") for x in good().delivered.subject.panels
    )


def test_a_colour_chosen_in_one_panel_serves_all_and_an_ungrouped_chart_borrows_none():
    rye = changed(BOX, x="day") | {"data": {"where": {"species": "Rye"}}}
    outcome = compose(BAR, changed(SCATTER, colors={"Rye": "#aa0000"}), BOX, rye, **QUICK)
    bar, scatter, everyone, only_rye = outcome.delivered.subject.panels
    colors = [look.color for look in looks(bar, "bar")]
    assert colors == [look.color for look in looks(scatter, "points")]
    assert colors[1] == looks(only_rye, "points")[0].color == "#aa0000"
    assert looks(everyone, "points")[0].color not in colors


@pytest.mark.parametrize(
    ("journal", "printed", "size", "is_below"),
    [("science", ["A", "B"], 10, False), ("ieee", ["(a)", "(b)"], 9, True)],
)
def test_letters_follow_the_journal(journal, printed, size, is_below):
    outcome = compose(SCATTER, BOX, journal=journal, **QUICK)
    subject = outcome.delivered.subject
    letter = subject.scene.find(Text, "panel-letter")[0]
    assert words(outcome, "panel-letter") == printed
    assert letter.runs[0].size == pytest.approx(size, abs=0.01)
    assert (letter.box.top > subject.parts[0].cell.bottom) == is_below


def test_the_height_follows_the_content_up_to_the_journals_limit():
    def height_mm(*panels, **request):
        subject = compose(*panels, **request, **QUICK).delivered.subject
        return round(subject.scene.page.height / POINTS_PER_MM)

    assert height_mm(BOX, BOX) < 90
    assert height_mm(BOX, BOX, BOX, column="single", layout=["a", "b", "c"]) == 170
    assert height_mm(BOX, BOX, heightMm=50) == 50


def test_rows_that_can_give_way_do_so_first():
    rigid, elastic = Need(range(1), 100, 100), Need(range(1, 2), 100, 60)
    assert row_heights([rigid, elastic], 2, 10, 170) == pytest.approx([100, 70])
    assert row_heights([rigid, elastic], 2, 10, 80) == pytest.approx([50, 30])
    assert row_heights([Need(range(2), 110, 110)], 2, 10, 100) == pytest.approx([50, 50])


@pytest.mark.parametrize(
    ("count", "journal", "column", "expected"),
    [
        (3, "nature", "double", ["abc"]),
        (4, "nature", "double", ["ab", "cd"]),
        (5, "nature", "double", ["abc", "de."]),
        (2, "science", "single", ["a", "b"]),
    ],
)
def test_the_default_layout_suits_the_width(count, journal, column, expected):
    assert default_layout(count, page_for(Spec(journal=journal, column=column))) == expected


def test_rows_of_different_lengths_share_the_width():
    grid = read_layout(["A B", "cde"], 5)
    assert [len(slot.columns) for slot in grid.slots] == [3, 3, 2, 2, 2]


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        (["ab", "ca"], "a is not one rectangle"),
        (["aba", "ccc"], "a is not one rectangle"),
        (["a", "b", "a", "c"], "a is not one rectangle"),
        (["aa", "ab", "cc"], "a is not one rectangle"),
        (["ab"], "leaves out panel c"),
        (["ab", "cd"], "names 'd'"),
        (["abc", ".."], "Row 2 of the layout has no panel"),
        (["a" * 30 + "bc"], "less than 12 mm wide"),
    ],
)
def test_a_bad_layout_is_refused(layout, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        compose(BOX, BOX, BOX, layout=layout)
    assert refused.value.field.startswith("layout")


def test_too_many_panels_are_refused_by_the_limits_name():
    with pytest.raises(Refusal, match="PROOFPLATE_MAX_PANELS"):
        FigureRequest.parse({"panels": [{}] * 27})


@pytest.mark.parametrize(
    ("panel", "field", "cause"),
    [
        (changed(BOX, y="girth"), "panels.1.chart.y", "Panel b: The table has no column"),
        ({"version": "0" * 32}, "panels.1.version", "belongs to a server"),
        ({"image": "a.png", "chart": {"x": "day"}}, "panels.1", "not `chart`"),
        (
            {"figureStyle": "scientific_illustration", "prompt": "a cell"},
            "panels.1.illustration",
            "No image model",
        ),
    ],
)
def test_a_refusal_names_its_panel(panel, field, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        compose(BOX, panel)
    assert refused.value.field == field


def test_statistics_notes_and_source_data_come_under_each_letter():
    outcome = good()
    rows = list(csv.DictReader(io.StringIO(outcome.delivered.evidence.source_data().decode())))
    assert statistics(outcome)["n", "a: Rye"] == 6
    assert statistics(outcome)["mean", "b: Oat, 10"] == 20
    assert "Panel a: 12 of 13 rows are plotted" in notes(outcome)
    assert [sum(row["panel"] == letter for row in rows) for letter in "abc"] == [12, 13, 7]
    assert rows[0] == {
        "panel": "a",
        "height_cm": "2",
        "mass_g": "11",
        "species": "Oat",
        "dose_mg": "",
    }


def test_a_repair_reaches_only_its_own_panel_and_is_listed():
    outcome = compose(changed(SCATTER, title="Mass"), changed(LINE, title="Seperate doses"))
    [repair] = outcome.delivered.repairs
    assert (repair.check, repair.after) == ("spelling", {"panels.1.chart.title": "Separate doses"})
    assert words(outcome, "title") == ["Mass", "Separate doses"]
    assert any("Panel b: “Seperate”" in each.message for each in outcome.attempts[0].report.results)
    assert bundle(outcome).sidecar.spec["panels"][1]["chart"]["title"] == "Separate doses"


def test_required_text_may_be_in_any_panel_unless_a_panel_requires_it():
    wanting = BOX | {"constraints": {"mustInclude": ["Height"]}}
    constraints = {"mustInclude": ["Height"], "mustNotChange": ["height_cm"]}
    outcome = compose(SCATTER, wanting, constraints=constraints)
    assert result(outcome, "must_not_change").status == "pass"
    assert result(outcome, "must_include").message == "Panel b: The figure does not show “Height”."


def test_a_diagram_and_a_map_bring_their_own_checks():
    flow = {"diagram": {"source": "graph LR; A[Assessed (n=9)] --> B[Randomised (n=12)]"}}
    sites = [{"lon": 5.3, "lat": 60.4}, {"lon": -2.1, "lat": 57.1}, {"lon": 8.4, "lat": 55.5}]
    outcome = compose(flow, {"data": {"rows": sites}, "map": {}}, BOX, layout=["aa", "bc"])
    assert result(outcome, "flow_counts").status == "fail"
    assert result(outcome, "flow_counts").message.startswith("Panel a: ")
    assert result(outcome, "scale_bar").status == result(outcome, "data_fidelity").status == "pass"


@pytest.mark.slow
def test_the_example_passes_and_replays(tmp_path, capsys):
    from proofplate.cli import main

    example = Path(__file__).parents[5] / "examples" / "panels.json"
    assert main(["figure", str(example), "--out", str(tmp_path / "first")]) == 0
    capsys.readouterr()
    sidecar = tmp_path / "first" / "figure.sidecar.json"
    assert main(["replay", str(sidecar), "--out", str(tmp_path / "again"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["identical"]


@pytest.mark.slow
def test_a_diagram_across_the_page_lies_flat_unless_it_has_a_direction():
    def height(**diagram):
        flow = {"source": "digraph { Collect -> Extract -> Sequence -> Align -> Count }"}
        outcome = compose({"diagram": flow | diagram}, SCATTER, BAR, layout=["aa", "bc"])
        assert outcome.delivered.report.verdict == "pass"
        return outcome.delivered.subject.parts[0].cell.height

    assert height() < height(direction="TB") / 2


@pytest.mark.parametrize("colors", [None, {"Rye": "#aa0000"}])
def test_a_map_gives_a_group_the_colour_that_it_has_in_the_charts(colors):
    fields = [{"lon": 5.3, "lat": 60.4, "crop": "Rye"}, {"lon": 8.4, "lat": 55.5, "crop": "Flax"}]
    sites = {"data": {"rows": fields}, "map": {"color": "crop", "colors": colors}}
    outcome = compose(SCATTER, sites)
    chart, on_map = outcome.delivered.subject.panels
    oat, rye = (look.color for look in looks(chart, "points"))
    keys = {name: key.fill.hex for key, name in read_swatches(on_map.subject.scene)}
    assert keys["Rye"] == rye == (colors or keys)["Rye"]
    assert keys["Flax"] not in {oat, rye}
    assert outcome.delivered.report.verdict == "pass"
