"""Scripted runs of the loop, with no database."""

import json

from proofplate.providers.catalogue import SERVICES, Connection, connect
from refinement.loop import Iteration, MemoryImages, Models, RunSettings, drive, start
from tests.providers.fake import Scripted

PROMPT = "three red circles left of a blue square"
# The checklist that the rules make of it, in order.
QUESTIONS = ("circles", "square", "three", "red", "one", "blue", "left", "clean")
STREET = "a street without cars, no people"
SIGN = 'a sign that says "No Entry"'
CHINESE = "一只红色的猫坐在窗台上，没有狗"
PRACTICE = connect(Connection(SERVICES["practice"], "practice"))


def verdict(*failing, sure=0.99, vision=None):
    """Probabilities for PROMPT's questions. `vision` is that of both subjects being there."""
    assert set(failing) <= set(QUESTIONS)
    support = [1 - sure if name in failing else sure for name in QUESTIONS]
    if vision:
        support[:2] = [vision, vision]
    return [*support[:-1], 1 - support[-1]]


def reply(prompt):
    return json.dumps({"prompt": prompt})


def faithful(request):
    """A writer's reply that keeps the prompt and adds to it."""
    return reply(f"{request.task.prompt}, crisp")


def script(verdicts=(), replies=None, images=()):
    fake = Scripted()
    fake.verdicts, fake.images = list(verdicts), list(images)
    fake.replies = [faithful] * 50 if replies is None else list(replies)
    fake.store = MemoryImages()
    return fake


def begin(fake, prompt=PROMPT, *, writer=True, plans=False, reference=None, **settings):
    return start(
        prompt,
        RunSettings(**{"seed": 1, **settings}),
        abilities=fake.abilities,
        has_writer=writer,
        writer_plans=plans,
        reference=reference,
    )


def finish(run, fake, **more):
    return drive(run, Models(fake, fake, fake), fake.store, **more)


def play(*verdicts, **settings):
    fake = script(verdicts)
    run = finish(begin(fake, **settings), fake)
    assert fake.verdicts == [], f"It stopped early: {run.explanation}"
    return run


def actions(run):
    return [iteration.action for iteration in run.iterations]


def scored(accuracy, vision=95, confidence=0.9, number=1, **more):
    fields = {"action": "initial", "is_accepted": True, "prompt_similarity": 1, **more}
    return Iteration(
        iteration=number,
        prompt=PROMPT,
        sent_prompt=PROMPT,
        image=f"image-{number}",
        accuracy_score=accuracy,
        vision_score=vision,
        confidence=confidence,
        **fields,
    )
