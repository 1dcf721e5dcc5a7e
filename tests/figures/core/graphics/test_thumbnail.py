import io

import pytest
from PIL import Image

from figures.core.graphics.export.thumbnail import thumbnail_of


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L"])
@pytest.mark.parametrize(
    ("size", "factor"), [((1, 1), 1), ((640, 480), 1), ((1051, 757), 2), ((90, 1500), 4)]
)
def test_a_thumbnail_is_the_picture_reduced_with_its_colours_unchanged(mode, size, factor):
    grey = Image.radial_gradient("L").resize(size)
    channels = [grey, grey.transpose(Image.Transpose.ROTATE_180), grey.point(lambda x: 255 - x)]
    picture = Image.merge(mode, [*channels, grey][: len(mode)])
    opened = Image.open(io.BytesIO(thumbnail_of(picture)))
    expected = picture.convert(opened.mode).reduce(factor)
    assert (opened.format, opened.size) == ("PNG", expected.size)
    assert opened.tobytes() == expected.tobytes()
