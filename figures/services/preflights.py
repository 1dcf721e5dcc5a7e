"""Having a figure from elsewhere checked. Step rows name `check` and `note_failure`."""

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from figures.core.kinds.outside.file_types import kind_of
from figures.core.kinds.outside.options import PreflightOptions
from figures.models.preflights import Preflight, PreflightReport
from proofplate.bin.contents import move_to_bin
from proofplate.errors import Refusal
from proofplate.jobs.models import Queue, Status, Step
from proofplate.jobs.runner import Run
from proofplate.jobs.steps import enqueue
from proofplate.teams.access import require_role
from proofplate.teams.audit import AuditAction, audit
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.files import store_file
from proofplate.teams.models import Role, StoredFile, Team, TeamQuerySet, User

PREVIEW = "preview.png"


class PreflightAction(AuditAction):
    STARTED = "preflight.started", _("Sent a figure to preflight")
    CHECKED = "preflight.checked", _("Received a preflight report")
    FAILED = "preflight.failed", _("Could not have a figure checked")


def start_preflight(
    actor: User, team: Team, name: str, content: bytes, options: PreflightOptions
) -> Preflight:
    """Keep the file and queue its check. Only a worker opens it; here its first bytes are seen."""
    require_role(actor, team, Role.EDITOR)
    kind = kind_of(content)
    printable = "".join(char if char.isprintable() else " " for char in name)
    name = " ".join(printable.split())[-200:] or f"figure.{kind}"
    return _start(actor, team, name, store_file(team, content), options)


def repeat_preflight(actor: User, earlier: Preflight, options: PreflightOptions) -> Preflight:
    """Check the same file for another journal or width."""
    require_role(actor, earlier.team, Role.EDITOR)
    return _start(actor, earlier.team, earlier.name, earlier.file, options)


@transaction.atomic
def delete_preflight(actor: User, row: Preflight) -> None:
    require_role(actor, row.team, Role.EDITOR)
    lock_team(row.team)
    move_to_bin(actor, row)


def all_preflights() -> TeamQuerySet[Preflight]:
    return Preflight.objects.filter(deleted_at=None).select_related("author", "file", "report")


def search_preflights(
    actor: User,
    team: Team,
    text: str | None = None,
    *,
    status: str | None = None,
    verdict: str | None = None,
    journal: str | None = None,
) -> TeamQuerySet[Preflight]:
    require_role(actor, team, Role.VIEWER)
    wanted = {
        "name__mentions": text,
        "status": status,
        "report__verdict": verdict,
        "options_json__journal": journal,
    }
    filters = {lookup: value for lookup, value in wanted.items() if value}
    return all_preflights().of_team(team).filter(**filters).order_by("-created_at")


@transaction.atomic
def _start(
    actor: User, team: Team, name: str, file: StoredFile, options: PreflightOptions
) -> Preflight:
    row = Preflight.objects.create(
        team=team, author=actor, name=name, file=file, options_json=options.as_given()
    )
    audit(actor, PreflightAction.STARTED, row, after=row.audit_content())
    enqueue(
        actor, f"{__name__}.check", row, queue=Queue.FIGURES, on_failure=f"{__name__}.note_failure"
    )
    return row


def check(run: Run) -> None:
    from figures.core.kinds.outside.run import preflight

    Preflight.objects.filter(pk=run.subject_id, status=Status.QUEUED).update(status=Status.RUNNING)
    row = Preflight.objects.get(pk=run.subject_id)
    result = preflight(row.name, row.file.read(), row.options)
    report = PreflightReport(
        preflight=row,
        verdict=result.report.verdict,
        result=result.response(lambda key: PREVIEW).as_json(),
        preview=store_file(row.team, result.preview_png),
        plain=store_file(row.team, result.plain_png),
        thumbnail=store_file(row.team, result.thumbnail_png),
    )
    row.status = Status.COMPLETE
    with run.commit():
        row.save(update_fields=["status"])
        report.save(force_insert=True)
        outcome = {"verdict": report.verdict, "score": result.report.score}
        audit(run.actor, PreflightAction.CHECKED, report, after=outcome)


def note_failure(step: Step, error: Refusal) -> None:
    row = Preflight.objects.get(pk=step.subject_id)
    row.status, row.error = Status.FAILED, error.as_json()
    row.save(update_fields=["status", "error"])
    step.actor.acting_key = step.api_key
    audit(step.actor, PreflightAction.FAILED, row, after={"error": error.message})
