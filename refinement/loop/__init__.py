"""The image loop, as a state machine that makes one paid call at a time. It imports no Django.

    run = start(prompt, RunSettings.parse(given), abilities=generator.abilities, has_writer=True)
    most_calls(run)                      # {role: number}, to show before anything is paid for
    while call := next_call(run):        # pure; call.kind, call.role
        outcome = perform(run, Models(generator, judge, writer), load_picture, lessons)
        image_id = store(outcome.result) if isinstance(outcome, Drawn) else None
        run = apply(run, outcome, image_id=image_id)       # pure
        save(run.as_json())              # Run.load(json) reads it back

`drive(run, models, images)` is that loop in the foreground.

Starting
    `start` refuses an empty prompt, and `edit` or a `reference` (an image id) with a generator that
    cannot edit. It draws a seed if the settings have none. Pass `writer_plans=False` for the
    practice writer, which can revise a prompt but not write an anchor; otherwise one call is
    wasted on finding that out. Without a writer, everything comes from rules.
    `terms` adds questions to the checklist, clauses to each request for an image, and a size.
    `start_child(parent, feedback, ...)` takes the same keywords, and gives a run with a new anchor.
    Its `user_prompt` becomes the revised prompt, after a first call if there is a writer.

Calls
    `perform` needs only the model for `call.role`. It never raises a Refusal: it returns `Failed`.
    A crash loses nothing, for the stored run names the same call again, with the same seed.
    A `Drawn` outcome has the provider's `result` to store; the run keeps only the id given for it.

A run
    `status` is "running", "complete" (see `stopping_reason`) or "failed" (see `error`, a Refusal's
    JSON). `resume(run)` makes a failed run go on. To cancel, stop calling. `explanation` is a
    sentence for any status. `best_accepted`, `best_seen` and `winner` are iterations or None;
    `notes` says where rules stood in for the writer. `run.as_result()` is the public JSON, less the
    `id` and `promptId` of stored rows.

An iteration (`refinement.policy.results.Iteration`)
    It is appended when its image is paid for, with null scores. Later calls fill in its scores,
    `checklist` and `decision`; only the last iteration ever changes. `prompt` is the whole request,
    fit to keep as a version. `sent_prompt` is what the generator got: an edit's instruction, or the
    prompt less what went to `negative_prompt`. `based_on` is the iteration that it tried to mend.

Lessons
    When `call.kind` is "rewrite", look lessons up by `call.topic` and give them to `perform`. The
    ids of those that a writer model read end up in the next iteration's `lesson_ids`.
    `lesson_from(run, iteration)` is a Lesson if that iteration's rewrite helped, and else None.
"""

from refinement.loop.calls import Models, perform
from refinement.loop.driver import ImageStore, MemoryImages, drive
from refinement.loop.lessons import Lesson, lesson_from
from refinement.loop.machine import apply, resume
from refinement.loop.outcomes import Drawn, Failed, Outcome
from refinement.loop.starting import most_calls, start, start_child
from refinement.loop.state import Call, Run, next_call
from refinement.policy.results import Iteration
from refinement.policy.settings import RunSettings
from refinement.policy.terms import Requirement, Terms

__all__ = [
    "Call",
    "Drawn",
    "Failed",
    "ImageStore",
    "Iteration",
    "Lesson",
    "MemoryImages",
    "Models",
    "Outcome",
    "Requirement",
    "Run",
    "RunSettings",
    "Terms",
    "apply",
    "drive",
    "lesson_from",
    "most_calls",
    "next_call",
    "perform",
    "resume",
    "start",
    "start_child",
]
