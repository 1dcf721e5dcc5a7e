"""Manuscripts and their parts, as the API finds and shows them."""

from uuid import UUID

from figures.api import manuscript_shapes as shapes
from figures.models.manuscripts import (
    Manuscript,
    ManuscriptComment,
    ManuscriptExport,
    ManuscriptFigure,
)
from figures.services.manuscripts.board import Standing, board_of
from figures.services.manuscripts.corrections import CorrectedPanel, corrected_in
from figures.services.manuscripts.finding import entry_named, live_exports, live_manuscripts
from figures.services.manuscripts.progress import progress_of
from proofplate.api.base import ApiView
from proofplate.api.shapes import Named


def _corrected(number: int, panel: CorrectedPanel) -> shapes.CorrectedPanel:
    return shapes.CorrectedPanel(
        number=number, letter=panel.letter, version=panel.shown.pk, newer_version=panel.newer.pk
    )


class ManuscriptView(ApiView):
    def find(self, pk: UUID) -> Manuscript:
        return live_manuscripts().find(self.actor, pk)

    def find_entry(self, pk: UUID, entry: UUID) -> ManuscriptFigure:
        return entry_named(self.find(pk), entry)

    def find_export(self, pk: UUID, export: UUID) -> ManuscriptExport:
        return live_exports().filter(manuscript=self.find(pk)).find(self.actor, export)

    def listed(self, row: Manuscript) -> shapes.ListedManuscript:
        return shapes.ListedManuscript(
            id=row.pk,
            url=self.url("api:manuscript", row.pk),
            page=self.url("figures:manuscript", row.pk),
            title=row.title,
            journal=row.journal,
            revision=row.revision,
            author=Named.of(row.author),
            created_at=row.created_at,
            updated_at=row.updated_at,
        )

    def manuscript(self, row: Manuscript) -> shapes.Manuscript:
        board = board_of(row)
        is_working = any(standing.entry.is_working for standing in board)
        return shapes.Manuscript(
            **dict(self.listed(row)),
            status="running" if is_working else "complete",
            ready=bool(board) and not is_working and not any(each.obstacle for each in board),
            figures=[self.entry(standing.entry) for standing in board],
        )

    def entry(self, row: ManuscriptFigure) -> shapes.ManuscriptFigure:
        standing, version = Standing(row), row.version
        newer, obstacle, approval = standing.newer_version, standing.obstacle, None
        if given := row.approval:
            approval = shapes.Approval(
                author=Named.of(given.author), version=given.version_id, created_at=given.created_at
            )
        return shapes.ManuscriptFigure(
            id=row.pk,
            url=self.url("api:manuscript-figure", row.manuscript_id, row.pk),
            number=row.number,
            revision=row.revision,
            figure=version.figure_id,
            version=version.pk,
            version_number=version.number,
            version_url=self.url("api:figure-version", version.figure_id, version.pk),
            title=version.title,
            caption=row.caption,
            alt_text=row.alt_text,
            status="running" if row.is_working else version.status,
            verdict=version.verdict or None,
            journal=version.journal or None,
            size=row.metadata.get("size"),
            fits_journal=standing.fits_journal,
            refit_error=row.refit_error,
            newer_version=newer.pk if newer else None,
            corrected_panels=[_corrected(row.number, each) for each in standing.corrected_panels],
            approval_state=standing.approval,
            approval=approval,
            obstacle=vars(obstacle) if obstacle else None,
        )

    def comment(self, row: ManuscriptComment) -> shapes.ManuscriptComment:
        return shapes.ManuscriptComment(
            id=row.pk,
            text=row.text,
            figure=row.entry_id,
            version=row.version_id,
            author=Named.of(row.author),
            created_at=row.created_at,
        )

    def export(self, row: ManuscriptExport) -> shapes.ManuscriptExport:
        ids = row.manuscript_id, row.pk
        files = {
            kind: self.url("api:manuscript-export-file", *ids, f"manuscript.{kind}")
            for kind in ("pdf", "zip")
        }
        overrides = [
            shapes.ExportOverride(
                number=each.number,
                version=each.version_id,
                problem=each.problem,
                reason=each.override_reason,
            )
            for each in row.figures.exclude(problem="").order_by("number")
        ]
        return shapes.ManuscriptExport(
            id=row.pk,
            url=self.url("api:manuscript-export", *ids),
            page=self.url("figures:manuscript-export", row.pk),
            manuscript=row.manuscript_id,
            number=row.number,
            journal=row.journal,
            format=row.file_format,
            status=row.status,
            error=row.error,
            progress=vars(progress_of(row)),
            overrides=overrides,
            corrected_panels=[_corrected(*each) for each in corrected_in(row)],
            files=files if row.archive_id else None,
            author=Named.of(row.author),
            created_at=row.created_at,
        )
