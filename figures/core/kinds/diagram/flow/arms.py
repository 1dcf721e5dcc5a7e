"""Follows each arm of a trial from its allocation to its analysis.

By intention to treat the lost are analysed too, so the counts need not be equal. But no more can
be analysed than were allocated, and all who are not analysed have to be counted somewhere.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import accumulate

from figures.core.kinds.diagram.flow.reading import IS_ANALYSIS, IS_EXCLUSION, Stated, words
from figures.core.kinds.diagram.flow.sums import Sum, total

_RECEIVED = words(r"receiv|treated|started")
_OF_ALL = words(
    r"analy[sz]ed(?! (?:by|with|using)\b(?! intent))|m?ITT\b|intent(?:ion)?[- ]to"
    r"|^analysis$|(?:primary|main|final|full|efficacy|in(?: the)?)(?: outcome)? analys"
)
_OF_SOME = words(
    r"per[- ]protocol|PP\b|safety|sensitivity|secondary|interim|sub-?(?:set|group|stud)"
)
_NONE = words(r"no(?:ne|body)?\b")
_HEADING = words(r"lost\b|discontinu|exclu[ds]|did not receive")


def arm_sums(
    counts: dict[str, list[Stated]],
    labels: dict[str, str],
    links: list[tuple[str, str]],
    allocated: set[str],
) -> dict[str, list[Sum]]:
    """For each box that counts the analysed of a trial, the sums that it has to satisfy."""
    trial = _Trial(counts, labels, links, allocated)
    return {name: sums for name in trial.analyses if (sums := trial.sums(name))}


class _Trial:
    def __init__(
        self,
        counts: dict[str, list[Stated]],
        labels: dict[str, str],
        links: list[tuple[str, str]],
        allocated: set[str],
    ) -> None:
        self.counts, self.labels = counts, labels
        self.before: dict[str, list[str]] = {}
        self.after: dict[str, list[str]] = {}
        for source, target in links:
            self.before.setdefault(target, []).append(source)
            self.after.setdefault(source, []).append(target)
        self.analyses = [
            name for name in counts if allocated and any(map(_is_analysed, counts[name]))
        ]
        self.allocated = {name for name in allocated if not _is_analysed(counts[name][0])}

    def sums(self, box: str) -> list[Sum]:
        # One box may hold a whole arm.
        earlier = [box]
        if box not in self.allocated:
            earlier = _reached([box], self.before, self.allocated.__contains__)[:0:-1]
        heads = [name for name in earlier if name in self.allocated]
        has_other_source = any(
            name in self.counts and name not in self.before and name not in heads
            for name in earlier
        )
        if not heads or has_other_source or ({*earlier} - {box}) & {*self.analyses}:
            return []
        way = [name for name in earlier if name in self.counts and name not in heads]
        # Of a branch that leaves the way, only its first box counts, unless that is a loss.
        ends = {name for name in self.counts.keys() - earlier if not self.counts[name][0].is_loss}
        later = _reached(heads, self.after, {box, *ends}.__contains__)
        beside = [name for name in later if name != box and name not in earlier]
        # A loss that hangs from the analysis, as "Excluded from analysis" may, belongs to it.
        beside += [
            n for n in self.after.get(box, []) if n in self.counts and self.counts[n][0].is_loss
        ]
        boxes = [
            name for name in dict.fromkeys([*heads, *way, *beside, box]) if name in self.counts
        ]
        units = {each.unit for name in boxes for each in self.counts[name]} - {None}
        if len(units) > 1 or units & {"studies", "reports"}:
            return []

        whole = [self.counts[name][0] for name in heads]
        analysed = max(filter(_is_analysed, self.counts[box]), key=lambda each: each.number)
        stages = [each for name in (*heads, *way) for each in self._stages(name)]
        readings = [
            [each for name in boxes for each in self._leaving(name, beside, is_flat=is_flat)]
            for is_flat in (False, True)
        ]
        start = self._start(whole, stages, readings[0])
        options = [Sum(start, [analysed, *gone], boxes, "at_least") for gone in readings]
        accounted = next((each for each in options if not each.excess), options[0])
        is_certain = (
            bool(_OF_ALL.search(analysed.name))
            and not _OF_SOME.search(analysed.name)
            and not any(self._has_unread_loss(name) for name in later)
            # "Completed (n = 76)" tells of a drop, though not of its reasons.
            and (total(readings[0]) > 0 or all(each.number != analysed.number for each in stages))
        )
        # Those who are excluded from an arm's only analysis cannot be in it too.
        listed = [each for name in {*way, *beside, box} & {*boxes} for each in self.counts[name]]
        excluded = [x for x in readings[0] if x in listed and _is_excluded(x)]
        most = sorted(excluded, key=lambda x: x.number)[-1:] if box == self._only(later) else []
        return [
            Sum(whole, [analysed, *most], boxes, "at_most"),
            replace(accounted, is_certain=is_certain),
        ]

    def _only(self, names: list[str]) -> str | None:
        analyses = [name for name in names if name in self.analyses]
        return analyses[0] if len(analyses) == 1 else None

    def _stages(self, name: str) -> list[Stated]:
        """The counts in a box of those who go on."""
        first, *rest = self.counts[name]
        received = [each for each in rest if _RECEIVED.search(each.name) and not each.is_loss]
        return [] if first.is_loss else [first, *received]

    def _start(self, whole: list[Stated], stages: list[Stated], gone: list[Stated]) -> list[Stated]:
        """Where only those who received the treatment are counted, the others did not."""
        received = [each for each in stages if _RECEIVED.search(each.name) and each not in whole]
        is_stated = any(_RECEIVED.search(each.name) for each in gone)
        return received if len(received) == len(whole) and not is_stated else whole

    def _leaving(self, name: str, beside: list[str], *, is_flat: bool) -> list[Stated]:
        """The counts in a box of those who do not reach the analysis, without their reasons."""
        counts = self.counts[name]
        if name in self.allocated and name not in beside:
            counts = counts[next((i for i, x in enumerate(counts) if x.is_loss), len(counts)) :]
        goes_on = [] if name in beside else [*self._stages(name), *filter(_is_analysed, counts)]
        tops = counts if is_flat else _without_reasons(counts)
        subsets = [each for each in tops if _OF_SOME.search(each.name) and not each.is_loss]
        return [each for each in tops if each not in goes_on + subsets * (name not in beside)]

    def _has_unread_loss(self, name: str) -> bool:
        label = self.labels.get(name, "")
        return name not in self.counts and Stated(label, 0).is_loss and not _NONE.search(label)


def _is_analysed(count: Stated) -> bool:
    return bool(IS_ANALYSIS.search(count.name)) and not count.is_loss


def _is_excluded(count: Stated) -> bool:
    return bool(IS_EXCLUSION.search(count.name)) and not _OF_SOME.search(count.name)


def _without_reasons(counts: list[Stated]) -> list[Stated]:
    """A count is followed by its reasons if they add up to it."""
    tops, at = [], 0
    while at < len(counts):
        top, rest = counts[at], counts[at + 1 :]
        sums = list(accumulate(each.number for each in rest))
        run = sums.index(top.number) + 1 if top.number in sums else 0
        is_sibling = run == 1 and _HEADING.search(rest[0].name)
        has_loss = not top.is_loss and any(each.is_loss for each in rest[:run])
        tops.append(top)
        at += 1 if is_sibling or has_loss else 1 + run
    return tops


def _reached(
    starts: Iterable[str], onward: dict[str, list[str]], is_end: Callable[[str], bool]
) -> list[str]:
    """The nearest first."""
    found = list(starts)
    seen, first = set(found), len(found)
    for place, name in enumerate(found):
        if place < first or not is_end(name):
            found += [each for each in dict.fromkeys(onward.get(name, [])) if each not in seen]
            seen.update(onward.get(name, []))
    return found
