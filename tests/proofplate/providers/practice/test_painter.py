from collections import Counter
from io import BytesIO
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from proofplate.errors import Refusal
from proofplate.providers.practice import words
from proofplate.providers.practice.canvas import GROUNDS, INKS
from proofplate.providers.practice.description import describe, unmet
from proofplate.providers.practice.mistakes import misread
from proofplate.providers.practice.painter import paint
from proofplate.providers.practice.scene import kinds_of
from proofplate.providers.practice.vision import see
from proofplate.providers.protocols import ImageRequest
from tests.proofplate.providers.loopback import failure_of

PLAIN = "three red circles left of a blue square"
FIRM = "exactly three solid red circles clearly left of exactly one solid blue square"


def flawless(prompt, **more):
    paintings = (paint(ImageRequest(prompt, seed=seed, **more)) for seed in range(50))
    return next(painting for painting in paintings if not painting.mistakes)


def random_prompt(die):
    first, second = (
        f"{die.randint(1, 3)} {die.choice(['small ', '', ''])}{die.choice(list(INKS))} {shape}s"
        for shape in die.sample(words.SHAPES, 2)
    )
    joint = die.choice([*words.RELATIONS, "and"])
    return f"{first} {joint} {second} on a {die.choice(list(GROUNDS))} background"


@pytest.mark.parametrize(
    ("prompt", "groups", "relations", "excluded", "background"),
    [
        (PLAIN, "three red circles; one blue square", ["left of"], [], None),
        ("a photo of a star below a heart", "one star; one heart", ["below"], [], None),
        (
            "2 tiny gold dots to the right of a moon",
            "two small yellow circles; one moon",
            ["right of"],
            [],
            None,
        ),
        ("A pair of big hearts at night", "two large hearts", [], [], "night"),
        ("a crescent moon on a pale green background", "one moon", [], [], "green"),
        ("stars, without any circles or red shapes", "stars", [], ["circles", "red shapes"], None),
        ("Two circles. The circles are blue.", "two blue circles", [], [], None),
        ("a red circle above a red circle", "one red circle; one red circle", ["above"], [], None),
        ("a star, no other shapes, a clean composition", "one star", [], [], None),
    ],
)
def test_it_reads_prompts_as_people_write_them(prompt, groups, relations, excluded, background):
    read = describe(prompt)
    assert "; ".join(map(str, read.groups)) == groups
    assert [relation.name for relation in read.relations] == relations
    assert ([str(group) for group in read.excluded], read.background) == (excluded, background)


@pytest.mark.parametrize(
    "prompt",
    ["a photo of an elephant", "a knight under the moon", "三个红色的圆", "no circles", "99 stars"],
)
def test_what_it_cannot_draw_is_refused_with_a_pointer_to_set_up(prompt):
    error = failure_of(paint, ImageRequest(prompt))
    assert "practice provider" in error.message
    assert "Models page" in error.suggestion


def test_the_picture_is_labelled_and_names_the_words_that_it_left_out():
    def label(painting):
        image = Image.open(BytesIO(painting.picture.content))
        strip = image.convert("L").crop((0, image.height - 30, image.width, image.height))
        return strip.point(lambda level: 255 * (level > 150)).getbbox()

    shiny = flawless("a shiny red circle")
    assert shiny.asked.ignored == ["shiny"]
    assert label(shiny)[2] > label(flawless("a red circle"))[2] > 50


def test_a_seed_gives_the_same_bytes_and_another_seed_does_not():
    first, again, other = (paint(ImageRequest(PLAIN, seed=seed)).picture for seed in (1, 1, 2))
    assert first == again != other


def test_each_kind_of_mistake_happens_and_gets_rarer_when_spelled_out():
    def mistakes(prompt, negative_prompt=""):
        asked = describe(prompt, negative_prompt)
        return Counter(kind for seed in range(300) for kind in misread(asked, seed)[1])

    plain = mistakes(PLAIN)
    repeated = f"{PLAIN}. Three red circles. One blue square. The circles are left of the square."
    for firm in (mistakes(FIRM), mistakes(repeated)):
        assert all(plain[kind] > 3 * firm[kind] > 0 for kind in ("count", "colour", "place"))
    assert mistakes("stars, no hearts")["count"] > 3 * mistakes("stars", "hearts")["count"]


@pytest.mark.parametrize("seed", range(40))
def test_the_truth_has_faults_just_when_it_slipped_and_the_pixels_agree_with_it(seed):
    die = Random(seed)
    size = die.choice([None, (384, 384), (500, 900)])
    painting = paint(ImageRequest(random_prompt(die), seed=seed, size=size))
    assert bool(unmet(painting.asked, painting.truth)) == bool(painting.mistakes)
    seen = see(painting.picture).scene
    assert sorted(kinds_of(seen.figures)) == sorted(kinds_of(painting.truth.figures))
    assert unmet(painting.asked, seen) == unmet(painting.asked, painting.truth)


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        ("make the circles green", "three green circles left of a blue square"),
        ("add a yellow star", f"{PLAIN} and a yellow star"),
        ("remove the square", "three red circles, no squares"),
        ("there should be two circles", "two red circles left of a blue square"),
        ("three red circles left of a pink square", "three red circles left of a pink square"),
    ],
)
def test_an_edit_changes_what_it_is_told_and_leaves_the_rest_in_place(instruction, expected):
    before = flawless(f"{PLAIN} on a grey background")
    after = flawless(instruction, source=before.picture).truth
    assert (unmet(describe(expected), after), after.background) == ([], "grey")
    for circle in after.select("circle"):
        moves = [abs(circle.x - old.x) + abs(circle.y - old.y) for old in before.truth.figures]
        assert min(moves) < 0.01


def test_an_edit_can_move_things():
    after = flawless("move the circles above the square", source=flawless(PLAIN).picture)
    assert unmet(describe("three red circles above a blue square"), after.truth) == []


VOCABULARY = f"{FIRM} a the no or of and , . stars shapes above at top 0 30 large sky is İ ²"


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(VOCABULARY.split()), max_size=14).map(" ".join))
def test_any_jumble_of_words_is_painted_or_refused(prompt):
    try:
        outcome = paint(ImageRequest(prompt, size=(384, 384))).truth.figures
    except Refusal as refusal:
        outcome = refusal.message
    assert outcome
