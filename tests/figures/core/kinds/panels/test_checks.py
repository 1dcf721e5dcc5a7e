"""Each fault is planted in the delivered SVG."""

import pytest

from tests.figures.core.kinds.panels.making import (
    BAR,
    BOX,
    SCATTER,
    TamperedPanels,
    changed,
    compose,
    good,
)
from tests.figures.core.making import result


@pytest.fixture
def svg():
    return TamperedPanels(good())


@pytest.mark.parametrize(
    "check",
    ["panel_letters", "panel_alignment", "group_colors", "legend", "font_size", "journal_rules"],
)
def test_a_good_figure_passes(check):
    assert result(good(), check).status == "pass"


def test_a_moved_point_is_found_in_its_panel_at_its_place_on_the_page(svg):
    point = svg.within("c", "points")[0][0]
    point.set("y", str(float(point.get("y")) + 6))
    finding = svg.check("data_fidelity")
    assert finding.status == "fail"
    assert finding.message.startswith("Panel c: ")
    assert svg.subject.parts[2].cell.contains(finding.boxes[0])


def test_a_lost_unit_is_found_in_its_panel(svg):
    svg.within("b", "y-label")[0].text = "Mass"
    assert svg.check("axis_units").message == "Panel b: The y axis does not show its unit, g."


def test_a_panel_that_leaves_its_cell_is_clipped_though_it_is_on_the_page(svg):
    svg.group("panel-a").set("transform", "translate(40 12)")
    finding = svg.check("clipping")
    assert (finding.status, finding.message[:8]) == ("fail", "Panel a:")


def test_a_scaled_panel_has_illegal_text(svg):
    svg.group("panel-b").set("transform", svg.group("panel-b").get("transform") + " scale(0.6)")
    finding = svg.check("font_size")
    assert (finding.status, finding.message[:8]) == ("fail", "Panel b:")


def test_text_of_no_panel_that_collides_is_found_on_the_whole_page(svg):
    letter = svg.one("panel-letter")
    svg.add("text", "note", x=letter.get("x"), y=letter.get("y"), font_size=7)
    assert svg.check("text_collision").status == "fail"
    assert svg.check("panel_letters").message == "Something on the page belongs to no panel."


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda letter: letter.getparent().remove(letter), "not lettered “a”"),
        (lambda letter: setattr(letter, "text", "A"), "not lettered “a”"),
        (lambda letter: letter.set("x", "120"), "not lettered “a”"),
        (lambda letter: letter.set("font-size", "7"), "not 8 pt bold"),
        (lambda letter: letter.set("font-weight", "normal"), "not 8 pt bold"),
    ],
)
def test_a_wrong_letter_fails(svg, spoil, said):
    spoil(svg.one("panel-letter"))
    finding = svg.check("panel_letters")
    assert finding.status == "fail"
    assert said in finding.message


def test_axes_out_of_line_warn(svg):
    cell = svg.subject.parts[0].cell
    svg.group("panel-a").set("transform", f"translate({cell.left - 3} {cell.top})")
    assert svg.check("panel_alignment").status == "warn"


def test_a_recoloured_group_disagrees_with_the_other_panels_and_the_legend(svg):
    svg.within("b", "bar")[0].attrib.update({"fill": "#009e73", "stroke": "#009e73"})
    assert "“Oat” looks one way in panel a" in svg.check("group_colors").message
    finding = svg.check("legend")
    assert (finding.status, finding.repair) == ("fail", {"panels.1.chart.colors": None})


def test_a_shared_legend_that_is_missing_misnamed_or_misplaced_fails(svg):
    first, second = svg.all("legend-label")
    first.text, second.text = second.text, first.text
    assert "does not look like its marks" in svg.check("legend").message
    svg = TamperedPanels(good())
    svg.group("legend").set("transform", "translate(0 -100)")
    assert svg.check("legend").message == "The shared legend covers a panel."
    svg.remove("legend-label")
    assert "has no key for “Oat”" in svg.check("legend").message


def test_clashing_colours_under_a_shared_legend_are_repaired():
    first, second = (
        changed(x, colors={"Oat": c}) for x, c in ((SCATTER, "#aa0000"), (BAR, "navy"))
    )
    outcome = compose(first, second, sharedLegend=True)
    assert [repair.after for repair in outcome.delivered.repairs] == [
        {"panels.1.chart.colors": None}
    ]
    assert outcome.delivered.report.verdict == "pass"


def test_a_figure_that_is_too_tall_is_brought_within_the_rules():
    outcome = compose(BOX, BOX, heightMm=200)
    assert [repair.after for repair in outcome.delivered.repairs] == [{"heightMm": 170}]
