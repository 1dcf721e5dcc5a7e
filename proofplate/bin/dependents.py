"""How far an erasure reaches: its seeds, and all that links to them or is made from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from django.apps import apps
from django.db import models

from proofplate.bin.kinds import Ids, Table, kinds, rules
from proofplate.long_work import long_work
from proofplate.teams.models import Team, TeamScoped

IDS_AT_ONCE = 500

Found = dict[Table, set[Any]]


def chunks(ids: Iterable[Any], size: int = IDS_AT_ONCE) -> Iterator[Ids]:
    listed = list(ids)
    return (listed[start : start + size] for start in range(0, len(listed), size))


def ids_of(rows: models.QuerySet[Any], field: str = "pk") -> set[Any]:
    return set(rows.order_by().values_list(field, flat=True)) - {None}


@cache
def links_to(table: Table) -> list["models.Field[Any, Any]"]:
    fields = (field for model in apps.get_models() for field in model._meta.concrete_fields)
    return [field for field in fields if field.related_model is table]


def is_loose(link: "models.Field[Any, Any]") -> bool:
    declared = any(rule.model is link.model and link.name in rule.loose for rule in rules())
    return declared or getattr(link.remote_field, "on_delete", None) is models.SET_NULL


def linking(link: "models.Field[Any, Any]", ids: Ids) -> models.QuerySet[Any]:
    return link.model._base_manager.filter(**{f"{link.name}__in": ids})


def with_dependents(start: Mapping[Table, Iterable[Any]]) -> Found:
    """These rows, and all that cannot stay without them."""
    found: Found = defaultdict(set)
    waiting = [(table, set(ids)) for table, ids in start.items()]
    while waiting:
        table, ids = waiting.pop(0)
        new = ids - found[table]
        found[table] |= new
        if len(found[table]) > IDS_AT_ONCE:
            long_work()
        for some in chunks(new):
            following = [linking(link, some) for link in links_to(table) if not is_loose(link)]
            following += _taken_with(table, some)
            waiting += [(rows.model, ids_of(rows)) for rows in following]
    return {table: ids for table, ids in found.items() if ids}


def _taken_with(table: Table, ids: Ids) -> list[models.QuerySet[Any]]:
    return [rows for rule in rules() if rule.model is table for rows in rule.takes(ids)]


def seeds_of(things: Iterable[TeamScoped]) -> Found:
    seeds: Found = defaultdict(set)
    for thing in things:
        seeds[type(thing)].add(thing.pk)
        for rows in kinds()[type(thing)].erased_with(thing):
            seeds[rows.model] |= ids_of(rows)
    return seeds


class Reach:
    """The rows that are `gone` after an erasure, and those that stay `emptied`."""

    def __init__(self, seeds: Found) -> None:
        start: Found = defaultdict(set)
        emptied: Found = {}
        for table, ids in seeds.items():
            if table in kinds() and kinds()[table].empty:
                emptied[table] = ids
                for rows in (rows for some in chunks(ids) for rows in _taken_with(table, some)):
                    start[rows.model] |= ids_of(rows)
            else:
                start[table] |= ids
        self.gone = with_dependents(start)
        self.emptied = {table: ids - self.gone.get(table, set()) for table, ids in emptied.items()}

    def ids(self, table: Table) -> set[Any]:
        return self.gone.get(table, set()) | self.emptied.get(table, set())

    def named(self) -> Found:
        """What a person would call a thing, and not the rows that it is made of."""
        tables = [*kinds(), *(rule.model for rule in rules() if rule.listed_as)]
        return {table: ids for table in tables if (ids := self.ids(table))}

    def copies(self, team: Team) -> Found:
        """What stays, and was brought with one of the very same files."""
        holders = [kind for kind in kinds().values() if kind.uploads]
        files = set()
        for kind in holders:
            for some in chunks(self.ids(kind.model)):
                files |= ids_of(kind.model.objects.filter(pk__in=some), kind.uploads)
        found: Found = defaultdict(set)
        for kind in holders:
            for some in chunks(files):
                same = kind.model.objects.of_team(team).filter(**{f"{kind.uploads}__in": some})
                found[kind.model] |= ids_of(same) - self.ids(kind.model)
        return {table: ids for table, ids in found.items() if ids}


@cache
def dependent_tables(table: Table) -> frozenset[Table]:
    """It, and those whose rows can go because one of its own does."""
    found, waiting = {table}, [table]
    while waiting:
        new = {link.model for link in links_to(waiting.pop()) if not is_loose(link)} - found
        found |= new
        waiting += new
    return frozenset(found)
