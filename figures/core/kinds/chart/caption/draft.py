"""A chart's caption: what is shown, what each mark means, n, and what was fitted or tested."""

from collections.abc import Iterator

from figures.core.captions.selection import selection
from figures.core.evidence import Evidence
from figures.core.graphics.text.prose import Draft, listed, opening, readable
from figures.core.kinds.chart.caption import results, symbols
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.caption.guides import guides
from figures.core.kinds.chart.subject import ChartSubject


def draft_chart(subject: ChartSubject, evidence: Evidence) -> Draft:
    facts = Facts(subject.spec.chart, subject.plot, evidence)
    kind, stated = facts.kind, readable(facts.plot.title)
    topic = opening(kind.topic(facts))
    details = [
        *([topic] if stated and stated.casefold() != topic.casefold() else []),
        *selection(subject.spec.data, evidence),
        *kind.marks(facts),
        *symbols.additions(facts),
        *guides(facts),
        *results.sample_sizes(facts),
        *kind.results(facts),
    ]
    return Draft(stated or topic, details, list(_alt_text(facts)))


def _alt_text(facts: Facts) -> Iterator[str]:
    kind, groups = facts.kind, listed(facts.groups)
    yield opening(kind.heading(facts))
    if len(facts.groups) > 1 and not kind.has_own_colors and groups not in kind.topic(facts):
        yield f"The groups are {groups}"
    yield from kind.describe(facts)
