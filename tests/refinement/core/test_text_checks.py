"""Counting, checking and trimming a text by rule."""

import pytest

from refinement.core.reflection import checks
from refinement.core.reflection.records import Candidate, Round
from refinement.core.reflection.trimming import Trimmer
from refinement.core.reflection.words import count_words, mentions, sentences


@pytest.mark.parametrize(
    ("text", "count"),
    [("It's a well-known 3.5 mm gap — really.", 7), ("海鸥在飞 fast", 5), ("नमस्ते दुनिया", 2)],
)
def test_words_are_counted_in_any_script(text, count):
    assert count_words(text) == count


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("A catalogue", "cat", False),
        ("The CAT's toy", "cat", True),
        ("sea\n ice", "Sea ice", True),
        ("这是海鸥吗", "海鸥", True),
        ("用DNA测序", "dna", True),
        ("in C++ (or not)", "c++", True),
        ("a+b", "a.b", False),
    ],
)
def test_a_phrase_is_found_as_whole_words(text, phrase, found):
    assert mentions(text, phrase) is found


@pytest.mark.parametrize(
    ("check", "good", "bad"),
    [
        (checks.MaxWords(2), "a b", "a b c"),
        (checks.MinWords(2), "a b", "a"),
        (checks.MaxCharacters(3), "a b", "a bc"),
        (checks.RequiredWords(("auk", "tern")), "Tern, auk", "auk"),
        (checks.ForbiddenWords(("very",)), "every", "Very"),
        (checks.ValidJson(), '{"a": 1}', "```{}```"),
    ],
)
def test_each_check_passes_one_text_and_fails_another(check, good, bad):
    assert check.fault(good) is None
    assert check.fault(bad).share_met < 1


def test_sentences_spell_the_text_and_survive_abbreviations():
    text = "See Fig. 2, e.g. here. Next one!\n\n第一句。第二句"
    assert sentences(text) == ["See Fig. 2, e.g. here. ", "Next one!\n\n", "第一句。", "第二句"]


def test_a_title_or_an_initial_ends_no_sentence():
    text = "Dr. J. Ng saw them on St. Kilda (Fig. S2). They dive."
    assert sentences(text) == ["Dr. J. Ng saw them on St. Kilda (Fig. S2). ", "They dive."]


def test_trimming_keeps_paragraphs_apart():
    draft = Round(number=1, candidate=Candidate(text="Auks dive. It is novel.\n\nTerns hover."))
    revised = Trimmer([checks.ForbiddenWords(("novel",))]).revise("", draft)
    assert revised.text == "Auks dive.\n\nTerns hover."


def test_trimming_cuts_whole_sentences_and_keeps_required_words():
    rules = [checks.MaxWords(5), checks.ForbiddenWords(("novel",)), checks.RequiredWords(("n",))]
    text = "Auks dive. This is novel. They eat sand eels. With n = 40."
    revised = Trimmer(rules).revise("", Round(number=1, candidate=Candidate(text=text)))
    assert revised.text == "Auks dive. With n = 40."
