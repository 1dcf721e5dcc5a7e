"""What a chart type works out and does to the data, gathered as it goes."""

import numpy as np
from numpy.typing import ArrayLike

from figures.core.arrays import Floats, Rows
from figures.core.evidence import TestResult
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data import subjects
from figures.core.kinds.chart.printed import Readout, Remark
from figures.core.spec.response import Statistic
from figures.core.tables import Column
from figures.core.tables.caveats import Caveat, CaveatKind
from figures.core.tables.sampling import Group, MarkKind, Marks, Sampling, Tested, Unit


def group_of(series: str = "", category: str = "") -> Group:
    """From their names in markup."""
    return Group(markup.plain(series), markup.plain(category))


class Recorder:
    """Where a group is asked for, a string is the name of a series."""

    def __init__(self, subject: Column | None) -> None:
        self.subject = subject
        self.notes: list[str] = []
        self.caveats: list[Caveat] = []
        self.statistics: list[Statistic] = []
        self.tests: list[TestResult] = []
        self.readouts: list[Readout] = []
        self.remarks: list[Remark] = []
        """Results to print in a corner of the frame."""
        self.sampling = Sampling(subject, "subjects" if subject else "rows")

    def disclose(self, kind: CaveatKind, text: str, count: int | None = None) -> None:
        """Tell both the author, in a note, and the reader, in the caption."""
        self.notes.append(f"{text}.")
        self.caveats.append(Caveat(kind, text, count))

    def record(self, name: str, group: Group | str, value: float, method: str) -> None:
        if np.isfinite(value):
            label = self._label(group)
            self.statistics.append(Statistic(name=name, group=label, value=value, method=method))

    def record_n(
        self,
        group: Group | str,
        rows: Rows,
        detail: str = "",
        *,
        unit: Unit | None = None,
        summarised: bool = False,
    ) -> None:
        """The n of a group that is drawn from these rows of the table; with `subject`, of those.

        In its method, `detail` follows the unit: " plotted" gives "rows plotted".
        """
        label = self._label(group)
        self.sampling.drawn[label] = rows
        self.sampling.unit = unit or self.sampling.unit
        if summarised:
            self.sampling.summarised.add(label)
        self.record("n", group, self.n_of(rows), self.sampling.unit + detail)

    def record_test(self, result: TestResult, p_name: str) -> None:
        self.tests.append(result)
        test, group = result.test, result.group
        for name, value in (test.details | {p_name: test.p}).items():
            self.record(name, group, value, test.method)
        for each in test.effects:
            of = f" of “{result.outcome}”" * bool(result.outcome)
            values = np.array([each.value, each.lower, each.upper])
            self.record_with_limits(each.name, group, values, f"{each.noun}{of}; {each.how}")
        if result.correction:
            self.record("p_adjusted", group, result.p, f"{test.method}; {result.correction.method}")

    def record_marks(
        self,
        series: str,
        x: ArrayLike,
        y: Floats,
        kind: MarkKind = "value",
        ends: Floats | None = None,
    ) -> None:
        """What a series shows, for its alt text and for a caption to be checked against."""
        self.sampling.marks.append(Marks(series, np.broadcast_to(x, y.shape), y, kind, ends))

    def n_of(self, rows: Rows) -> int:
        return subjects.count_in(self.subject, rows) if self.subject else len(rows)

    def record_tested(self, group: Group | str, rows: Rows, n: int) -> None:
        """A test or a fit took these rows of the table for `n` independent values."""
        self.sampling.tested.append(Tested(self._label(group), rows, n))

    def record_with_limits(
        self, name: str, group: Group | str, values: Floats, method: str
    ) -> None:
        """An estimate, then its lower and upper 95% confidence limits."""
        self.record(name, group, values[0], method)
        for side, value in zip(("lower", "upper"), values[1:], strict=True):
            self.record(f"{name}_{side}", group, value, f"{side} 95% confidence limit; {method}")

    def _label(self, group: Group | str) -> str | None:
        group = group_of(group) if isinstance(group, str) else group
        self.sampling.groups[group.label] = group
        return group.label
