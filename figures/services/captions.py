"""Editing a figure's caption and alt text, and having a model polish the caption."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from figures.core.captions import polishing
from figures.core.spec.request import FigureRequest
from figures.models import Figure, FigureSpec
from figures.services.figures import edit_figure
from prompthistory.services.locking import lock_as_editor
from proofplate.errors import Refusal
from proofplate.jobs.models import Status, Step
from proofplate.jobs.runner import Run
from proofplate.providers.services import writer_for
from proofplate.providers.services.budget import budget_of
from proofplate.teams.audit import audit
from proofplate.teams.models import TeamQuerySet, User
from refinement.actions import RefinementAction
from refinement.models import ReflectionRun
from refinement.services import runs
from refinement.services.reflections import lack_of_writer, reflections


@dataclass(frozen=True)
class Wording:
    caption: str
    alt_text: str


def wording_of(version: FigureSpec) -> Wording:
    """Its own words, or else those drafted when it was drawn."""
    made, request = (version.result or {}).get("metadata", {}), version.request
    return Wording(
        request.caption or made.get("caption", ""), request.alt_text or made.get("altText", "")
    )


def reword_figure(
    actor: User, figure: Figure, *, caption: str | None, alt_text: str | None, based_on: UUID
) -> FigureSpec:
    """Add a version with these words. None leaves one as it is, and "" has it drafted."""
    current = figure.current_version
    given, shown = current.request.as_given(), wording_of(current)
    # A draft that comes back untouched stays a draft, and so goes on following the figure.
    if caption is not None and caption != shown.caption:
        given["caption"] = caption.strip()
    if alt_text is not None and alt_text != shown.alt_text:
        given["altText"] = alt_text.strip()
    return edit_figure(actor, figure, FigureRequest.parse(given), based_on=based_on)


def polishes() -> TeamQuerySet[ReflectionRun]:
    return reflections().filter(task=polishing.TASK)


@transaction.atomic
def start_polish(actor: User, figure: Figure, caption: str | None = None) -> ReflectionRun:
    """Start a reflection on the caption. It only proposes: the figure is not changed."""
    team = figure.team
    lock_as_editor(actor, team)
    text = (wording_of(figure.current_version).caption if caption is None else caption).strip()
    if not text:
        raise Refusal(_("There is no caption to polish."), field="caption")
    request = polishing.request_for(text)
    request.require_sense()
    if refusal := lack_of_writer(team):
        refusal.suggestion = _("An admin of the team can choose a writer on the Models page.")
        raise refusal
    budget_of(team).require_a_call()
    options = request.model_dump(mode="json", exclude={"task"})
    run = ReflectionRun(team=team, task=request.task, options=options)
    runs.sign(run, actor)
    run.save(force_insert=True)
    after = {"task": run.task, "figure": str(figure.pk)}
    audit(actor, RefinementAction.REFLECTION_STARTED, run, after=after)
    runs.queue_step(actor, run, __name__, foreground=False)
    return run


def polished_caption(run: ReflectionRun) -> str | None:
    return polishing.polished(run.request, run.rounds) if run.status == Status.COMPLETE else None


# Step rows name these two functions, so they stay here.


def advance(step: Run) -> None:
    """One call to the writer."""
    with runs.working_on(ReflectionRun, step.subject_id) as run:
        step.report("reflect")
        loop = polishing.loop_for(run.request, writer_for(step.actor, run.team, subject=run))
        rounds = loop.advance(run.rounds)
        with step.commit():
            for each in rounds:
                run.steps.update_or_create(number=each.number, defaults={"record": each.as_json()})
            if reason := loop.reason(rounds):
                run.status, run.reason, run.finished_at = Status.COMPLETE, reason, timezone.now()
                run.save()
            else:
                runs.queue_step(step.actor, run, __name__, foreground=False)


def note_failure(step: Step, error: Refusal) -> None:
    runs.record_failure(ReflectionRun, step.subject_id, error)
