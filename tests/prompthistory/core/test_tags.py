import time

import pytest
from hypothesis import assume, given, seed, settings

from prompthistory.core.elements import html_element, lift_images, place_images
from prompthistory.core.matching import follow_tags
from prompthistory.core.tags import (
    clean_prompt,
    normalise,
    prompts_in,
    replace_prompts,
    split_at_tags,
    write_tag,
)
from proofplate.errors import Refusal
from tests.prompthistory.samples import STORY, any_text, element


@seed(14)
@settings(max_examples=600, deadline=None, database=None)
@given(any_text)
def test_any_prompt_once_normalised_survives_its_tag(text):
    prompt = normalise(text)
    assume(prompt)
    assert normalise(prompt) == prompt
    assert prompts_in(write_tag(prompt)) == [prompt]
    changed = replace_prompts(STORY, {0: prompt})
    assert prompts_in(changed) == [prompt, "old mill"]
    assert split_at_tags(changed) == split_at_tags(STORY)


def test_three_spellings_share_one_index_and_empty_tags_do_not_count():
    text = '<img-prompt="a"> <!--img-prompt=" "--> <!--img-prompt=" b\nc " --> <img_prompt="d">'
    assert prompts_in(text) == ["a", "b\nc", "d"]


def test_only_an_escaped_quote_is_unescaped():
    assert prompts_in(r'<!--img-prompt="\(x\) \"y\" \\"-->') == [r'\(x\) "y" ' + "\\\\"]


def test_a_space_goes_between_a_lone_backslash_and_a_quote_only():
    assert normalise(r' a\"b\\"c ') == r'a\ "b\\"c'


def test_a_prompt_called_img_after_an_empty_tag_is_the_only_thing_replaced():
    text = 'img <!--img-prompt=""--> <img_prompt="img"> img'
    assert replace_prompts(text, {0: "cat"}) == 'img <!--img-prompt=""--> <img_prompt="cat"> img'


def test_a_prompt_that_would_close_an_unfinished_tag_is_refused():
    with pytest.raises(Refusal, match="unfinished tag"):
        replace_prompts('<img-prompt="oops <!--img-prompt="a"-->', {0: "> b"})


@pytest.mark.parametrize("prompt", ["", " \n", "a\0b", "a\ud83d", "x" * 8001])
def test_a_prompt_that_cannot_be_kept_is_refused(prompt):
    with pytest.raises(Refusal):
        clean_prompt(prompt)


@pytest.mark.parametrize(
    "piece", ['<!--img-prompt="', "\\", '<img a="', " ", "![", "<!-- auto-illustrator:promptId="]
)
def test_repeated_openings_are_read_quickly(piece):
    started = time.process_time()
    text = write_tag("a") + piece * 100_000
    assert lift_images(text)[1] == [[]]
    normalise(text)
    assert time.process_time() - started < 2


def test_images_are_lifted_out_and_put_back_byte_for_byte():
    failed = '\n<img src="data:," title="Image generation failed" data-failed-placeholder="true">'
    first = failed + element("/a&amp;b.png", "prompt_1") + "\n" + element("/c.png")
    text = f'{write_tag("a")}{first}\nWords <img src="mine.png">{write_tag("b")}\n![b](d.png)'
    story, images = lift_images(text)
    assert story == f'{write_tag("a")}\nWords <img src="mine.png">{write_tag("b")}'
    assert [[e.url for e in found] for found in images] == [["/a&b.png", "/c.png"], ["d.png"]]
    assert place_images(story, ["".join(e.markup for e in found) for found in images]) == text


def test_our_own_element_is_read_back_whatever_its_prompt_holds():
    markup = html_element("/p.png", '"><img-prompt="x"> -->', "prompt_1")
    story, [[found]] = lift_images(write_tag("a") + markup)
    assert (story, found.url, found.prompt_id) == (write_tag("a"), "/p.png", "prompt_1")


@pytest.mark.parametrize(
    ("old", "new", "followed"),
    [
        ("One [fox] two [mill]", "Zero [owl] One [fox] two [mill]", {1: 0, 2: 1}),
        ("One [fox] two [mill]", "two [mill] One [fox]", {0: 1, 1: 0}),
        ("One [fox] two [mill]", "One two [mill]", {0: 1}),
        ("One [red fox] two", "Zero [owl] One [a red fox] two", {1: 0}),
        ("One [fox] two", "Zero [owl] One [badger] two", {1: 0}),
        ("One [fox] two", "Zero [fox] One [fox] two", {1: 0}),
        ("One [fox]", "Other words [badger]", {0: 0}),
    ],
)
def test_a_history_follows_its_tag(old, new, followed):
    old, new = (text.replace("[", '<img-prompt="').replace("]", '">') for text in (old, new))
    assert follow_tags(old, new) == followed
