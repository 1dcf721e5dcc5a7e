"""What a layer says that its marks show: a statistic, and the rows of the table behind it.

A statistic makes one claim for each series, and every layer that it draws carries that claim; the
layer's role says which part it is. A mark stands on those of the rows that share its category,
x, bin or cell, so a million marks need only one array.

Nothing here is taken on trust. `data_fidelity` reads the columns and options from the request,
picks the rows by the names that the picture shows, and works the statistic out again. The other
fields are choices that a request may leave open, and are held against it where it does not.
"""

from dataclasses import dataclass

from figures.core.arrays import Floats, Rows
from figures.core.spec.chart import Aggregate


@dataclass(frozen=True, eq=False)
class Claim:
    rows: Rows
    """Places in the whole table, in any order. One of a subject's rows may stand for its mean."""


@dataclass(frozen=True, eq=False)
class Values(Claim):
    """Each row as it is, with the errors that the table gives it.

    Roles: `points`, `observations`, `bubble`, `point-label`, `error-bar`; `pair` joins a subject's
    values; `line` and `band` follow the rows in the order of `rows`.
    """

    averages_x: bool = False
    """Whether a subject is one value, at its mean x, and not one value at each x."""


@dataclass(frozen=True, eq=False)
class Summary(Claim):
    """One value for each x or cell, with the spread that is asked for or given.

    Roles: `bar`, `line`, `points`, `mean`, `area`, `cells`, `no-data`, `error-bar`, `band`.
    """

    aggregate: Aggregate = "mean"
    """The mean, too, where each mark has only one row."""


@dataclass(frozen=True, eq=False)
class Bins(Claim):
    """How many values lie between each two edges. Roles: `bar`, `outline`."""

    edges: Floats


@dataclass(frozen=True, eq=False)
class Quartiles(Claim):
    """Roles: `box`, `median`, `whisker`, and `points` for the outliers alone."""


@dataclass(frozen=True, eq=False)
class Density(Claim):
    """A Gaussian kernel density. Roles: `violin`, `half-violin`; `points` if it has none."""


@dataclass(frozen=True, eq=False)
class Cumulative(Claim):
    """The share of the values, from 0 to 1, that are at most x. Role: `line`, a staircase."""


@dataclass(frozen=True, eq=False)
class Fit(Claim):
    """The fit that is asked for. Roles: `fit`, `fit-band`."""

    x_is_logarithm: bool = False
    """Whether x holds the logarithms of a curve's doses."""


@dataclass(frozen=True, eq=False)
class Survival(Claim):
    """A Kaplan-Meier or Aalen-Johansen estimate. Roles: `line`, `censor`, `band`."""

    events: tuple[str, ...]
    """The values of the event column that mean an event."""


@dataclass(frozen=True, eq=False)
class Effects(Claim):
    """A forest plot's estimates, and their pooling. Roles: `points`, `error-bar`, `diamond`."""

    are_ratios: bool


@dataclass(frozen=True, eq=False)
class Changes(Claim):
    """A volcano plot's effects against −log10 p. Roles: `points`, `capped`, `point-label`."""

    are_ratios: bool
    """Whether x holds plain ratios, whose log2 is drawn."""
    p_factor: float | None
    """What turns a column of logarithms into −log10 p; None if it holds p values."""


@dataclass(frozen=True, eq=False)
class Correlations(Claim):
    """Of every two columns, over the rows that have both. Roles: `cells`, `no-data`."""


@dataclass(frozen=True, eq=False)
class DensityCurve(Claim):
    """A Gaussian kernel density whose area is 1. Roles: `line`, `area`."""


@dataclass(frozen=True, eq=False)
class Roc(Claim):
    """The true against the false positive rate. Roles: `line`; `diagonal`, in the first series."""


@dataclass(frozen=True, eq=False)
class Differences(Claim):
    """y − x against the mean of the two. Roles: `points`, `agreement`, `agreement-band`."""


@dataclass(frozen=True, eq=False)
class NormalQuantiles(Claim):
    """The ordered values against a normal distribution's. Roles: `points`, `quartile-line`."""


@dataclass(frozen=True, eq=False)
class Components(Claim):
    """Scores on the first two principal components of all groups. Roles: `points`, `ellipse`."""


@dataclass(frozen=True, eq=False)
class Responses(Claim):
    """One response's share of each item, in per cent. Role: `share`."""

    side: int
    """Whether it lies before the middle of the scale (−1), across it (0) or after it (1)."""


@dataclass(frozen=True, eq=False)
class Associations(Claim):
    """−log10 p along chromosomes. Roles: `points`, `hits`, their `alternate-`, `point-label`."""

    p_factor: float | None
    """As in `Changes`."""
    gap: float
    """Between one chromosome's last position and the next one's first."""


@dataclass(frozen=True, eq=False)
class Replicates(Claim):
    """Every row, and each subject's mean. Roles: `replicate-rows`, `replicate-means`."""


@dataclass(frozen=True, eq=False)
class Difference(Claim):
    """The second group's mean less the first's. Roles: `mean`, `error-bar`, `level`."""


@dataclass(frozen=True, eq=False)
class Intersections(Claim):
    """How many rows are in exactly the sets that are marked under a bar. Role: `bar`."""
