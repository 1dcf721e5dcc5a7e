import pytest
from hypothesis import given, seed, settings

from prompthistory.core.diff import word_diff
from tests.prompthistory.samples import any_text


@pytest.mark.parametrize(
    ("before", "after", "removed", "added"),
    [
        ("a red fox, snow", "a blue fox, snow", ["red"], ["blue"]),
        ("一只红色的狐狸", "一只蓝色的狐狸在雪地", ["红"], ["蓝", "在雪地"]),
        ("1girl,红发", "2girls,红发", ["1girl"], ["2girls"]),
        ("café l'été", "café l'hiver", ["l'été"], ["l'hiver"]),
    ],
)
def test_a_diff_marks_words_and_chinese_characters(before, after, removed, added):
    pieces = word_diff(before, after)
    assert [piece.text for piece in pieces if piece.kind == "removed"] == removed
    assert [piece.text for piece in pieces if piece.kind == "added"] == added


@seed(14)
@settings(max_examples=150, deadline=None, database=None)
@given(any_text, any_text)
def test_a_diff_spells_both_texts(before, after):
    pieces = word_diff(before, after)
    assert "".join(piece.text for piece in pieces if piece.kind != "added") == before
    assert "".join(piece.text for piece in pieces if piece.kind != "removed") == after
