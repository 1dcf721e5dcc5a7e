"""Scripted runs of the loop, with no database."""

import json

from proofplate.providers.catalogue import SERVICES, Connection, connect
from proofplate.providers.errors import Problem, ProviderError
from refinement.core.loop import Drawn, Iteration, Models, RunSettings, apply, drive, perform, start
from tests.proofplate.providers.fake import Scripted

PROMPT = "three red circles left of a blue square"
# The checklist that the rules make of it, in order.
QUESTIONS = ("circles", "square", "three", "red", "one", "blue", "left", "clean")
STREET = "a street without cars, no people"
SIGN = 'a sign that says "No Entry"'
CHINESE = "一只红色的猫坐在窗台上，没有狗"
OUTAGE, BLOCK = ProviderError(Problem.UNAVAILABLE), ProviderError(Problem.BLOCKED)
GARBLED = ProviderError(Problem.UNREADABLE, "It holds no JSON object.", reply="7 of 10")
PRACTICE = connect(Connection(SERVICES["practice"], "practice"))


class MemoryImages:
    def __init__(self):
        self.pictures = {}

    def save(self, picture):
        image_id = f"image-{len(self.pictures) + 1}"
        self.pictures[image_id] = picture
        return image_id

    def load(self, image_id):
        return self.pictures[image_id]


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


def finish(run, fake):
    return drive(run, Models(fake, fake, fake), fake.store)


def step(run, fake, lessons=()):
    outcome = perform(run, Models(fake, fake, fake), fake.store.load, lessons)
    image_id = fake.store.save(outcome.result.picture) if isinstance(outcome, Drawn) else None
    return apply(run, outcome, image_id=image_id)


def play(*verdicts, **settings):
    fake = script(verdicts)
    run = finish(begin(fake, **settings), fake)
    assert fake.verdicts == [], f"It stopped early: {run.explanation}"
    return run


def asked(fake, kind):
    return [request for request in fake.requests if isinstance(request, kind)]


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
