"""Reading what a prompt excludes."""

import pytest

from refinement.core.policy.anchor import anchor_by_rule
from refinement.core.policy.exclusions import excluded_by, for_negative_prompt
from refinement.core.policy.questions import checklist_by_rule
from refinement.core.policy.words import join_clauses
from tests.refinement.core.kit import CHINESE, SIGN, STREET


@pytest.mark.parametrize(
    ("prompt", "excluded"),
    [
        (STREET, ["cars", "people"]),
        ("A lighthouse. No boats, birds or people.", ["boats", "birds", "people"]),
        ("a street without cars at night", ["cars"]),
        ("a beach with no one on it, don't include any text", ["people", "text"]),
        ("a portrait, not blurry, avoid harsh light", ["blurry", "harsh light"]),
        ("a street without cars, people and dogs", ["cars", "people", "dogs"]),
        ("A beach. No boats, birds, and children.", ["boats", "birds", "children"]),
        ("a park, no cars, trees and flowers", ["cars"]),
        ("a street without cars, black and white", ["cars"]),
        ("a man with no hat walks a dog", ["hat"]),
        ("a dog that doesn't have a collar", ["a collar"]),
        ("a garden with neither cats nor dogs", ["cats", "dogs"]),
        ("a city --no cars", ["cars"]),
        ("a beach with zero people, in zero gravity", ["people"]),
        ('a 6" nail, no rust, a 12" ruler', ["rust"]),
        ("un toit sans chien", ["chien"]),
        ("улица без машин", ["машин"]),
        ("車のない通り", ["車"]),
        (CHINESE, ["狗"]),
        ("una calle sin coches", ["coches"]),
        # Instructions
        ("a lake. There should not be any people.", ["people"]),
        ("a lake. I don't want to see any cars; it shouldn't contain text", ["cars", "text"]),
        ("a lake. Never show faces, avoid using neon, omit the sky", ["faces", "neon", "the sky"]),
        ("a lake, people are not allowed, no land should be visible", ["people", "land"]),
        ("a cat instead of a dog", ["a dog"]),
        # Pronouns
        ("a beach with nobody on it, nothing red", ["people", "anything red"]),
        ("a beach with no one around at sunset", ["people"]),
        ("a circle, nothing pink and a red star", ["anything pink"]),
        # Lists
        ("no text no watermark no logo", ["text", "watermark", "logo"]),
        ("a fox. Negative prompt: blurry, text. At dusk", ["blurry", "text"]),
        ("a city --no cars, people --ar 16:9", ["cars", "people"]),
        ("a fox, no text/logos", ["text", "logos"]),
        ("街道，不要汽车、行人", ["汽车", "行人"]),
        ("a house with no windows and red doors", ["windows"]),
        # Where the thing ends
        ("an astronaut without a helmet floating above Mars", ["a helmet"]),
        ("a car without wheels parked in a field", ["wheels"]),
        ("a tree without leaves stands alone", ["leaves"]),
        ("a face without a smile", ["a smile"]),
        ("a sky with no birds flying", ["birds flying"]),
        ("a demon with no bright glowing eyes", ["bright glowing eyes"]),
        ("a portrait with no people in the background", ["people in the background"]),
        ("a dancer, not looking at the camera", ["looking at the camera"]),
        ("eine Straße ohne Autos bei Nacht", ["Autos"]),
        # Lookalikes
        ("a cabin not far from a warm but not too bright room", []),
        ("not one but two suns, neither of them red, nothing but sand, nothing else", []),
        ("a child who does not want to sleep", []),
        ("a poster for No Country for Old Men, a red no entry sign, no man's land", []),
        (SIGN, []),
        ("Sin City look, Comic Sans title, never ending road, original sin allegory in oil", []),
        ("a sign that says 'no dogs'", []),
        ("a no parking sign in a no-fly zone", []),
        ("no more than three cats, sans serif title, Chanel No. 5", []),
    ],
)
def test_exclusions_are_found_and_lookalikes_are_not(prompt, excluded):
    assert excluded_by(prompt) == excluded


def test_an_excluded_noun_is_no_keyword():
    assert anchor_by_rule(STREET).core_keywords == ("street",)


@pytest.mark.parametrize(
    ("prompt", "sent"),
    [
        (STREET, ("a street", "cars, people")),
        ("no people, a street", ("a street", "people")),
        ("a man without a hat on his head", ("a man", "a hat")),
        ("a man without a hat on a horse", ("a man without a hat on a horse", "a hat")),
        ("a lake. Please do not add text to the image.", ("a lake.", "text")),
        ("a lake, make sure there are no cars", ("a lake", "cars")),
        ("a castle (no people) at dusk", ("a castle at dusk", "people")),
        ("portrait, (no glasses:1.3), soft light", ("portrait, soft light", "glasses")),
        ("a castle — no people — oil painting", ("a castle — oil painting", "people")),
        ("a knight who knows no fear", ("a knight who knows no fear", "fear")),
        ("a fox with no other animals", ("a fox with no other animals", "")),
        ("a man without a hat, a woman in a hat", ("a man without a hat, a woman in a hat", "")),
        ("a cat that is not happy", ("a cat that is not happy", "happy")),
        ("a girl with no shoes dances", ("a girl with no shoes dances", "shoes")),
        ("a dog that isn't wet", ("a dog that isn't wet", "wet")),
        ("a portrait, not blurry", ("a portrait", "blurry")),
        (SIGN, (SIGN, "")),
    ],
)
def test_an_exclusion_moves_to_the_negative_prompt_where_that_means_the_same(prompt, sent):
    assert for_negative_prompt(prompt, anchor_by_rule(prompt).exclusions) == sent


def test_the_verb_after_an_exclusion_stays_with_its_subject():
    prompt = "a girl with no shoes dances"
    asked = {it.claim: it.expected for it in checklist_by_rule(prompt, anchor_by_rule(prompt))}
    assert asked.items() >= {"a girl": True, "a girl dances": True, "no shoes": False}.items()


def test_a_clause_added_after_a_list_of_exclusions_does_not_join_it():
    assert excluded_by(join_clauses(["a fox --no text, logos", "a red tail"])) == ["text", "logos"]
