"""Finding what is drawn from an upload or from a version. Only a request's text names them all."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q

from figures.models import Dataset, FigureSpec
from proofplate.bin.mentions import UUID_PATTERN
from proofplate.teams.models import TeamQuerySet
from proofplate.web.errors import not_found


def versions_using(dataset: Dataset) -> TeamQuerySet[FigureSpec]:
    named = f'"dataset": "{dataset.pk}"'
    using = Q(dataset=dataset) | Q(request_json__contains=named) | Q(asked_json__contains=named)
    return FigureSpec.objects.of_team(dataset.team).filter(using)


def panels_holding(version_ids: Collection[UUID]) -> TeamQuerySet[FigureSpec]:
    """The versions that have one of these, which are of one team, as a panel."""
    wanted = set(map(str, version_ids))
    team = FigureSpec.objects.filter(pk__in=list(version_ids)[:1]).values("figure__team")
    composed = FigureSpec.objects.filter(figure__team__in=team, chart_type="panels")
    holding = [
        pk
        for pk, request in composed.values_list("pk", "request_json").iterator(chunk_size=20)
        if not wanted.isdisjoint(UUID_PATTERN.findall(request))
    ]
    return FigureSpec.objects.filter(pk__in=holding)


def unless_abandoned(dataset: Dataset) -> Dataset:
    """A deleted upload is found only while a figure that is not deleted is drawn from it."""
    if dataset.removed_at:
        ids = set(versions_using(dataset).values_list("pk", flat=True))
        drawn = FigureSpec.objects.filter(Q(pk__in=ids) | Q(pk__in=panels_holding(ids)))
        if not drawn.filter(figure__deleted_at=None).exists():
            raise not_found()
    return dataset
