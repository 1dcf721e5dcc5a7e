"""An export's rows, as the core wants them."""

from datetime import UTC

from figures.core.manuscripts.contents import Approval, Override, Package, Plate
from figures.core.manuscripts.legends import headline_of
from figures.core.spec.response import Metadata
from figures.models import FigureSpec
from figures.models.manuscripts import ExportedFigure, ManuscriptExport
from figures.services.manuscripts.corrections import corrected_panels
from figures.services.outgoing import is_named_after_sentence, outgoing_of


def package_of(export: ManuscriptExport) -> Package:
    figures = export.figures.select_related("version", "artwork", "approval__author")
    figures = figures.prefetch_related("version__files__file")
    return Package(
        id=export.pk,
        title=export.title,
        journal=export.journal,
        file_format=export.file_format,
        exported_by=str(export.author),
        exported_at=export.created_at.astimezone(UTC).replace(microsecond=0),
        plates=[_plate(figure) for figure in figures.order_by("number")],
    )


def metadata_of(figure: ExportedFigure) -> Metadata:
    assert figure.version.result
    return Metadata.model_validate(figure.version.result["metadata"])


def _plate(figure: ExportedFigure) -> Plate:
    assert figure.artwork
    version, metadata, approval = figure.version, metadata_of(figure), figure.approval
    by_kind = {row.kind: row.file for row in version.files.all()}
    cut = outgoing_of(version)
    told = {"notes": cut.sidecar.notes, "checks": cut.sidecar.qa.checks}
    caption, title = cut.reworded(figure.caption), version.title
    if is_named_after_sentence(version):
        title = headline_of(caption).removesuffix(".")
    return Plate(
        number=figure.number,
        title=title,
        figure_id=version.figure_id,
        version_id=version.pk,
        version_number=version.number,
        caption=caption,
        alt_text=figure.alt_text,
        metadata=metadata.model_copy(update=told),
        generation=cut.sidecar.generation,
        drafted_by=_writer_of(version),
        approval=Approval(str(approval.author), approval.created_at) if approval else None,
        override=Override(figure.problem, figure.override_reason) if figure.problem else None,
        corrected_panels=[x.letter for x in corrected_panels(version, figure.export.created_at)],
        artwork=figure.artwork,
        pdf=by_kind["pdf"],
        source_data=by_kind.get("data"),
        svg=by_kind["svg"],
        # Cut again, so that a package's tables are never all in memory.
        records=lambda: {x.name: x.content for x in outgoing_of(version).files.values()},
    )


def _writer_of(version: FigureSpec) -> str:
    """An edit or a refit does not undo what a model wrote, so earlier versions count."""
    earlier = FigureSpec.objects.filter(figure=version.figure_id, number__lte=version.number)
    written = earlier.exclude(written_by="").order_by("number")
    return written.values_list("written_by", flat=True).last() or ""
