import json
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from proofplate.errors import Refusal
from proofplate.providers.clients.chat import ChatClient
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.protocols import (
    Abilities,
    ImageRequest,
    Questions,
    TextRequest,
    TextResult,
)
from refinement.loop import (
    Drawn,
    Lesson,
    MemoryImages,
    Models,
    Run,
    RunSettings,
    apply,
    drive,
    lesson_from,
    most_calls,
    next_call,
    perform,
    resume,
    start,
    start_child,
)
from refinement.policy.anchor import missing_keywords
from tests.providers.fake import plain_picture
from tests.refinement.core.kit import (
    PRACTICE,
    PROMPT,
    actions,
    begin,
    faithful,
    finish,
    play,
    reply,
    script,
    verdict,
)

OUTAGE, BLOCK = ProviderError(Problem.UNAVAILABLE), ProviderError(Problem.BLOCKED)
GARBLED = ProviderError(Problem.UNREADABLE, "It holds no JSON object.", reply="7 of 10")


def asked(fake, kind):
    return [request for request in fake.requests if isinstance(request, kind)]


def test_the_loop_and_the_benchmark_import_no_django():
    code = "import sys, refinement.benchmark.report; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("strategy", "has_writer"), [("rewrite", True), ("rewrite", False), ("edit", False)]
)
def test_a_whole_run_on_the_practice_provider_mends_its_first_image(strategy, has_writer):
    settings = RunSettings(strategy=strategy, seed=8)
    run = start(PROMPT, settings, abilities=PRACTICE.abilities, has_writer=has_writer)
    run = drive(run, Models(PRACTICE, PRACTICE, PRACTICE if has_writer else None), MemoryImages())
    assert (run.iterations[0].failure_type, run.iterations[1].action) == ("color", strategy)
    assert run.stopping_reason == "target_achieved"


def test_the_result_has_the_public_fields():
    result = play(verdict()).as_result()
    assert result.keys() >= {"status", "error", "strategy", "userPrompt", "intentAnchor"}
    assert result["bestAcceptedResult"] == result["bestSeenResult"] == result["iterations"][0]
    assert result["iterations"][0].keys() >= {
        *("iteration", "action", "prompt", "negativePrompt", "image", "accuracyScore", "issues"),
        *("visionScore", "confidence", "failureType", "checklist", "isAccepted"),
        "promptSimilarity",
    }


def test_a_run_stored_in_another_format_is_refused():
    with pytest.raises(Refusal, match="format 2"):
        Run.load({**begin(script()).as_json(), "format": 2})


def test_after_a_crash_the_stored_run_makes_the_same_call():
    fake = script()
    run = begin(fake, seed=None)
    for state in (run, Run.load(run.as_json())):
        perform(state, Models(generator=fake), fake.store.load)
    assert fake.requests[0] == fake.requests[1]
    assert fake.requests[0].seed == run.settings.seed


def test_an_outcome_cannot_be_applied_twice():
    fake = script()
    run = begin(fake)
    drawn = perform(run, Models(fake), fake.store.load)
    with pytest.raises(ValueError, match="does not answer"):
        apply(apply(run, drawn, image_id="a"), drawn, image_id="a")


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"prompt": " !? "}, "prompt"),
        ({"prompt": "x" * 8001}, "prompt"),
        ({"prompt": "a fox" + ", no cats" * 41}, "prompt"),
        ({"strategy": "edit"}, "strategy"),
        ({"reference": "image-1"}, "reference"),
    ],
)
def test_what_cannot_be_run_is_refused_before_any_call(given, field):
    fake = script()
    fake.abilities = Abilities()
    with pytest.raises(Refusal) as caught:
        begin(fake, **given)
    assert caught.value.field == field


def test_a_prompt_too_long_for_the_checklist_says_so():
    crowd = ", ".join(f"a beast{number}" for number in range(30))
    assert "may go unchecked" in begin(script(), crowd).notes[0]
    assert begin(script()).notes == ()


def test_every_image_starts_from_the_reference():
    fake, picture = script([verdict("red"), verdict()]), plain_picture()
    finish(begin(fake, reference=fake.store.save(picture)), fake)
    assert [request.source for request in asked(fake, ImageRequest)] == [picture, picture]


def test_the_judge_gets_the_same_questions_for_every_image_and_never_the_rewrite():
    fake = script([verdict("red"), verdict()])
    run = finish(begin(fake), fake)
    first, second = asked(fake, Questions)
    assert "crisp" in run.iterations[1].prompt
    assert first.questions == second.questions


@pytest.mark.parametrize("trouble", [OUTAGE, Refusal("Spent.", code="budget_spent")])
@pytest.mark.parametrize("role", ["images", "verdicts", "replies"])
def test_a_failure_keeps_every_image_and_the_run_goes_on_where_it_stopped(role, trouble):
    faults = [verdict("red", "one"), verdict("red"), verdict()]
    fake = script(faults, images=[None] * 3)
    getattr(fake, role).insert(1, trouble)

    halted = finish(begin(fake), fake)
    assert (halted.status, halted.stopping_reason, next_call(halted)) == ("failed", None, None)
    assert halted.error | {"message": trouble.message} == trouble.as_json()
    assert halted.error["message"].endswith(trouble.message)
    assert [iteration.image for iteration in halted.iterations] == list(fake.store.pictures)
    assert halted.winner.is_accepted
    assert finish(resume(halted), fake) == play(*faults)


def test_after_a_blocked_rewrite_the_run_goes_on_from_the_last_prompt_that_got_through():
    fake = script([verdict("red"), verdict()], images=[None, BLOCK])
    run = finish(resume(finish(begin(fake), fake)), fake)
    _, blocked, last = asked(fake, ImageRequest)
    assert (last.prompt, actions(run)) == (PROMPT, ["initial", "regenerate"])
    assert last.seed != blocked.seed


def test_an_image_that_the_judge_will_not_look_at_is_kept_without_a_score():
    fake = script([BLOCK, verdict()])
    run = finish(resume(finish(begin(fake), fake)), fake)
    assert (run.iterations[0].accuracy_score, run.iterations[0].error) == (None, BLOCK.message)
    assert run.winner.iteration == 2


def test_an_unreadable_verdict_gets_one_repair_and_is_then_an_error_and_no_score():
    fake = script([GARBLED, GARBLED, verdict()])
    halted = finish(begin(fake), fake)
    assert [request.unreadable_reply for request in asked(fake, Questions)] == ["", "7 of 10"]
    assert (halted.status, halted.winner, halted.iterations[0].confidence) == ("failed", None, None)

    run = finish(resume(halted), fake)
    assert (len(run.iterations), run.winner.error, run.winner.accuracy) == (1, None, 100)


class ChatJudge(ChatClient):
    def __init__(self, text):
        self.text, self.calls = text, 0

    def write(self, request):
        self.calls += 1
        return TextResult(text=self.text, model="chat")


def chat_verdict(confidence):
    said = [(1, "yes"), (2, "no")]
    return {
        "answers": [
            {"number": number, "reason": "Seen.", "answer": answer, "confidence": confidence}
            for number, answer in said
        ]
    }


def judged_by(text):
    fake, judge = script(), ChatJudge(text)
    return drive(begin(fake, "foxes"), Models(fake, judge), fake.store), judge.calls


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(chat_verdict(87.5)),
        f"```json\n{json.dumps(chat_verdict(87.5))}\n```",
        f"Sure: {json.dumps(chat_verdict(87.5))}",
        repr(chat_verdict(87.5)),
    ],
)
def test_a_hosted_judges_verdict_is_read_however_it_is_wrapped(text):
    run, calls = judged_by(text)
    assert (run.winner.accuracy, run.winner.vision, calls) == (100, 87.5, 1)


@pytest.mark.parametrize("text", ["2 flaws, so 7 of 10", json.dumps(chat_verdict(140))])
def test_a_hosted_judges_muddle_is_an_error_and_never_a_guessed_score(text):
    run, calls = judged_by(text)
    assert (run.error["code"], run.iterations[0].accuracy_score) == ("provider_failed", None)
    assert calls == 2


def test_a_probability_out_of_range_is_no_score():
    fake = script([[1.4] * 8, [float("nan")] * 8])
    run = finish(begin(fake), fake)
    assert (run.status, run.iterations[0].accuracy_score) == ("failed", None)


BETTER = f"{PROMPT}, bright red"


@pytest.mark.parametrize(
    "text",
    [
        f"<think>{reply('maybe a dog')}</think>{reply(BETTER)}",
        f"You gave me {reply(PROMPT)}. Sure:\n```json\n{reply(BETTER)}\n```",
        repr({"prompt": BETTER + "\0"}),
    ],
)
def test_a_rewrite_is_read_past_thoughts_echoes_and_wrapping(text):
    fake = script([verdict("red"), verdict()], [text])
    assert finish(begin(fake), fake).iterations[1].prompt == BETTER


def test_a_rewrite_that_loses_keywords_is_asked_for_again_before_an_image_is_paid_for():
    fake = script([verdict("red"), verdict()], [reply("some red circles"), reply(BETTER)])
    run = finish(begin(fake), fake)
    first, second = asked(fake, TextRequest)
    assert "right beside the thing" in first.system
    assert "lost these words of the request: three, blue, square, left" in second.prompt
    assert ([it.prompt for it in run.iterations], run.remaining_rewrite_budget) == (
        [PROMPT, BETTER],
        5,
    )


@pytest.mark.parametrize("text", ["<think>let me see", reply("a dog"), reply(""), reply(7)])
def test_rules_stand_in_for_a_writer_that_fails_twice_and_the_run_says_so(text):
    fake = script([verdict("red"), verdict()], [text, text])
    run = finish(begin(fake), fake)
    assert run.iterations[1].prompt == f"{PROMPT}, the circles red in colour"
    assert run.notes[0].startswith("Rules wrote the prompt for image 2.")


def test_rules_with_nothing_to_add_regenerate_and_spend_no_rewrite():
    run = play(verdict("red"), verdict("red"), verdict(), writer=False)
    assert actions(run) == ["initial", "rewrite", "regenerate"]


def question(text, **more):
    return {"question": text, "claim": text, "failureType": "general", "isAnchor": True, **more}


def test_a_writers_anchor_adds_no_keyword_and_cannot_turn_an_exclusion_round():
    plan = {
        "subject": "street",
        "mood": "nostalgic",
        "style": None,
        "exclusions": ["cars", "dogs", "litter", "street"],
        "questions": [
            question("Are there cars?"),
            question("Is there a street?", dependsOn=[2, 9]),
            question("Is it wet?", dependsOn=[1, 2], failureType="weather", isAnchor=False),
        ],
    }
    fake = script([OUTAGE], [json.dumps(plan)])
    run = finish(begin(fake, "a wet street without cars, litter is forbidden", plans=True), fake)
    assert run.anchor.exclusions == ("cars", "litter")
    assert not {"nostalgic", "cars", "litter"} & set(run.anchor.core_keywords)
    assert [(it.question, it.expected, it.depends_on) for it in run.checklist[:-1]] == [
        ("Is there a street?", True, ()),
        ("Is it wet?", True, (1,)),
        ("Does the picture show cars?", False, ()),
        ("Does the picture show litter?", False, ()),
    ]


@pytest.mark.parametrize(
    ("first", "anchor_question"),
    [
        ("Is there a street with no cars?", "Is there a street with no cars?"),
        ("Are there cars in the street?", "Does the picture show a street?"),
    ],
)
def test_a_writers_checklist_never_loses_its_last_anchor_question(first, anchor_question):
    plan = json.dumps({"questions": [question(first), question("Is it day?", isAnchor=False)]})
    fake = script([OUTAGE], [plan, plan])
    run = finish(begin(fake, "a street without cars", plans=True), fake)
    assert [it.question for it in run.checklist if it.is_anchor] == [anchor_question]


def test_a_writer_cannot_exclude_the_setting_that_it_names():
    plan = {"environment": "snow", "exclusions": ["snow"], "questions": [question("Is it a fox?")]}
    fake = script([OUTAGE], [json.dumps(plan)])
    assert finish(begin(fake, "a fox in snow", plans=True), fake).anchor.exclusions == ()


def test_a_failure_says_which_model_failed():
    fake = script([OUTAGE])
    assert finish(begin(fake), fake).error["message"].startswith("The call to the judge failed.")


def test_the_explanation_does_not_round_confidence_up_to_certainty():
    assert "99.6% confidence" in play(verdict(sure=0.996)).explanation


def test_rules_make_the_anchor_when_the_writer_cannot():
    fake = script([verdict()], ["No.", json.dumps({"questions": []})])
    run = finish(begin(fake, plans=True), fake)
    assert run.checklist == begin(fake).checklist
    assert run.notes[0].startswith("Rules made the anchor")


@pytest.mark.parametrize("has_writer", [True, False])
def test_feedback_starts_a_child_with_a_new_anchor(has_writer):
    parent, green = play(verdict("red"), verdict()), PROMPT.replace("blue", "green")
    fake = script([verdict()], [reply(green)])
    keywords = {"abilities": fake.abilities, "has_writer": has_writer, "writer_plans": False}
    child = finish(start_child(parent, "make the square green", **keywords), fake)
    assert (child.user_prompt, len(child.iterations)) == (green, 1)
    assert "blue" not in child.anchor.core_keywords
    assert "Is the square green?" in [it.question for it in child.checklist]


def test_a_child_that_edits_starts_from_its_parents_winner():
    parent = play(verdict("red"), verdict(), strategy="edit")
    child = start_child(parent, "add a star", abilities=script().abilities, has_writer=False)
    assert child.plan.source == parent.winner.image


def test_feedback_that_nothing_can_work_in_fails_before_an_image_is_paid_for():
    fake = script(replies=["No.", "No."])
    child = start_child(play(verdict()), "happier", abilities=fake.abilities, has_writer=True)
    assert (finish(child, fake).status, asked(fake, ImageRequest)) == ("failed", [])


def test_lessons_are_shown_to_the_writer_and_recorded():
    lesson = Lesson("a fox", "The fox is grey.", "a flame-red fox", id="lesson-1")
    fake = script([verdict("red"), verdict()])
    run = finish(begin(fake), fake, recall={PROMPT: [lesson]}.__getitem__)
    assert "a flame-red fox" in asked(fake, TextRequest)[0].prompt
    assert [it.lesson_ids for it in run.iterations] == [(), ("lesson-1",)]


def test_only_a_rewrite_that_helped_is_a_lesson():
    run = play(verdict("red"), verdict("red"), verdict())
    first, useless, helpful = run.iterations
    assert (lesson_from(run, first), lesson_from(run, useless)) == (None, None)
    assert lesson_from(run, helpful) == Lesson(useless.prompt, useless.issues[0], helpful.prompt)


def chaos(die):
    """Models that answer at random, and sometimes badly or not at all."""

    def judge(request):
        if die.random() < 0.1:
            raise die.choice([GARBLED, GARBLED, OUTAGE, BLOCK])
        names = ["square", "three", "red", "one", "blue", "left"]
        failing = die.sample(names, die.choice([0, 1, 1, 1, 2, 2, 3]))
        return verdict(
            *failing, sure=die.choice(moods), vision=die.choice([None, None, None, 0.86])
        )

    def write(request):
        return die.choice([faithful(request), reply("red circles left of a blue square"), "Hm."])

    moods = die.choice([[0.99], [0.99, 0.9, 0.6], [0.52, 0.52, 0.68]])
    picture = plain_picture()
    return script([judge] * 99, [write] * 99, [picture] * 99)


def test_any_run_ends_within_its_budgets_and_prefers_an_accepted_result():
    reasons = Counter()
    for seed in range(100):
        die = Random(seed)
        fake = chaos(die)
        run = begin(
            fake,
            writer=die.random() < 0.7,
            strategy=die.choice(["rewrite", "rewrite", "edit", "best_of_n"]),
            max_iterations=die.randint(1, 10),
            rewrite_budget=die.randint(0, 5),
        )
        promised, made, resumed = most_calls(run), Counter(), 0
        while run.status != "complete":
            resumed += run.status == "failed"
            if call := next_call(run := resume(run)):
                made[call.role] += 1
                outcome = perform(run, Models(fake, fake, fake), fake.store.load)
                drawn = isinstance(outcome, Drawn) and fake.store.save(outcome.result.picture)
                run = apply(run, outcome, image_id=drawn or None)
            assert Run.load(json.loads(json.dumps(run.as_json()))) == run

        assert all(made[role] <= promised[role] + 2 * resumed for role in made), seed
        assert len(run.iterations) == made["generator"] <= run.settings.max_iterations, seed
        assert run.remaining_rewrite_budget >= 0, seed
        assert len({it.seed for it in run.iterations}) == len(run.iterations), seed
        if any(it.is_accepted for it in run.iterations):
            assert run.winner.is_accepted, seed
        for iteration in run.iterations:
            assert missing_keywords(iteration.prompt, run.anchor) == [], seed
            assert iteration.decision.endswith("."), seed
        reasons[run.stopping_reason] += 1
    assert len(reasons) == 8, reasons
