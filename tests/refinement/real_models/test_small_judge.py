"""The loop with a real vision model as its judge. Run with -s to see the figures."""

from collections import defaultdict
from importlib.util import find_spec
from random import Random

import pytest

from proofplate.providers.catalogue import SERVICES, Connection, connect
from proofplate.providers.practice.description import describe, unmet
from proofplate.providers.practice.painter import paint
from proofplate.providers.practice.scene import OPPOSITES, stands
from proofplate.providers.practice.words import NUMERALS, SHAPES, VIVID
from proofplate.providers.protocols import ImageRequest, Questions
from refinement.core.benchmark.scenes import RELATIONS
from refinement.core.loop import Models, RunSettings, drive, start
from tests.refinement.core.kit import MemoryImages

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
PICTURES = 26

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (find_spec("torch") and find_spec("transformers")), reason="needs the `local` extra"
    ),
]


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    """The model, set to see a picture as one tile.

    As published it enlarges a picture and reads many tiles, which is far slower on a CPU.
    """
    from transformers import AutoModelForImageTextToText, AutoProcessor

    folder = tmp_path_factory.mktemp("judge")
    processor = AutoProcessor.from_pretrained(MODEL)
    processor.image_processor.do_image_splitting = False
    processor.image_processor.size = {"longest_edge": 512}
    processor.save_pretrained(folder)
    AutoModelForImageTextToText.from_pretrained(MODEL).save_pretrained(folder)
    return connect(Connection(SERVICES["transformers"], str(folder)))


def quiz(number):
    """A picture, and for each kind of question a true and a false one, in the checklist's words.

    The answers come from what the painter painted, which is not always what it was asked for.
    """
    die = Random(f"quiz {number}")
    one, other, absent = die.sample(SHAPES, 3)
    first, second = die.sample(VIVID, 2)
    relation = die.choice(RELATIONS)
    prompt = f"{die.randint(2, 4)} {first} {one}s {relation} a {second} {other}"
    painting = paint(ImageRequest(prompt, seed=number))
    ones, others = painting.truth.select(one), painting.truth.select(other)
    if not stands(ones, relation, others):
        relation = OPPOSITES[relation]
    assert stands(ones, relation, others)

    def the(figures):
        return f"the {figures[0].shape}{'s' * (len(figures) > 1)}"

    def verb(figures):
        return "Are" if len(figures) > 1 else "Is"

    def exactly(count):
        if count == 1:
            return f"Is there exactly one {one}?"
        return f"Are there exactly {NUMERALS[count]} {one}s?"

    coloured = die.choice([ones, others])
    colour = coloured[0].colour
    pairs = {
        "presence": [f"Does the picture show a {it}?" for it in (die.choice([one, other]), absent)],
        "colour": [
            f"{verb(coloured)} {the(coloured)} {it}?"
            for it in (colour, die.choice([it for it in VIVID if it != colour]))
        ],
        "count": [exactly(len(ones)), exactly(len(ones) + die.choice([-1, 1]) or 2)],
        "position": [
            f"{verb(ones)} {the(ones)} {it} {the(others)}?"
            for it in (relation, OPPOSITES[relation])
        ],
    }
    asked = [
        (kind, question, truth)
        for kind, pair in pairs.items()
        for question, truth in zip(pair, (True, False), strict=True)
    ]
    return painting.picture, asked


def test_a_whole_run_needs_no_hosted_model(judge):
    painter = connect(Connection(SERVICES["practice"], "practice-painter"))
    prompt = "three red circles left of a blue square"
    run = start(prompt, RunSettings(seed=3), abilities=painter.abilities, has_writer=False)

    run = drive(run, Models(painter, judge), MemoryImages())

    for it in run.iterations:
        truth = paint(ImageRequest(it.sent_prompt, it.negative_prompt, it.seed)).truth
        print(it.iteration, it.action, it.accuracy, it.vision, it.certainty, it.decision)
        print("  really wrong:", unmet(describe(prompt), truth), "judged wrong:", it.issues)
    print(run.stopping_reason, run.explanation)
    assert run.status == "complete"
    assert len({check.probability for check in run.iterations[0].checklist}) > 2


def test_the_judge_agrees_with_the_truth_as_often_as_the_manual_says(judge):
    marks = defaultdict(list)
    for number in range(PICTURES):
        picture, asked = quiz(number)
        verdict = judge.ask(Questions(picture, tuple(question for _, question, _ in asked)))
        for (kind, question, truth), answer in zip(asked, verdict.answers, strict=True):
            print(number, kind, truth, answer.probability, question, sep="\t", flush=True)
            for group in (kind, "all"):
                marks[group].append((truth, answer.probability))

    agreed, ranked = {}, {}
    for kind, marked in marks.items():
        agreed[kind] = sum(truth == (chance > 0.5) for truth, chance in marked)
        pairs = zip(marked[::2], marked[1::2], strict=True)
        ranked[kind] = sum(true > false for (_, true), (_, false) in pairs)
        print(f"{kind}: {agreed[kind]} of {len(marked)} right; {ranked[kind]} pairs in order")
    assert [truth for truth, _ in marks["all"]] == [True, False] * 104
    # The first is no better than chance. Another processor may tip a few close answers.
    assert (agreed["all"], ranked["all"]) == pytest.approx((115, 79), abs=5)
