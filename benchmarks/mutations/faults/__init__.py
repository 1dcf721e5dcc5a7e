"""A file for each chart type, and for facets, layers and maps. Each lists its `FAULTS`."""

import pkgutil
from importlib import import_module

from benchmarks.mutations.planting import Fault
from figures.core.spec.chart import TYPE_NAMES


def families() -> dict[str, list[Fault]]:
    names = (each.name for each in pkgutil.iter_modules(__path__))
    return {name: import_module(f"{__name__}.{name}").FAULTS for name in names}


def types_without_faults() -> list[str]:
    found = families()
    return [x for x in TYPE_NAMES if not any(each.figure.type == x for each in found.get(x, []))]
