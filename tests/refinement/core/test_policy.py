from typing import get_args

import pytest

from proofplate.errors import Refusal
from proofplate.providers.protocols import Answer
from refinement.core.loop import RunSettings
from refinement.core.policy import checklist
from refinement.core.policy.anchor import anchor_by_rule
from refinement.core.policy.failures import REMEDIES, FailureType
from refinement.core.policy.feedback import revise_by_rule
from refinement.core.policy.questions import checklist_by_rule
from refinement.core.policy.results import best_accepted, better, objection
from refinement.core.policy.words import similarity
from tests.refinement.core.kit import PROMPT, scored, verdict

DEFAULTS = RunSettings()


def questions_for(prompt):
    return checklist_by_rule(prompt, anchor_by_rule(prompt))


def marked(probabilities, prompt=PROMPT):
    questions = questions_for(prompt)
    return checklist.mark(questions, [Answer("", it, "So it looks.") for it in probabilities])


def test_a_preset_fills_in_only_what_is_not_given():
    given = RunSettings.parse({"preset": "conservative", "minVision": 70})
    assert (given.max_iterations, given.min_vision, given.rewrite_budget) == (5, 70, 4)
    named = RunSettings(preset="aggressive", max_iterations=3)
    assert (named.max_iterations, named.min_vision, named.rewrite_budget) == (3, 80, 10)


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"maxIterations": 0}, "maxIterations"),
        ({"minVison": 80}, "minVison"),
        ({"strategy": "best"}, "strategy"),
        ({"preset": ["a"]}, "preset"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_setting_is_refused_by_name(given, field):
    with pytest.raises(Refusal) as caught:
        RunSettings.parse(given)
    assert caught.value.field == field


def test_a_gain_that_costs_more_than_the_vision_tolerance_loses():
    faithful = scored(90, 99)
    assert better(faithful, scored(92, 86, number=2), DEFAULTS) == faithful


def test_a_result_that_meets_the_target_wins_whatever_vision_it_costs():
    on_target = scored(96, 86, number=2)
    assert better(scored(90, 99), on_target, DEFAULTS) == on_target


def test_each_result_meets_the_holder_in_order():
    a, b, c = scored(80, 99), scored(85, 95, number=2), scored(90, 91, number=3)
    assert better(a, c, DEFAULTS) == a
    assert best_accepted([a, b, c], DEFAULTS) == c


def test_an_unsure_verdict_is_accepted_only_with_a_clear_fault():
    clear = scored(80, confidence=0.6, issues=("The circles are orange.",), failure_type="color")
    assert objection(clear, DEFAULTS) is None
    assert "confidence" in objection(scored(80, confidence=0.6, issues=("off",)), DEFAULTS)


def test_similarity_gates_an_image_only_on_request():
    wordy = scored(90, prompt_similarity=0.2)
    assert objection(wordy, DEFAULTS) is None
    assert "similarity" in objection(wordy, RunSettings(jaccard_gate=True))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("a red fox", "The red foxes", 1),
        ("red fox", "blue fox", 1 / 3),
        ("красная лиса", "синяя лиса", 1 / 3),
        ("红色狐狸", "蓝色狐狸", 2 / 4),
        ("लाल लोमड़ी", "नीली लोमड़ी", 1 / 3),
    ],
)
def test_similarity_is_jaccard_in_any_script(one, other, expected):
    assert similarity(one, other) == pytest.approx(expected)


def test_each_of_the_ten_failure_types_has_its_own_advice_and_wording():
    assert set(REMEDIES) == set(get_args(FailureType))
    assert len({it.advice for it in REMEDIES.values()}) == 10
    assert len({it.wording for it in REMEDIES.values()}) == 10


def test_the_rules_find_the_parts_of_an_anchor():
    anchor = anchor_by_rule("A watercolor of a fox running through a forest at dusk, serene mood")
    parts = (anchor.subject, anchor.action, anchor.environment, anchor.mood, anchor.style)
    assert parts == ("a fox", "running", "a forest, dusk", "serene mood", "A watercolor")


def test_keywords_are_never_padded_and_are_capped_without_losing_the_style():
    assert anchor_by_rule("a fox").core_keywords == ("fox",)
    crowd = ", ".join(f"a beast{number}" for number in range(40))
    keywords = anchor_by_rule(f"{crowd}, woodcut").core_keywords
    assert len(keywords) == 20
    assert "woodcut" in keywords


def test_the_checklist_asks_one_fact_at_a_time():
    assert [(it.question, it.depends_on) for it in questions_for(PROMPT)[:-1]] == [
        ("Does the picture show circles?", ()),
        ("Does the picture show a square?", ()),
        ("Are there exactly three circles?", (1,)),
        ("Are the circles red?", (1,)),
        ("Is there exactly one square?", (2,)),
        ("Is the square blue?", (2,)),
        ("Are the circles left of the square?", (1, 2)),
    ]


@pytest.mark.parametrize(
    ("prompt", "question"),
    [
        ("two red circles and a blue circle", "Are there exactly two red circles?"),
        ("a red star on the left", "Is the star on the left?"),
        ("a black and white cat", "Does the picture show a black and white cat?"),
        ("a cat sleeping", "Does the picture show a cat sleeping?"),
        ("a cat in a hat chasing a ball", "Does the picture show a cat in a hat chasing a ball?"),
        ("a 5 star hotel", "Is there exactly one 5 star hotel?"),
        ("un chat noir sur un toit", "Does the picture show un chat noir sur un toit?"),
        ("a man without a hat, a woman in a hat", "Does the picture show a man without a hat?"),
    ],
)
def test_the_rules_read_common_wordings(prompt, question):
    assert question in [it.question for it in questions_for(prompt)]


def test_a_long_prompt_still_has_its_exclusions_checked():
    crowd = ", ".join(f"a red beast{number}" for number in range(60))
    questions = questions_for(f"{crowd}, no cars")
    assert len(questions) == 26
    assert (questions[-2].question, questions[-2].expected) == (
        "Does the picture show cars?",
        False,
    )


def test_a_question_fails_when_one_that_it_depends_on_fails():
    checks = marked(verdict("square"))
    assert [(it.id, it.blocked_by) for it in checks if not it.passed] == [
        (2, None),
        (5, 2),
        (6, 2),
        (7, 2),
    ]
    assert checklist.accuracy(checks) == round(100 * 8 / 17, 1)
    assert checklist.issues(checks) == ("Does the picture show a square? No. So it looks.",)


def test_vision_and_confidence_are_means_of_the_judges_probabilities():
    checks = marked([0.9, 0.7, 0.2, 0.8, 0.8, 0.8, 0.8, 0.2])
    assert (checklist.vision(checks), checklist.confidence(checks)) == (80, 0.8)


def test_a_visible_defect_costs_accuracy():
    checks = marked(verdict("clean"))
    assert (checklist.accuracy(checks), checklist.classify(checks, 0.65)) == (94.1, "detail")


def test_a_question_that_the_judge_cannot_answer_never_passes():
    checks = marked([0.5] * 8)
    assert checklist.accuracy(checks) == 0
    assert "Cannot tell." in checklist.issues(checks)[-1]


@pytest.mark.parametrize(
    ("prompt", "feedback", "revised"),
    [
        ("a red fox at dusk", "make it orange", "an orange fox at dusk"),
        (PROMPT, "Make the square green.", "three red circles left of a green square"),
        ("a fox", "add a crow, and no people please", "a fox, a crow, no people"),
    ],
)
def test_rules_work_simple_feedback_into_a_prompt(prompt, feedback, revised):
    assert revise_by_rule(prompt, feedback) == revised


@pytest.mark.parametrize("feedback", ["make it blue", "remove the square", "happier", "add stars"])
def test_feedback_that_could_contradict_the_prompt_is_refused_without_a_writer(feedback):
    with pytest.raises(Refusal, match="takes a writer model"):
        revise_by_rule(f"{PROMPT}, no stars", feedback)
