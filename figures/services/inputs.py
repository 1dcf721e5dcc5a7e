"""Finds the uploads and the stored figures that a request names."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING
from uuid import UUID

from django.utils.translation import gettext as _

from figures.core.kinds.panels.stored import StoredFigure
from figures.core.spec.references import Reference, references
from figures.core.spec.request import FigureRequest
from figures.models import Dataset, FigureSpec
from proofplate.errors import Refusal
from proofplate.limits import MEGABYTE
from proofplate.long_work import long_work_if_large
from proofplate.teams.models import Team

if TYPE_CHECKING:
    from figures.core.tables import TableFile

_LARGEST_KEPT_UPLOAD = MEGABYTE


def datasets_of(team: Team, request: FigureRequest) -> dict[str, Dataset]:
    return {each.path: dataset_for(team, each) for each in references(request)}


def inputs_of(
    team: Team, request: FigureRequest, datasets: dict[str, Dataset] | None = None
) -> "dict[str, TableFile]":
    """The files that the request names. Give its `datasets` if they have been found already."""
    datasets = datasets or datasets_of(team, request)
    # Many small files, as in panels, are as much work as a large one.
    long_work_if_large(sum(each.file.size for each in datasets.values()), _reading(datasets))
    inputs = {path: table_file(each) for path, each in datasets.items()}
    for index, panel in enumerate(request.panels):
        if panel.version:
            version = version_for(team, panel.version, f"panels.{index}.version")
            inputs |= {f"panels.{index}.{path}": file for path, file in _as_inputs(version).items()}
            long_work_if_large(sum(len(file.content) for file in inputs.values()))
    return inputs


def _reading(datasets: dict[str, Dataset]) -> str:
    return reading_stage(", ".join(dict.fromkeys(each.name for each in datasets.values())))


def reading_stage(name: str) -> str:
    return _("Reading %s") % name


def version_for(team: Team, pk: UUID, field: str) -> FigureSpec:
    """A deleted figure goes on serving only as the panel that it already is."""
    versions = FigureSpec.objects.of_team(team)
    version = versions.select_related("figure").filter(pk=pk).first()
    users = versions.filter(figure__deleted_at=None, request_json__contains=f'"version": "{pk}"')
    if version is None or (version.figure.deleted_at and not users.exists()):
        raise Refusal(
            _("This team has no version of a figure with the id %s.") % pk,
            code="not_found",
            field=field,
            suggestion=_("Give a figure's currentVersion, not the id of the figure itself."),
        )
    if version.request.panels:
        message = _("“%s” is itself made of panels.") % version.title
        raise Refusal(message, field=field, suggestion=_("Give each of its panels instead."))
    if not version.result and (version.is_finished or version.session_id or version.awaits_writer):
        raise Refusal(_("“%s” has not been drawn.") % version.title, field=field)
    return version


def _as_inputs(version: FigureSpec) -> "dict[str, TableFile]":
    from figures.core.kinds.illustration.generation import as_inputs
    from figures.core.tables import TableFile

    stored = StoredFigure(request=version.request_as_given)
    content = json.dumps(stored.as_json(), ensure_ascii=False).encode()
    inputs = inputs_of(version.figure.team, version.request)
    if version.picture and version.generation:
        inputs |= as_inputs(version.picture.read(), version.generation)
    return inputs | {"version": TableFile("version.json", content)}


def dataset_for(team: Team, reference: Reference) -> Dataset:
    advice = _("Upload the file, and give its id as %s.") % f"{reference.path}.dataset"
    if reference.dataset is None:
        message = _("A server never opens a path from a request.")
        raise Refusal(message, field=reference.field, suggestion=advice)
    uploads = Dataset.objects.select_related("file").filter(team=team, pk=reference.dataset)
    if dataset := uploads.first():
        return dataset
    message = _("This team has no upload with the id %s.") % reference.dataset
    raise Refusal(message, code="not_found", field=reference.field, suggestion=advice)


def table_file(dataset: Dataset) -> "TableFile":
    """An upload never changes, so a process keeps the small ones that it has used lately."""
    return _kept(dataset) if dataset.file.size <= _LARGEST_KEPT_UPLOAD else _fetched(dataset)


def _fetched(dataset: Dataset) -> "TableFile":
    from figures.core.tables import TableFile

    long_work_if_large(dataset.file.size, reading_stage(dataset.name))
    return TableFile(dataset.name, dataset.file.read())


_kept = lru_cache(maxsize=8)(_fetched)
