from django.db import transaction
from django.utils.translation import gettext as _

from prompthistory.services.locking import lock_as_editor
from proofplate.bin.contents import move_to_bin
from proofplate.errors import Refusal
from proofplate.jobs.steps import latest_step
from proofplate.providers.protocols import ModelRole
from proofplate.providers.services.budget import budget_of
from proofplate.teams.audit import audit
from proofplate.teams.models import Team, TeamQuerySet, User
from refinement.actions import RefinementAction
from refinement.core.reflection.request import ReflectionRequest
from refinement.models import ReflectionRun
from refinement.services.runs import lock_run, model_in, queue_step, reopen, sign, stop

TASKS = "refinement.tasks.reflections"


def reflections() -> TeamQuerySet[ReflectionRun]:
    return (
        ReflectionRun.objects.filter(deleted_at=None)
        .prefetch_related("steps")
        .order_by("-created_at")
    )


@transaction.atomic
def start_reflection(
    actor: User,
    team: Team,
    request: ReflectionRequest,
    *,
    provider: str = "",
    foreground: bool = False,
) -> ReflectionRun:
    lock_as_editor(actor, team)
    request.require_sense()
    _require_writer(team, request, provider)
    options = request.model_dump(mode="json", exclude={"task"})
    run = ReflectionRun(team=team, task=request.task, options=options, provider=provider)
    sign(run, actor)
    run.save(force_insert=True)
    audit(actor, RefinementAction.REFLECTION_STARTED, run, after={"task": run.task})
    queue_step(actor, run, TASKS, foreground=foreground)
    return run


@transaction.atomic
def cancel_reflection(actor: User, run: ReflectionRun) -> ReflectionRun:
    run = lock_run(actor, run)
    stop(run)
    audit(actor, RefinementAction.REFLECTION_CANCELLED, run)
    return run


@transaction.atomic
def delete_reflection(actor: User, run: ReflectionRun) -> None:
    run = lock_run(actor, run)
    if not run.is_finished:
        cancel_reflection(actor, run)
    move_to_bin(actor, run)


@transaction.atomic
def resume_reflection(actor: User, run: ReflectionRun) -> ReflectionRun:
    """Go on from the last thing that was paid for."""
    run = lock_run(actor, run)
    reopen(run)
    _require_writer(run.team, run.request, run.provider)
    if step := run.steps.last():
        # The critic starts afresh, with its one repair again.
        step.record["unreadableReply"] = None
        step.save()
    audit(actor, RefinementAction.REFLECTION_CONTINUED, run)
    # The module that began it goes on, since it may have critics of its own.
    last = latest_step(run)
    queue_step(actor, run, last.handler.rpartition(".")[0] if last else TASKS, foreground=False)
    return run


def lack_of_writer(team: Team, provider: str = "") -> Refusal | None:
    """Why the team has no model that can write and critique a text, if it has none."""
    try:
        if not model_in(ModelRole.WRITER, team, provider).source.is_practice:
            return None
        cause = _("The practice writer only edits image prompts by rule.")
    except Refusal as refusal:
        if refusal.code != "no_provider":
            raise
        cause = refusal.message
    return Refusal(
        cause + " " + _("Writing, critiquing or revising a text needs a language model."),
        code="no_provider",
        suggestion=_(
            "An admin of the team can choose a writer on the Models page. With no model, give a "
            "draft and some checks, and choose the critic “checks” and the reviser “trim”."
        ),
    )


def _require_writer(team: Team, request: ReflectionRequest, provider: str) -> None:
    if request.most_calls:
        if refusal := lack_of_writer(team, provider):
            raise refusal
        budget_of(team).require_a_call()
