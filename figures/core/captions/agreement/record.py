"""What a caption is checked against. It comes from a drawn figure, or a stored one's sidecar."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from figures.core.captions.agreement.text import sentences_of, stems, telling_words
from figures.core.captions.shown import Shown, Value, X
from figures.core.spec.response import Statistic
from figures.core.tables.caveats import StatedCaveat
from proofplate.schema import Schema

_SPREADS = ("sem", "sd", "ci95")
_GIVEN_SPREADS = ("errorColumn", "se", "lower")
_OF_THE_MEASURE = re.compile(
    r"(?:mean|median|geometric_mean|sum|min|max|q[13]|sd|sem|ci95|pooled|vmax|top|bottom"
    r"|bias|lower_limit|upper_limit|intercept|bin_width)(?:_lower|_upper)?"
)
_SYNONYMS = [
    "mass weight body heavy",
    "rate activity active speed velocity",
    "survival live lived alive died death mortality risk incidence",
    "rate incidence",
    "odds risk hazard ratio",
    "rain rainfall precipitation",
    "error rmse mae loss",
]


class Drafted(Schema):
    """What would be said of a figure, or of one panel, whether or not its author said otherwise."""

    letter: str = ""
    """As it is printed, without brackets. Empty for a figure that has no panels."""
    kind: str = ""
    caption: str = ""
    alt_text: str = ""
    labels: list[str] = []
    """Its titles and units, or the text of a diagram."""
    caveats: list[StatedCaveat] = []
    limit: str = ""
    """The sentence that says which rows `data.where` keeps."""
    kept: dict[str, list[str]] = {}
    """By column, the values that it names."""
    shown: list[Shown] = []
    groups: dict[str, list[str]] = {}
    """The names that make up each group of the statistics."""


@dataclass(frozen=True)
class Part:
    """A figure, or one of its panels."""

    drafted: Drafted
    statistics: list[Statistic]
    spec: Mapping[str, Any] = field(default_factory=dict)
    filtered: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)
    """For each filtered column, its values, and whether each is kept."""
    other_measures: str = ""
    """The names of those on its other axes."""

    @property
    def letter(self) -> str:
        return self.drafted.letter

    @property
    def own_caption(self) -> str:
        return str(self.spec.get("caption") or "")

    @property
    def chart(self) -> Mapping[str, Any]:
        return self.spec.get("chart") or {}

    @cached_property
    def shown(self) -> Shown:
        return next(iter(self.drafted.shown), Shown())

    @cached_property
    def measures(self) -> list["Part"]:
        """Itself, once for each thing that it measures."""
        shown = self.drafted.shown
        return [
            replace(
                self,
                drafted=self.drafted.model_copy(update={"shown": [own]}),
                other_measures=" ".join(x.measure.name for x in shown if x is not own),
            )
            for own in shown * (len(shown) > 1)
        ] or [self]

    def named(self, *quantities: str) -> list[Value]:
        return [each for name in quantities for each in self._values.get(name, [])]

    @cached_property
    def tests(self) -> list[Value]:
        """The P values, as they are printed: corrected, where they were."""
        adjusted = {each.names for each in self.named("p_adjusted")}
        raw = self.named(*(x for x in self._values if x == "p" or x.endswith("_p")))
        return [*self.named("p_adjusted"), *(x for x in raw if x.names not in adjusted)]

    @cached_property
    def names(self) -> dict[str, int]:
        """Each group's dimension."""
        known = self._marked_names
        groups = {each.group or "" for each in self.statistics}
        # An ANOVA's results are named after its factors, which are no groups.
        groups -= {each.group for each in self.statistics if each.name in {"f", "h"}}
        # A layer's statistics are named after what it measures, which is no group.
        measures = stems(
            f"{self.shown.measure.name} {self.other_measures}" * bool(self.other_measures)
        )
        named = (name for group in sorted(groups) for name in self._names_in(group))
        return {name: X for name in named if not stems(name) & measures} | known

    def levels(self, dimension: int) -> list[str]:
        """The groups along a dimension, in the order that they are drawn."""
        return [x for x, own in (self._marked_names or self.names).items() if own == dimension]

    @cached_property
    def sentences(self) -> list[str]:
        return [*sentences_of(self.drafted.caption), *sentences_of(self.drafted.alt_text)]

    @cached_property
    def subject_words(self) -> set[str]:
        """Those that say what was measured, and against what."""
        return telling_words(" ".join([*self.sentences[:1], *self.drafted.labels]))

    @cached_property
    def units(self) -> set[str]:
        """Those in which it gives results."""
        return {self.shown.measure.unit, self._unit("median")} - {""}

    @cached_property
    def measure_stems(self) -> set[str]:
        implied = " survival" * bool(self.named("step")) + " odds" * bool(self.named("pooled"))
        own = stems(self.shown.measure.name + implied)
        return own.union(*(stems(x) for x in _SYNONYMS if stems(x) & own))

    @property
    def spread(self) -> str | None:
        """What its error bars are: one of _SPREADS, or `given` if the table does not say."""
        if computed := next((x.name for x in self.statistics if x.name in _SPREADS), None):
            return computed
        if not self.has_given_errors:
            return str(self.chart["error"]) if self.chart.get("error") else None
        if self.chart.get("se"):
            return "ci95" if self.shown.has_intervals else "sem"
        # Tables are read with libraries that the web process must start without.
        from figures.core.tables.names.roles import statistic_in

        named = statistic_in(str(self.chart.get("errorColumn") or ""))[0]
        return named if named in _SPREADS else "given"

    @property
    def fits_logarithms(self) -> bool:
        chart = self.chart
        is_straight = chart.get("fit") == "linear" and chart.get("fitScale") != "values"
        return is_straight and "log" in (chart.get("xScale"), chart.get("yScale"))

    @property
    def has_given_errors(self) -> bool:
        return any(self.chart.get(key) for key in _GIVEN_SPREADS)

    @property
    def counts_observations(self) -> bool:
        """Otherwise its marks were worked out elsewhere, from samples of which it knows nothing."""
        is_sampled = self.named("mean", "median", "events", "slope", "count")
        return bool(is_sampled) and not self.has_given_errors

    @cached_property
    def _marked_names(self) -> dict[str, int]:
        # A curve can be read at any time, so its steps are no groups.
        marks = (x.names[: {"mark": None, "step": X}.get(x.quantity, 0)] for x in self.shown.values)
        return {name: place for names in marks for place, name in enumerate(names) if name}

    @cached_property
    def _values(self) -> dict[str, list[Value]]:
        recorded = [
            Value(x.name, x.value, tuple(self._names_in(x.group or "")), self._unit(x.name))
            for x in self.statistics
        ]
        found: dict[str, list[Value]] = {}
        known = {(each.quantity, each.names) for each in recorded}
        further = [*self.shown.values, *_derived(recorded)]
        for each in [*recorded, *(x for x in further if (x.quantity, x.names) not in known)]:
            found.setdefault(each.quantity, []).append(each)
        return found

    def _names_in(self, group: str) -> list[str]:
        # A sidecar of the first format has only labels, such as "WT vs KO, Day 7".
        return self.drafted.groups.get(group) or [*filter(None, re.split(" vs |, ", group))]

    def _unit(self, quantity: str) -> str:
        y, x = self.shown.measure.unit, self.shown.dimensions[X].unit
        is_a_time = quantity.startswith("median") and self.chart.get("event")
        if is_a_time or quantity.startswith(("ec50", "km", "half_life", "doubling_time")):
            return x
        if quantity in {"slope", "intercept"} and self.fits_logarithms:
            return ""
        if quantity == "slope" and x and y and self.chart.get("fit") == "linear":
            return f"{y}/{x}"
        return "%" if quantity == "i_squared" else y * bool(_OF_THE_MEASURE.fullmatch(quantity))


def _derived(recorded: Iterable[Value]) -> Iterator[Value]:
    """What follows at once from the statistics."""
    values = {(each.quantity, each.names): each for each in recorded}
    for (quantity, names), each in values.items():
        n, mean, slope = (values.get((x, names)) for x in ("n", "mean", "slope"))
        if quantity == "events" and n:
            yield Value("censored", n.value - each.value, names)
        if quantity == "r_squared" and slope and each.value >= 0:
            yield Value("r", math.copysign(each.value**0.5, slope.value), names)
        if quantity == "ci95" and mean:
            yield mean._replace(quantity="mean_lower", value=mean.value - each.value)
            yield mean._replace(quantity="mean_upper", value=mean.value + each.value)


def parts_of(
    drafts: Sequence[Drafted], statistics: Sequence[Statistic], spec: Mapping[str, Any]
) -> list[Part]:
    """`statistics` and `spec` are the whole figure's, as its sidecar has them."""
    if not spec.get("panels"):
        return [Part(drafts[0], list(statistics), spec)]
    own: dict[str, list[Statistic]] = {}
    for each in statistics:
        letter, _, group = (each.group or "").partition(": ")
        own.setdefault(letter, []).append(each.model_copy(update={"group": group or None}))
    panels = zip(drafts, spec["panels"], strict=True)
    return [Part(drafted, own.get(drafted.letter, []), panel) for drafted, panel in panels]
