"""Works out, from a flow's shape and words, which of its counts have to agree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice, product

from figures.core.kinds.diagram.flow.arms import arm_sums
from figures.core.kinds.diagram.flow.reading import (
    IS_ANALYSIS,
    IS_EXCLUSION,
    Stated,
    counts_in,
    words,
)
from figures.core.kinds.diagram.flow.sums import Sum, total
from figures.core.kinds.diagram.graph import Graph, connected

MOST_READINGS = 200
MOST_FORKS = 3
_DIVIDES = words(
    r"randomi[sz]|randomly|allocat|assign|arms?\b|placebo|split|divided|stratified|training"
)
_RANDOMISED = words(r"(?<!non-)randomi[sz]|randomly|allocat")
_TO_AN_ARM = words(r"(?:allocated|assigned|randomi[sz]ed) to (?!two|three|\d arms)")
_IS_STUDY = words(
    r"assessed|screen|eligib|enrol|recruit|includ|analy[sz]|complet|follow|identified|consent"
    r"|group|control|treatment|intervention|exposed|cohort"
)
_OVERLAPS = words(
    r"m?ITT\b|intent(?:ion)?[- ]to|per[- ]protocol|safety|sensitivity|sub-?(?:set|group|stud)"
)
_SEVERAL_REASONS = re.compile(
    r"[*†‡]|mutually|more than one|multiple|overlap|including|of wh", re.I
)


@dataclass
class _Step:
    """All that lies between some counted boxes and the next ones."""

    before: dict[str, None] = field(default_factory=dict)
    after: dict[str, None] = field(default_factory=dict)
    between: set[str] = field(default_factory=set)


def infer_sums(graph: Graph, labels: dict[str, str], edge_labels: dict[int, str]) -> list[Sum]:
    flow = _Flow(graph, labels, edge_labels)
    arms = arm_sums(flow.counts, flow.labels, flow.links, flow.allocated())
    # An analysis is compared with its arm's allocation, since it may take the lost back in.
    across = [
        each
        for step in flow.steps
        for each in flow.across(step)
        if not (each.excess and arms.keys() & step.after)
    ]
    within = (each for name in flow.counts for each in flow.breakdown(name))
    return [*across, *chain.from_iterable(arms.values()), *within]


class _Flow:
    def __init__(self, graph: Graph, labels: dict[str, str], edge_labels: dict[int, str]) -> None:
        self.labels = dict(labels)
        self.counts = {name: found for name, text in labels.items() if (found := counts_in(text))}
        self.plain = {
            n for n, node in graph.nodes.items() if labels.get(n) and node.shape != "diamond"
        }
        """The nodes that are steps of the flow: neither a joint nor a question."""
        self.links: list[tuple[str, str]] = []
        for index, edge in graph.shown_edges.items():
            if edge.source != edge.target:
                self._link(*edge.course, f"edge {index}", edge_labels.get(index, ""))
        self.sources, self.targets = {a for a, _ in self.links}, {b for _, b in self.links}
        self.steps = self._steps()
        self.leading_to = {name: step for step in self.steps for name in step.after}

    def _link(self, source: str, target: str, name: str, label: str) -> None:
        """A count on an edge is a loss on the way, or else the number that takes that way."""
        if not (counts := counts_in(label)):
            self.links.append((source, target))
            return
        self.counts[name], self.labels[name] = counts, label
        if counts[0].is_loss and not self._is_loss(target):
            self.links += [(source, name), (source, target)]
        else:
            self.links += [(source, name), (name, target)]

    def _is_loss(self, name: str) -> bool:
        if name not in self.counts:
            return Stated(self.labels.get(name, ""), 0).is_loss
        return self.counts[name][0].is_loss

    def _steps(self) -> list[_Step]:
        """Links belong to one step if they share a counted end's side, or any uncounted node."""

        def port(name: str, side: str) -> tuple[str, str]:
            return name, side if name in self.counts else ""

        links = [(port(source, "out"), port(target, "in")) for source, target in self.links]
        return [
            _Step(
                {name: None for name in self.counts if (name, "out") in ports},
                {name: None for name in self.counts if (name, "in") in ports},
                {name for name, side in ports if not side},
            )
            for ports in map(set, connected(chain.from_iterable(links), links))
        ]

    def allocated(self) -> set[str]:
        """The boxes that count those who were randomised, or who were put in one arm."""
        found = {n for n, (first, *_) in self.counts.items() if _RANDOMISED.search(first.name)}
        for step in self.steps:
            arms = [name for name in step.after if not self._is_loss(name)]
            # What follows "Allocated to drug" is no arm, but what follows "Randomised" is.
            before = (self.labels.get(name, "") for name in (*step.before, *step.between))
            is_drawn = any(
                _RANDOMISED.search(text) and not _TO_AN_ARM.search(text) for text in before
            )
            if len(arms) > 1 and (is_drawn or all(_TO_AN_ARM.search(self.labels[n]) for n in arms)):
                found |= set(arms)
        # An arm that forks, with each branch going on, has arms of its own.
        for _ in range(MOST_FORKS):
            for step in self.steps:
                arms = [n for n in step.after if n in self.sources and not self._is_loss(n)]
                if len(arms) > 1 and found & step.before.keys():
                    found |= set(arms)
        return {name for name in found if not self._is_loss(name)}

    def _readings(self, name: str) -> list[list[Stated]]:
        """What a box may pass on: its first count, or all of them, as for a list of sources."""
        first, *rest = counts = self.counts[name]
        if not rest or first.number == total(rest):
            return [[first]]
        is_list = ":" in first.name or (first.is_loss and all(each.is_loss for each in rest))
        kept = [[each] for each in rest if each.unit != first.unit or not (each.is_loss or is_list)]
        return [counts, [first]] if is_list else [[first], counts, *kept]

    def across(self, step: _Step) -> Iterator[Sum]:
        seen = step.between & self.plain
        has_unknown_source = any(name not in self.targets for name in seen)
        if (
            not (step.before and step.after)
            or step.before.keys() & step.after
            or has_unknown_source
        ):
            return
        if all(map(self._is_loss, step.before)):
            yield from self._past_losses(step)
            return
        if any(map(self._is_loss, step.before)):
            return
        wholes, parts = self._choices(step.before), self._choices(step.after)
        names = [*step.before, *step.after]
        sums = [
            Sum(whole, part, names) for whole, part in islice(product(wholes, parts), MOST_READINGS)
        ]
        agreed = next((each for each in sums if each.holds), None)
        if found := agreed or self._judged(sums[0], step):
            yield found

    def _of_studies(self, found: Sum, step: _Step) -> Sum | None:
        """The step of a review from reports to studies, each of which may have several."""
        kept = [self.counts[name] for name in step.after if not self._is_loss(name)]
        if len(kept) != 1 or kept[0][0].unit != "studies":
            return None
        if any(each.unit not in {None, "reports"} for each in found.whole):
            return None
        lost = [each for each in found.parts if each not in kept[0]]
        if reports := [each for each in kept[0] if each.unit == "reports"]:
            return replace(found, parts=[*lost, reports[0]])
        return replace(found, parts=[*lost, kept[0][0]], relation="studies")

    def _choices(self, names: dict[str, None]) -> list[list[Stated]]:
        readings = islice(product(*map(self._readings, names)), MOST_READINGS)
        return [[count for reading in choice for count in reading] for choice in readings]

    def _judged(self, found: Sum, step: _Step) -> Sum | None:
        """What to make of counts that differ, which is often no fault."""
        boxes = sorted({*found.nodes, *step.between})
        wording = " ".join(self.labels.get(name, "") for name in boxes)
        losses = [name for name in step.after if self._is_loss(name)]
        kept = [self.counts[name][0] for name in step.after if name not in losses]
        units = {each.unit for each in (*found.whole, *found.parts)} - {None}
        if losses and (review := self._of_studies(found, step)):
            return review
        if len(units) > 1:
            return None
        largest = max(kept, key=lambda each: each.number, default=None)
        if largest and len(kept) > 1 and any(_OVERLAPS.search(each.name) for each in kept):
            return replace(found, parts=[largest], relation="at_most")
        lost = [self.counts[name][0] for name in losses]
        is_analysed = len(kept) == 1 and IS_ANALYSIS.search(kept[0].name)
        if is_analysed and found.excess > 0 and not any(IS_EXCLUSION.search(x.name) for x in lost):
            return replace(found, parts=kept, relation="at_most")
        is_partition = bool(losses or _DIVIDES.search(wording))
        is_study = is_partition or bool(_IS_STUDY.search(wording))
        is_short = total(found.parts) < total(found.whole)
        has_unknown_exit = any(name not in self.sources for name in step.between & self.plain)
        is_allocation = any(_DIVIDES.search(each.name) for each in found.whole) and len(kept) > 1
        if is_short and (has_unknown_exit or not kept or len(step.after) == 1):
            return replace(found, relation="at_most")
        if is_short:
            is_direct = bool(losses) or not step.between & self.plain
            return replace(found, is_certain=is_study and is_direct) if is_study else None
        # Branches that each fit, and together come to far more, are the same people twice.
        fits = largest and largest.number <= total(found.whole)
        if (
            fits
            and not (losses or is_allocation)
            and total(found.parts) > 1.25 * total(found.whole)
        ):
            return None
        return found if is_study else None

    def _past_losses(self, step: _Step) -> Iterator[Sum]:
        """A loss that stands in the line of flow: what follows is what went before, less that."""
        if len(step.after) > 1 and any(map(self._is_loss, step.after)):
            return
        lost: dict[str, None] = {}
        origins, pending = dict[str, None](), list(step.before)
        for name in pending:
            if not self._is_loss(name):
                origins[name] = None
            elif name not in lost:
                lost[name], earlier = None, self.leading_to.get(name)
                if not earlier or not all(map(self._is_loss, earlier.after)):
                    return
                pending += [*earlier.before, *earlier.after]
        if not origins or all(map(self._is_loss, step.after)):
            return
        whole, after = self._choices(origins)[0], self._choices(step.after)[0]
        names, losses = [*origins, *lost, *step.after], self._choices(lost)
        exact = [Sum(whole, [*each, *after], names) for each in losses]
        units = {each.unit for each in (*whole, *after)} - {None}
        if agreed := next((each for each in exact if each.holds), None):
            yield agreed
        elif review := self._of_studies(exact[0], step):
            yield review
        elif len(units) > 1:
            return
        elif all(IS_EXCLUSION.search(self.counts[name][0].name) for name in lost):
            yield exact[0]
        elif total(after) > total(whole) or any(IS_ANALYSIS.search(each.name) for each in after):
            # By intention to treat the lost are analysed too, so only a drop needs explaining.
            own = [each for name in step.after for each in self.counts[name][1:] if each.is_loss]
            most = max(losses, key=total)
            is_explained = total([*most, *after, *own]) >= total(whole)
            yield (
                Sum(whole, after, names, "at_most")
                if is_explained
                else Sum(whole, [*most, *after], names)
            )
        else:
            yield replace(exact[0], is_certain=total(exact[0].parts) < total(whole))

    def breakdown(self, name: str) -> Iterator[Sum]:
        """A total with its reasons below it."""
        first, *rest = self.counts[name]
        found, label = Sum([first], rest, [name]), self.labels[name]
        if not rest or ":" in first.name:
            return
        if found.holds or (len(rest) > 1 and all("receiv" in each.name.lower() for each in rest)):
            yield found
        elif (
            IS_EXCLUSION.search(first.name) and first.is_loss and not _SEVERAL_REASONS.search(label)
        ):
            is_sibling = any(IS_EXCLUSION.search(each.name) for each in rest)
            if first.is_marked and not (is_sibling or _may_have_subtotals(rest)):
                yield replace(found, is_certain=len(rest) > 1)


def _may_have_subtotals(counts: list[Stated]) -> bool:
    """Whether one is the sum of several after it. A long list is not searched."""
    return len(counts) >= 30 or any(
        total(counts[at + 1 : end]) == counts[at].number
        for at in range(len(counts))
        for end in range(at + 3, len(counts) + 1)
    )
