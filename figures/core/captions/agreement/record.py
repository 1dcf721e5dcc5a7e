"""What a caption is held against. It comes from a drawn figure, or a stored one's sidecar."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from figures.core.captions.agreement.text import sentences_of, telling_words
from figures.core.spec.response import Statistic
from figures.core.tables.caveats import StatedCaveat
from proofplate.schema import Schema

# With the names that a table gives to a column of each.
_SPREADS = {
    "sem": "sem?|std ?err(?:or)?|standard error",
    "sd": "sd|std?(?: ?dev)?|standard deviation",
    "ci95": "ci ?95|95 ?ci|(?<![0-9] )ci(?! ?[0-9])",
}
_GIVEN_SPREADS = ("errorColumn", "se", "lower")
_SUMMARIES = frozenset({"heatmap", "volcano", "forest"})

Curve = tuple[list[float], list[float]]
"""Times, and the percentage that is without the event from each of them on."""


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


@dataclass(frozen=True)
class Part:
    """A figure, or one of its panels."""

    drafted: Drafted
    statistics: list[Statistic]
    spec: Mapping[str, Any] = field(default_factory=dict)
    individuals: Mapping[str, list[Statistic]] = field(default_factory=dict)
    """By column, how many animals, people or batches there are, where they are fewer than n."""
    curves: Mapping[str, Curve] = field(default_factory=dict)
    courses: Mapping[str, Mapping[float, float]] = field(default_factory=dict)
    """For each line of a line chart, its y at each x."""
    categories: Mapping[str, int] = field(default_factory=dict)
    """By the title of an axis or the legend, how many it has."""
    columns: Mapping[str, Callable[[], int]] = field(default_factory=dict)
    """By its name in lower case, counts the values of each column that is not plotted."""
    filtered: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)
    """For each filtered column, its values, and whether each is kept."""
    marks: Sequence[Statistic] = ()
    """The values that are drawn."""
    samples: Mapping[tuple[int, str | None], Any] = field(default_factory=dict)
    """The array of plotted values for each axis and group."""

    @property
    def letter(self) -> str:
        return self.drafted.letter

    @property
    def own_caption(self) -> str:
        return str(self.spec.get("caption") or "")

    @property
    def chart(self) -> Mapping[str, Any]:
        return self.spec.get("chart") or {}

    def named(self, *names: str) -> list[Statistic]:
        return [each for name in names for each in self._by_name.get(name, [])]

    @property
    def tests(self) -> list[Statistic]:
        return self.named(*(x for x in self._by_name if re.fullmatch(r"(\w+_)?p(_adjusted)?", x)))

    @cached_property
    def names(self) -> set[str]:
        """Of the groups that have statistics."""
        return {name for group in {x.group for x in self.statistics} for name in names_in(group)}

    @cached_property
    def sentences(self) -> list[str]:
        return [*sentences_of(self.drafted.caption), *sentences_of(self.drafted.alt_text)]

    @cached_property
    def subject_words(self) -> set[str]:
        """Those that say what was measured, and against what."""
        return telling_words(" ".join([*self.sentences[:1], *self.drafted.labels]))

    @property
    def spread(self) -> str | None:
        """What its error bars are: one of _SPREADS, or `given` if the table does not say."""
        if computed := next((name for name in _SPREADS if self.named(name)), None):
            return computed
        if not self.has_given_errors:
            return str(self.chart["error"]) if self.chart.get("error") else None
        if self.chart.get("se"):
            # A forest plot draws the interval that a standard error implies.
            return "ci95" if self.chart.get("type") == "forest" else "sem"
        column = re.sub(r"[\W_]+", " ", str(self.chart.get("errorColumn") or "").replace(".", ""))
        named = (
            x for x, pattern in _SPREADS.items() if re.search(rf"(?i)\b(?:{pattern})\b", column)
        )
        return next(named, "given")

    @property
    def has_given_errors(self) -> bool:
        return any(self.chart.get(key) for key in _GIVEN_SPREADS)

    @property
    def counts_observations(self) -> bool:
        """Otherwise its marks were worked out elsewhere, from samples of which it knows nothing."""
        kind = self.chart.get("type")
        if self.drafted.kind != "chart" or kind in _SUMMARIES or self.has_given_errors:
            return False
        averages = {each.group for each in self.named("mean", "median")}
        is_averaged = any(x.value > 1 and x.group in averages for x in self.named("n"))
        return kind not in {"bar", "line"} or is_averaged or bool(self.chart.get("error"))

    @cached_property
    def _by_name(self) -> dict[str, list[Statistic]]:
        found: dict[str, list[Statistic]] = {}
        for each in self.statistics:
            found.setdefault(each.name, []).append(each)
        return found


def names_in(group: str | None) -> frozenset[str]:
    """ "WT vs KO, Day 7" is about three."""
    return frozenset(filter(None, re.split(" vs |, ", group or "")))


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
