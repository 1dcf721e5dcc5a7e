"""Loads the table of a map."""

from figures.core.spec.normalised import Spec
from figures.core.tables import Table, TableFile, named_columns
from figures.core.tables.families import (
    named_families,
    replicates_question,
    with_replicates_averaged,
)
from figures.core.tables.loading import shaped, whole_table
from figures.core.tables.structure.fill_down import fill_down


def map_table(spec: Spec, file: TableFile | None) -> Table:
    """A place has one colour and size, so replicates are averaged."""
    named = named_columns(spec)
    whole = whole_table(spec.data, file, named)
    measures = [spec.map.value, spec.map.size, spec.map.color] if spec.map else []
    found = named_families(whole, measures, named)
    for family in found.values():
        if family.kind == "doubtful":
            raise replicates_question([], family)
    families = [family for family in found.values() if family.kind != "summary"]
    whole = fill_down(whole, [], [], spec.data.fill_down)
    return shaped(with_replicates_averaged(whole, families), spec.data)
