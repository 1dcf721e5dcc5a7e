"""A true caption passes with all its details of method, and a stale one does not."""

import pytest

from figures.core.captions.agreement.review import review
from tests.figures.core.captions.drawn import parts_among
from tests.figures.core.captions.papers import CAPTIONS, FIGURES


@pytest.mark.parametrize(("figure", "caption", "true", "stale"), CAPTIONS)
def test_a_caption_passes_until_it_is_stale(figure, caption, true, stale):
    parts = parts_among(FIGURES, figure)
    right, other = (review(caption.replace("{}", str(each)), parts) for each in (true, stale))
    assert (right.mismatches, right.unchecked) == ([], [])
    assert other.mismatches or other.unchecked
