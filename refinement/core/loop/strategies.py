"""What follows a verdict: a stop, a new seed, a rewrite or an edit."""

from proofplate import limits
from refinement.core.loop.state import Run
from refinement.core.policy import rewrites
from refinement.core.policy.decide import reason_to_regenerate
from refinement.core.policy.results import Iteration, Plan, objection
from refinement.core.policy.sanitise import sanitise
from refinement.core.policy.stops import stopping_reason


def plan_next(run: Run) -> Run:
    latest = run.iterations[-1]
    if reason := stopping_reason(run.iterations, run.settings):
        stopped = run.but(stopping_reason=reason, awaiting=None)
        return _decided(stopped, f"The loop stops here: {reason.replace('_', ' ')}.")
    if not _needs_a_new_edit(run) and (why := reason_to_regenerate(run.iterations, run.settings)):
        return _regenerate(run, why)
    if run.settings.strategy == "edit":
        return _edit(run)
    if run.has_writer:
        return _decided(run.but(awaiting="rewrite"), f"The prompt is rewritten {_aim(latest)}.")
    return rewritten_by_rule(run)


def rewritten(run: Run, prompt: str, lesson_ids: tuple[str, ...] = ()) -> Run:
    """A writer's rewrite is charged to the budget even if it changed nothing: it was paid for."""
    latest = run.iterations[-1]
    plan = Plan(
        action="rewrite",
        prompt=_held_to_intent(run, prompt),
        source=run.reference,
        based_on=latest.iteration,
        lesson_ids=lesson_ids,
    )
    return _planned(run, plan, f"The prompt is rewritten {_aim(latest)}.")


def rewritten_by_rule(run: Run) -> Run:
    latest = run.iterations[-1]
    prompt = rewrites.rewrite_by_rule(latest.prompt, latest.checklist)
    if not run.has_writer and _held_to_intent(run, prompt) == latest.prompt:
        return _regenerate(run, "the rules have nothing to add to the prompt")
    return rewritten(run, prompt)


def after_block(run: Run) -> Run:
    """A new seed, and the last request that got through."""
    run = run.but(seeds_used=run.seeds_used + 1)
    return _regenerate(run, "the provider blocked the next request") if run.iterations else run


def _needs_a_new_edit(run: Run) -> bool:
    """Another seed would only repeat an edit that drifted, or one of a picture since bettered."""
    latest = run.iterations[-1]
    can_edit_again = latest.instruction and latest.is_judged and run.remaining_rewrite_budget > 0
    return bool(can_edit_again) and (run.winner == latest or not latest.is_accepted)


def _regenerate(run: Run, why: str) -> Run:
    latest = run.iterations[-1]
    request = {"prompt": latest.prompt, "instruction": latest.instruction, "source": latest.source}
    plan = Plan.model_validate({"action": "regenerate", **request})
    return _planned(run, plan, f"The same request is tried with a new seed, because {why}.")


def _edit(run: Run) -> Run:
    best = run.winner
    assert best is not None
    plan = Plan(
        action="edit",
        prompt=best.prompt,
        instruction=rewrites.edit_instruction(best.prompt, best.checklist),
        source=best.image,
        based_on=best.iteration,
    )
    if best == run.iterations[-1]:
        return _planned(run, plan, f"It is edited {_aim(best)}.")
    sentence = f"The loop goes back to image {best.iteration}, and edits it {_aim(best)}."
    return _planned(run, plan, sentence)


def _held_to_intent(run: Run, prompt: str) -> str:
    held = sanitise(prompt, run.user_prompt, run.anchor, run.settings.prompt_word_cap)
    return held if len(held) <= limits.PROMPT_CHARACTERS.value else run.iterations[-1].prompt


def _aim(result: Iteration) -> str:
    return f"to get {rewrites.wanted(result.checklist)}"


def _planned(run: Run, plan: Plan, sentence: str) -> Run:
    return _decided(run.but(plan=plan, awaiting="generate"), sentence)


def _decided(run: Run, next_step: str) -> Run:
    latest = run.iterations[-1]
    if not latest.is_judged:
        standing = "Not judged."
    elif why := objection(latest, run.settings):
        standing = f"Not accepted: {why}."
    elif (best := run.best_accepted) and best != latest:
        standing = f"Accepted, but image {best.iteration} stays the best."
    else:
        standing = "Accepted, and the best so far."
    return run.with_latest(decision=f"{standing} {next_step}")
