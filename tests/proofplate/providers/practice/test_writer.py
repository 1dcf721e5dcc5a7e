import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofplate.providers.catalogue import SERVICES, Connection, connect
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.practice.description import describe
from proofplate.providers.practice.writer import revise
from proofplate.providers.protocols import Revision, TextRequest
from tests.proofplate.providers.loopback import failure_of

PROMPT = "three red circles left of a blue square"
WRITER = connect(Connection(SERVICES["practice"], "practice-writer"))


@pytest.mark.parametrize(
    ("feedback", "revised"),
    [
        ("make the circles blue", "three blue circles left of a blue square"),
        ("The circles should be red.", "three solid red circles left of a blue square"),
        ("Please make the square orange", "three red circles left of an orange square"),
        ("add a green triangle", f"{PROMPT} and a green triangle"),
        ("add another circle", "exactly four red circles left of a blue square"),
        ("remove the square", "three red circles"),
        ("remove the circles", "a blue square"),
        ("remove one circle", "exactly two red circles left of a blue square"),
        ("no triangles", f"{PROMPT}, no triangles"),
        ("there should be three", f"exactly {PROMPT}"),
        ("there should be 5", "exactly five red circles left of a blue square"),
        ("too many circles", f"exactly {PROMPT}"),
        ("move the circles above the square", "three red circles above a blue square"),
        ("put the square left of the circles", "three red circles right of a blue square"),
        ("the position is wrong", "three red circles clearly left of a blue square"),
        ("replace the square with a star", "three red circles left of a blue star"),
        ("the square is too small", "three red circles left of a large blue square"),
        ("make the background black", f"{PROMPT} on a black background"),
        ("make the circles pink and remove the square", "three pink circles"),
        ("make the circles blue and the square red", "three blue circles left of a red square"),
    ],
)
def test_it_follows_feedback(feedback, revised):
    assert revise(PROMPT, feedback) == revised


def test_it_leaves_the_other_words_of_a_prompt_alone():
    prompt = "A shiny red circle, flat style <b>& more</b>, on a grey background."
    assert revise(prompt, "make it orange; orange background") == (
        "A shiny orange circle, flat style <b>& more</b>, on an orange background."
    )


@pytest.mark.parametrize(
    ("feedback", "reason"),
    [
        ("the hands are wrong", "did not understand “the hands are wrong”"),
        ("add a dragon", "did not understand"),
        ("make the circles blue, and make it moody", "did not understand “make it moody”"),
        ("the circles should not be red", "did not understand"),
        ("make two of the circles blue", "did not understand"),
        ("remove the square's shadow", "did not understand"),
        ("move the circles above the square with stripes", "did not understand"),
        ("make the stars red", "no stars"),
        ("remove the circles and the square", "nothing to draw"),
        ("add 50 stars", "at most 30"),
    ],
)
def test_it_refuses_the_whole_of_what_it_cannot_do(feedback, reason):
    assert reason in failure_of(revise, PROMPT, feedback).message


def test_it_answers_from_the_task_in_the_form_asked_whatever_the_wording():
    task = Revision(PROMPT, "remove the square", as_reply="<{}>".format)
    result = WRITER.write(TextRequest("An edited template: add a star", task=task))
    assert (result.text, result.practice) == ("<three red circles>", True)


@pytest.mark.parametrize(
    "task", [None, Revision("a fox", "make it blue"), Revision("exactly two stars", "two stars")]
)
def test_it_refuses_when_it_has_nothing_to_offer(task):
    assert failure_of(WRITER.write, TextRequest("Hi", task=task)).problem == Problem.UNSUPPORTED


VOCABULARY = f"{PROMPT} add remove make the no it too more wrong count star big at top , and 0 sky"
JUMBLE = st.lists(st.sampled_from(VOCABULARY.split()), max_size=7).map(" ".join)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(JUMBLE, JUMBLE)
def test_any_jumble_gives_a_prompt_that_can_be_read_or_a_refusal(extra, feedback):
    try:
        revised = revise(f"{PROMPT} {extra}", feedback)
    except ProviderError:
        return
    assert describe(revised).groups


@pytest.mark.parametrize("night", [" at night", ", night", " in the night sky"])
def test_a_new_background_replaces_the_night(night):
    assert revise(f"two stars{night}", "a blue background") == "two stars on a blue background"
