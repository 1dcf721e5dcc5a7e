"""Finds the uploads that a request names."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from figures.models import Dataset
from figures.spec.references import Reference, references
from figures.spec.request import FigureRequest
from proofplate.errors import Refusal
from proofplate.teams.models import Team

if TYPE_CHECKING:
    from figures.tables import TableFile


def datasets_of(team: Team, request: FigureRequest) -> dict[str, Dataset]:
    return {each.path: dataset_for(team, each) for each in references(request)}


def inputs_of(team: Team, request: FigureRequest) -> "dict[str, TableFile]":
    return {path: table_file(each) for path, each in datasets_of(team, request).items()}


def dataset_for(team: Team, reference: Reference) -> Dataset:
    advice = _("Upload the file, and give its id as %s.") % f"{reference.path}.dataset"
    if reference.dataset is None:
        message = _("A server never opens a path from a request.")
        raise Refusal(message, field=reference.field, suggestion=advice)
    if dataset := Dataset.objects.of_team(team).filter(pk=reference.dataset).first():
        return dataset
    message = _("This team has no upload with the id %s.") % reference.dataset
    raise Refusal(message, code="not_found", field=reference.field, suggestion=advice)


def table_file(dataset: Dataset) -> "TableFile":
    from figures.tables import TableFile

    return TableFile(dataset.name, dataset.file.read())
