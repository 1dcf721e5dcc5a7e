"""What a chart type works out and does to the data, gathered as it goes."""

import numpy as np
from numpy.typing import ArrayLike

from figures.core.arrays import Floats, Rows
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data import subjects
from figures.core.spec.response import Statistic
from figures.core.tables import Column
from figures.core.tables.caveats import Caveat, CaveatKind
from figures.core.tables.sampling import MarkKind, Marks, Sampling, Tested


class Recorder:
    def __init__(self, subject: Column | None) -> None:
        self.subject = subject
        self.notes: list[str] = []
        self.caveats: list[Caveat] = []
        self.statistics: list[Statistic] = []
        self.sampling = Sampling(subject)

    def disclose(self, kind: CaveatKind, text: str, count: int | None = None) -> None:
        """Tell both the author, in a note, and the reader, in the caption."""
        self.notes.append(f"{text}.")
        self.caveats.append(Caveat(kind, text, count))

    def record(self, name: str, group: str, value: float, method: str) -> None:
        if np.isfinite(value):
            label = markup.plain(group) or None
            self.statistics.append(Statistic(name=name, group=label, value=value, method=method))

    def record_n(self, group: str, rows: Rows, method: str, *, summarised: bool = False) -> None:
        """The n of a group that is drawn from these rows of the table; with `subject`, of those."""
        name = markup.plain(group) or None
        self.sampling.drawn[name] = rows
        if summarised:
            self.sampling.summarised.add(name)
        if self.subject:
            method = method.replace("rows", "subjects")
        self.record("n", group, self.n_of(rows), method)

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

    def record_tested(self, group: str, rows: Rows, n: int) -> None:
        """A test or a fit took these rows of the table for `n` independent values."""
        self.sampling.tested.append(Tested(markup.plain(group) or None, rows, n))

    def record_with_limits(self, name: str, group: str, values: Floats, method: str) -> None:
        """An estimate, then its lower and upper 95% confidence limits."""
        self.record(name, group, values[0], method)
        for side, value in zip(("lower", "upper"), values[1:], strict=True):
            self.record(f"{name}_{side}", group, value, f"{side} 95% confidence limit; {method}")
