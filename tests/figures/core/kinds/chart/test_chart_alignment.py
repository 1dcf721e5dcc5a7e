"""What a chart does to sit beside others in a figure of panels."""

import pytest

from figures.core.graphics.page import page_for
from figures.core.graphics.svg.writer import SvgWriter
from figures.core.kinds.chart.drawing.keys import draw_legend, shared_legend
from figures.core.kinds.chart.engine import prepare
from figures.core.qa.series_styles import look_of, series_keys
from figures.core.scene.model import Shape
from figures.core.scene.svg_reader import read_svg
from figures.core.spec.normalised import Spec
from figures.core.tables import TableFile
from tests.figures.core.making import CHARTS, PLANTS


def drawn(chart, look, **request):
    spec = Spec.parse({"journal": "nature", "chart": CHARTS[chart], "look": look} | request)
    prepared = prepare(spec, {"data": TableFile("plants.csv", PLANTS.encode())})
    return prepared.draw(prepared.spec, page_for(spec)).subject


@pytest.mark.parametrize("chart", CHARTS)
def test_charts_given_the_same_margins_have_their_axes_in_the_same_place(chart):
    scene = drawn(chart, {"margins": [50, 30, 60, 40]}, heightMm=70).scene
    x, y = (scene.find(Shape, role)[0].box for role in ("x-axis", "y-axis"))
    found = [x.left, y.top, scene.page.width - x.right, scene.page.height - y.bottom]
    assert found == pytest.approx([50, 30, 60, 40], abs=0.01)


def test_margins_that_are_too_small_cut_nothing_off():
    assert drawn("bar", {"margins": [1, 1, 1, 1]}).files.svg == drawn("bar", {}).files.svg


def test_a_series_keeps_its_look_in_a_chart_that_lacks_the_others():
    look = {"series": ["Oat", "Rye"]}
    both, alone = drawn("scatter", look), drawn("scatter", look, data={"where": {"species": "Rye"}})
    assert look_of(alone.marks[0]) == look_of(both.marks[1]) != look_of(both.marks[0])


def test_a_shared_legend_names_each_series_once():
    look = {"series": ["Oat", "Rye"]}
    subjects = [drawn("scatter", look, data={"where": {"species": "Rye"}}), drawn("bar", look)]
    page = subjects[0].page
    writer = SvgWriter(page.width, 50, page.family)
    legend = shared_legend([(s.plot, s.spec) for s in subjects], page, 200)
    height = legend.box.height
    draw_legend(legend.moved_to(0, 20), writer, page)
    scene = read_svg(writer.finish())
    assert [text.words for text in scene.texts] == ["Species", "Oat", "Rye"]
    assert all(20 - 0.5 <= text.box.top < text.box.bottom <= 20.5 + height for text in scene.texts)
    assert look_of(series_keys(scene)[1][0]) == look_of(subjects[0].marks[0])
