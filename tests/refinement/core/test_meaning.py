"""What the user asked for survives every rewrite."""

from random import Random

import pytest

from proofplate.providers.protocols import Abilities, ImageRequest
from refinement.core.policy import words
from refinement.core.policy.anchor import anchor_by_rule
from refinement.core.policy.exclusions import excluded_by
from refinement.core.policy.sanitise import sanitise
from tests.refinement.core.kit import CHINESE, SIGN, STREET, begin, finish, reply, script

TAGS = "1girl, red hair, (smile:1.2), city lights, no glasses"


def held(rewrite, original, cap=140):
    return sanitise(rewrite, original, anchor_by_rule(original), cap)


@pytest.mark.parametrize(
    ("original", "rewrite", "expected"),
    [
        (STREET, "a quiet street, parked cars", "a quiet street, no cars, no people"),
        (STREET, "a street, remove the cars, no people", "a street, no cars, no people"),
        (STREET, "a car-free street, no people", "a car-free street, no people, no cars"),
        (STREET, *["a street empty of cars, no people"] * 2),
        ("a red fox", "Fix the red fox, make sure its tail shows", "the red fox, its tail shows"),
        ("fix the roof, says a man", "fix the roof, says a man", "fix the roof, says a man"),
        ("a fox, no cars, bikes or men", *["a sly fox, no cars, bikes or men"] * 2),
        ("a fox. Avoid: text, logos", *["a sly fox. Avoid: text, logos"] * 2),
        ("a red fox", "a red fox, no fox", "a red fox"),
        (SIGN, 'a sign that says "Entry"', f'a sign that says "Entry", {SIGN}'),
        (SIGN, f"{SIGN}, fix the rust", f"{SIGN}, the rust"),
        ('a note "remove the cat, fix the dog"',) * 3,
        (CHINESE, "一只红色的猫坐在窗台上，旁边有一只狗", "一只红色的猫坐在窗台上，没有狗"),
        (
            TAGS,
            "1girl, (smile:1.2), city lights",
            "1girl, (smile:1.2), city lights, red hair, no glasses",
        ),
    ],
)
def test_the_sanitiser_keeps_the_meaning_and_drops_the_editing_talk(original, rewrite, expected):
    assert held(rewrite, original) == expected


def test_the_cap_holds_and_never_cuts_a_keyword():
    filler = ", ".join(["soft warm glow"] * 80)
    prompt = held(f"{filler}, a red fox", "a red fox")
    assert 130 < len(prompt.split()) <= 140
    assert prompt.endswith("a red fox")


def test_a_prompt_that_the_user_made_longer_than_the_cap_is_not_cut():
    original = ", ".join(f"beast{number}" for number in range(200))
    assert held(f"{original}, in plain view", original) == original


def failing_the_first(request):
    return [0.01] + [0.99] * (len(request.questions) - 1)


@pytest.mark.parametrize("writer", [False, True], ids=["rules", "careless writer"])
@pytest.mark.parametrize(
    ("prompt", "kept"),
    [
        (STREET, ["street", "cars", "people"]),
        (SIGN, ["sign", '"No Entry"']),
        (CHINESE, ["红色的猫", "没有狗"]),
        (TAGS, ["red hair", "(smile:1.2)", "no glasses"]),
    ],
)
def test_meaning_reaches_a_generator_with_no_negative_prompt_in_every_image(prompt, kept, writer):
    careless = reply("a busy street with cars, a sign that says Entry, 一只狗, glasses")
    fake = script([failing_the_first] * 4, [careless] * 6)
    fake.abilities = Abilities()
    run = finish(begin(fake, prompt, writer=writer, max_iterations=4), fake)

    sent = [request.prompt for request in fake.requests if isinstance(request, ImageRequest)]
    assert len(sent) == 4
    assert run.iterations[1].action == "rewrite"
    for text in sent:
        assert [part for part in kept if part not in text] == []
        assert set(excluded_by(text)) == set(excluded_by(prompt))
        assert words.is_tag_list(text) or prompt != TAGS


# Each with the words that must stay affirmed, the things excluded, and the quoted text.
ORIGINALS = [
    (
        "three red circles left of a blue square, no stars",
        "three red circle left blue",
        "stars",
        "",
    ),
    (STREET, "street", "cars people", ""),
    ('a shop at night with a sign "No Entry, sorry", avoid dogs', "shop night", "dogs", "No Entry"),
    (CHINESE, "一只红色 窗台上", "狗", ""),
    ("рыжая лиса в снегу, без людей", "рыжая лиса снегу", "людей", ""),
    (TAGS, "1girl red hair smile city", "glasses", ""),
]
NOISE = [
    *["no", "without", "not", "remove the", "fix the", "and", "or", "a", "the", "with", "没有"],
    *[",", ",", ".", ";", "\n", '"', "'", "“", "，", "("],
    *["glow", "soft light", "cars", "stars", "people", "dogs", "狗", "людей", "glasses"],
]


@pytest.mark.parametrize(("original", "keywords", "excluded", "quoted"), ORIGINALS)
def test_any_rewrite_keeps_every_keyword_and_exclusion(original, keywords, excluded, quoted):
    die, anchor, changed = Random(original), anchor_by_rule(original), 0
    for _ in range(80):
        pool = [*NOISE, *original.split(), *words.clauses(original)]
        rewrite = " ".join(die.choices(pool, k=die.choice([0, 3, 12, 60])))
        prompt = sanitise(rewrite, original, anchor, 40)

        said = " ".join(words.words_in(prompt))
        assert all(word in said for word in keywords.split()), (rewrite, prompt)
        assert quoted in prompt
        assert set(excluded.split()) <= set(words.words_in(" ".join(excluded_by(prompt))))
        assert words.count_words(prompt) <= 40
        changed += prompt != original
    # Giving back the original every time would pass all of the above.
    assert changed > 30
