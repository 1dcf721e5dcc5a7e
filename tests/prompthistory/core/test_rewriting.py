import pytest

from prompthistory.core.rewriting import DEFAULT_TEMPLATE, clean_template, fill_template, read_reply
from prompthistory.core.tags import write_tag
from proofplate.errors import Refusal

OLD, NEW, EXAMPLE = write_tag("red fox"), write_tag("blue fox"), write_tag("the rewritten prompt")


def read(reply):
    return read_reply(reply, current="red fox", template=DEFAULT_TEMPLATE)


@pytest.mark.parametrize(
    "reply",
    [
        NEW,
        f"<think>maybe a dog</think>{NEW}",
        f"<think>{write_tag('a dog')}</think>{NEW}",
        f"{write_tag('a dog')}, no.</think>\n{NEW}",
        f"It was {OLD}, and is now {NEW}",
        f"{NEW} replaces {OLD}",
        f"The format is {EXAMPLE}.\n```html\n{NEW}\n```",
        '<img_prompt="blue fox">',
        f"{OLD} <!-- img-prompt = “blue fox” -->",
    ],
)
def test_the_new_prompt_is_taken_from_a_reply(reply):
    assert read(reply) == "blue fox"


def test_quotes_that_the_model_forgot_to_escape_are_kept():
    assert read('<!--img-prompt="a sign "OPEN" at dusk"-->') == 'a sign "OPEN" at dusk'


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot help with that.",
        "<think>let me see",
        f"<think>perhaps {NEW}",
        OLD,
        EXAMPLE,
        '<!--img-prompt="  "-->',
        '<!--img-prompt="blue fox, cut o',
        write_tag("a\0b"),
        pytest.param(write_tag("fox " * 2001), id="too long"),
    ],
)
def test_a_reply_without_a_new_prompt_is_an_error(reply):
    with pytest.raises(Refusal, match="nothing was changed"):
        read(reply)


def test_filling_the_template_is_one_pass_of_plain_substitution():
    template = "{{ 1 }} {% x %} {{{currentPrompt}}} | {{{userFeedback}}}"
    filled = fill_template(template, '"a" {{{userFeedback}}}', r"\1 $& {{{currentPrompt}}}")
    assert filled == r"{{ 1 }} {% x %} \"a\" {{{userFeedback}}} | \1 $& {{{currentPrompt}}}"


@pytest.mark.parametrize(
    ("template", "named"),
    [
        (DEFAULT_TEMPLATE + "{{{story}}}", "story"),
        (DEFAULT_TEMPLATE.replace("{{{userFeedback}}}", ""), "userFeedback"),
        ("{{{currentPrompt}}} {{{userFeedback}}}", "must show the tag"),
    ],
)
def test_a_template_that_cannot_work_is_refused(template, named):
    with pytest.raises(Refusal, match=named):
        clean_template(template)
