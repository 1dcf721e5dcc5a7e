"""The design that a chart's samples form, its ANOVA, and the post hoc test that suits it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from figures.core.arrays import Floats
from figures.core.evidence import TestResult
from figures.core.graphics.text import markup
from figures.core.graphics.text.prose import within_sentence
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.data.recorder import group_of
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.printed import Remark
from figures.core.kinds.chart.statistics.pairs import Pair, samples_of, subjects_of
from figures.core.kinds.chart.statistics.summary import place_name
from figures.core.spec.limits import at_most
from figures.core.stats import Undefined, anova, comparing, posthoc
from figures.core.stats.comparing import Comparison, Correction
from figures.core.tables import Column
from figures.core.tables.names.units import split_unit
from proofplate.errors import Refusal

MAX_CELLS = 200
_FIELD = "chart.compare"


class Factor(NamedTuple):
    name: str
    """As markup."""
    levels: int
    is_repeated: bool = False


@dataclass(frozen=True, eq=False)
class Design:
    source: Source
    factors: list[Factor]
    """The groups, then x; or only the one that varies."""
    cells: list[Sample]
    """The last factor runs fastest."""
    values: list[Floats]

    @classmethod
    def of(cls, arranged: Arrangement) -> Self:
        source, cells = arranged.source, samples_of(arranged)
        if len(cells) < 2:
            raise Refusal("There is only one group, and nothing to compare.", field=_FIELD)
        at_most(len(cells), MAX_CELLS, "groups to test together", _FIELD)
        places, chart = len({each.x for each in cells}), source.chart
        if chart.group and len(chart.y_columns) > 1 and source.x:
            raise Refusal(
                "x, group and several y columns are three factors, and two is the most.",
                field=_FIELD,
            )
        by_group = _name(source, source.group, chart.legend_title)
        along = source.x or (source.group if len(chart.y_columns) < 2 else None)
        by_x = _name(source, along, getattr(chart, f"{source.x_key}_label"))
        lines = [cells]
        if places in (1, len(cells)):
            factors, runs = [Factor(by_group if places == 1 else by_x, len(cells))], [lines]
        else:
            _refuse_unless_crossed(arranged, places)
            lines = arranged.samples
            cells = [each for own in lines for each in own]
            factors = [Factor(by_group, len(lines)), Factor(by_x, places)]
            runs = [[list(each) for each in zip(*lines, strict=True)], lines]
        if chart.compare == "anova" and (source.subject or source.kind.pairs_rows):
            factors = [
                factor._replace(is_repeated=_is_repeated(source, own))
                for factor, own in zip(factors, runs, strict=True)
            ]
            _refuse_strays(source, factors, cells)
        is_repeated = any(each.is_repeated for each in factors)
        values = [values_of(source, each, by_subject=is_repeated) for each in cells]
        return cls(source, factors, cells, values)

    def report(self, *, is_printed: bool) -> None:
        """Record the test of each effect."""
        source, chart = self.source, self.source.chart
        with refusing(f"The {chart.compare} test cannot be made"):
            if chart.compare == "anova":
                _, levels, repeated = zip(*self.factors, strict=True)
                tests = anova.anova(self.values, levels, repeated)
            else:
                test = anova.kruskal if chart.compare == "kruskal" else anova.welch_anova
                tests = {(0,): test(self.values)}
        if names := [within_sentence(markup.plain(x.name)) for x in self.factors if x.is_repeated]:
            again = f"repeated measures of {' and '.join(names)}"
            source.notes.append(f"Subjects recur, so the ANOVA has {again}.")
            for effect, found in tests.items():
                how = ", ".join(filter(None, [again, found.computation]))
                tests[effect] = replace(found, computation=how)
        for effect, found in tests.items():
            name = " × ".join(self.factors[at].name for at in effect)
            scaled = found.of_logarithms() if chart.tests_logarithms else found
            p_name = "kruskal_p" if chart.compare == "kruskal" else "anova_p"
            source.record_test(TestResult(group_of(name), scaled, is_overall=True), p_name)
            if is_printed and chart.p_show != "none":
                source.remarks.append(Remark(f"{name}:", found.p))

    def compare(self, pairs: list[Pair]) -> tuple[list[Comparison], list[Correction]]:
        """Dunn's test has no corrections of its own."""
        if not pairs:
            return [], []
        places = [(self.cells.index(a), self.cells.index(b)) for a, b in pairs]
        method, chart = self._posthoc(), self.source.chart
        if method == "dunn":
            return posthoc.dunn(self.values, places), []
        if method == "games_howell" or chart.compare == "welch_anova" or self._is_repeated:
            tests = [self._by_itself(*pair) for pair in places]
        else:
            tests = posthoc.pooled_t(self.values, places)
        if method == "sidak":
            found = posthoc.sidak(tests)
        elif method == "dunnett":
            found = posthoc.dunnett(tests, places)
        else:
            name = "Tukey" if method == "tukey" else "Games-Howell"
            found = posthoc.by_range(tests, len(self.cells), name)
        return [test for test, _ in found], [correction for _, correction in found]

    @property
    def _is_repeated(self) -> bool:
        return any(each.is_repeated for each in self.factors)

    def _posthoc(self) -> str:
        chart = self.source.chart
        if self._is_repeated and chart.posthoc not in (None, "sidak"):
            raise Refusal(
                f"The {chart.posthoc} test is for independent groups, and these subjects are "
                "measured more than once.",
                field="chart.posthoc",
                suggestion="Use sidak, which also takes chart.control.",
            )
        if chart.posthoc or chart.compare == "kruskal":
            return chart.posthoc or "dunn"
        if self._is_repeated or chart.pairs:
            return "sidak"
        if chart.control is not None:
            return "dunnett" if chart.compare == "anova" else "sidak"
        if len(self.factors) > 1 and chart.p_style != "letters":
            return "sidak"
        return "tukey" if chart.compare == "anova" else "games_howell"

    def _by_itself(self, first: int, second: int) -> Comparison:
        """A test that assumes neither equal variances nor sphericity."""
        a, b = self.cells[first], self.cells[second]
        is_paired = self._is_repeated and subjects_of(self.source, a)[0] in subjects_of(
            self.source, b
        )
        test = comparing.paired_t if is_paired else comparing.welch
        with refusing(f"{a.quoted} and {b.quoted} cannot be compared"):
            return test(self.values[first], self.values[second])


def with_x_as_factor(arranged: Arrangement) -> Arrangement:
    """Each time or dose as a category."""
    if arranged.axis.kind == "category":
        return arranged
    places = np.unique(np.concatenate([arranged.x[each.rows] for each in arranged.all_series]))
    at_most(len(places), MAX_CELLS, "values of x to test together", _FIELD)
    names = [place_name(arranged.axis, place) for place in places]
    axis = replace(arranged.axis, kind="category", categories=names)
    return replace(arranged, axis=axis, x=np.searchsorted(places, arranged.x).astype(float))


def values_of(source: Source, sample: Sample, *, by_subject: bool) -> Floats:
    """As they are tested, and on record as that."""
    if len(values := sample.values) < 2:
        unit = "subject" if source.subject else "value"
        raise Refusal(
            f"{sample.quoted} has only one {unit}, and a test needs two in each group.",
            field=_FIELD,
            suggestion="Give each observation a row, or leave the group out.",
        )
    source.record_tested(sample.group, sample.rows, len(values))
    if source.chart.tests_logarithms:
        if values.min() <= 0:
            message = f"{sample.quoted} holds {values.min():g}, which has no logarithm to test."
            raise Refusal(message, field="chart.testScale")
        values = np.log(values)
    return values[np.argsort(subjects_of(source, sample))] if by_subject else values


@contextmanager
def refusing(what: str, suggestion: str = "Choose another test.") -> Iterator[None]:
    try:
        yield
    except Undefined as reason:
        raise Refusal(f"{what}: {reason}.", field=_FIELD, suggestion=suggestion) from None


def _name(source: Source, column: Column | None, label: str | None) -> str:
    if label:
        return split_unit(label)[0] or label
    return source.titles.name(column) if column else "Condition"


def _refuse_unless_crossed(arranged: Arrangement, places: int) -> None:
    test = arranged.source.chart.compare
    if test != "anova":
        raise Refusal(
            f"The {test} test is of one factor, and this chart has two: x and its groups.",
            field=_FIELD,
            suggestion="Use anova, or put the groups in chart.facet.",
        )
    every = dict.fromkeys(each.category for each in samples_of(arranged))
    for own in arranged.samples:
        if len(own) < places:
            lacking = next(x for x in every if x not in {each.category for each in own})
            name = group_of(own[0].series.name, lacking).worded()
            raise Refusal(
                f"A two-way ANOVA needs every group at every x, and {name!r} has no values.",
                field=_FIELD,
                suggestion="Leave out that group or that x with data.where, or use welch.",
            )


def _is_repeated(source: Source, runs: list[list[Sample]]) -> bool:
    """Whether subjects have several of a factor's levels. Each run is the cells along it."""
    codes = [[subjects_of(source, each) for each in run] for run in runs]
    everyone = [np.unique(np.concatenate(own)) for own in codes]
    if all(len(x) == sum(map(len, own)) for x, own in zip(everyone, codes, strict=True)):
        return False
    for run, own, subjects in zip(runs, codes, everyone, strict=True):
        for sample, present in zip(run, own, strict=True):
            if len(absent := np.setdiff1d(subjects, present)):
                names = source.subject.categories().names if source.subject else None
                who = repr(names[absent[0]]) if names else f"row {absent[0] + 1}"
                raise Refusal(
                    "A repeated-measures ANOVA needs every subject in every condition, and "
                    f"{who} has no value for {sample.quoted}.",
                    field=_FIELD,
                    suggestion="Leave out such subjects or conditions with data.where. If one "
                    "name stands for different subjects, give each a name of its own.",
                )
    return True


def _refuse_strays(source: Source, factors: list[Factor], cells: list[Sample]) -> None:
    """In a crossover, a subject changes both its group and its x."""
    codes = np.concatenate([subjects_of(source, each) for each in cells])
    if not any(each.is_repeated for each in factors) and len(np.unique(codes)) < len(codes):
        raise Refusal(
            "Some subjects change both their group and their x, so neither factor is simply "
            "repeated or independent.",
            field=_FIELD,
            suggestion="Test one factor, or give your own model's results in chart.pValues.",
        )
