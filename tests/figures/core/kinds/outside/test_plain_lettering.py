"""Text that a file holds only as paths or pixels, beside text that can be read."""

import numpy as np
import pytest
from matplotlib.patheffects import withStroke

from figures.core.kinds.panels.artwork import read_artwork
from figures.core.scene.foreign import read_foreign_svg
from figures.core.scene.foreign.plain_lettering import plain_words
from tests.figures.core.kinds.outside.samples import bitmap, checked, data_uri, plotted, svg

OF_TEXT = ("spelling", "font_size", "text_contrast", "clipping", "text_collision")
REAL_TEXT = {"svg.fonttype": "none", "pdf.fonttype": 42}


def haloed(text, angle=0):
    """matplotlib draws text that has a path effect as paths."""
    halo = [withStroke(linewidth=1, foreground="white")]
    return lambda axes: axes.text(0.3, 0.4, text, size=3, rotation=angle, path_effects=halo)


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_a_word_in_paths_leaves_the_checks_of_text_unchecked(kind):
    checks = checked(plotted(haloed("Tempreature"), kind, REAL_TEXT))
    assert {checks[name].status for name in OF_TEXT} == {"unchecked"}
    assert all(box.width < 10 for box in checks["font_size"].boxes)
    assert checks["font_size"].boxes


@pytest.mark.parametrize(("text", "angle"), [("100", 0), ("Mass (g)", 90), ("p = 0.03", 40)])
def test_an_uploaded_panel_counts_it_too(text, angle):
    assert read_artwork(plotted(haloed(text, angle), "svg", REAL_TEXT)).outlined_texts


def test_marks_are_not_taken_for_words():
    random = np.random.default_rng(1)

    def draw(axes):
        axes.contourf(random.normal(size=(12, 12)))
        axes.quiver(*random.normal(size=(2, 8, 8)))
        axes.bar(range(12), [0, 3] * 6)
        for marker in "*Po":
            axes.scatter(np.arange(30) / 3, np.ones(30), s=np.arange(30) + 20, marker=marker, c="k")

    assert plain_words(read_foreign_svg(plotted(draw, "svg"))) == []


def test_panel_letters_do_not_vouch_for_the_text_in_images():
    image = f'<image x="20" y="30" width="72" height="48" href="{data_uri(bitmap())}"/>'
    checks = checked(svg(f'<text x="20" y="20">a</text>{image}'))
    assert {checks[name].status for name in OF_TEXT} == {"unchecked"}
