"""What the loop needs of each kind of figure. Its package has an `engine` module with `prepare`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from figures.core.graphics.page import Page
from figures.core.qa.subject import Subject
from figures.core.spec.normalised import Spec
from figures.core.spec.response import Statistic
from figures.core.tables import TableFile
from figures.core.tables.caveats import Caveat
from figures.core.tables.plotted import Plotted
from figures.core.tables.sampling import Sampling

Inputs = Mapping[str, TableFile]
"""The files that a request names, by the path of the field that names each, such as `data`."""


@dataclass(frozen=True)
class Evidence:
    """What was done to the input on its way to the picture."""

    notes: list[str] = field(default_factory=list)
    statistics: list[Statistic] = field(default_factory=list)
    source_data: Callable[[], bytes] | None = None
    """Writes the CSV of what is drawn."""
    generation: dict[str, Any] | None = None
    """How an image model made the picture, or a part of it; None if none did."""
    caveats: list[Caveat] = field(default_factory=list)
    sampling: Sampling = field(default_factory=Sampling)
    plotted: Plotted | None = None
    filtered: dict[str, Callable[[], dict[str, bool]]] = field(default_factory=dict)
    """As `Table.filtered`."""


@dataclass(frozen=True)
class Drawing:
    subject: Subject
    evidence: Evidence
    notes: list[str]


@dataclass(frozen=True)
class Prepared:
    spec: Spec
    """With the request's open choices made."""
    notes: list[str]
    draw: Callable[[Spec, Page], Drawing]
    """Called for each attempt, with the spec as repaired so far."""
    validate: Callable[[], object] = lambda: None
    """Refuses what drawing would refuse, more cheaply. A server calls it before it queues."""
    evidence: Callable[[], Evidence] | None = None
    """Of a figure of a table, without drawing it."""


class Engine(Protocol):
    def prepare(self, spec: Spec, inputs: Inputs) -> Prepared: ...
