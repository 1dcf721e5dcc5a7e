"""What is drawn of the comparisons: numbers, stars or letters, for all of them or for some."""

from collections.abc import Sequence
from string import ascii_letters

from figures.core.graphics.axes.title import name_of, unit_of
from figures.core.graphics.text import markup
from figures.core.graphics.text.prose import with_unit
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.printed import SIGNIFICANT, STAR_LEVELS, Bracket, Remark
from figures.core.kinds.chart.statistics.pairs import Pair, group_of_pair, pairs_called, samples_of
from figures.core.spec.chart import Chart
from figures.core.spec.limits import at_most
from proofplate.errors import Refusal


def styled(chart: Chart, subject: str, p: float, *places: float) -> list[Bracket]:
    """The bracket with this start, end and reach; none if it is not to be shown."""
    stars = markup.escape("*" * sum(p < level for level in STAR_LEVELS)) or "ns"
    start, end, reach = places
    bracket = Bracket(subject, p, start, end, reach, stars * (chart.p_style == "stars"))
    return [bracket] * _is_shown(chart, p)


def over_pairs(arranged: Arrangement, pairs: list[Pair], ps: Sequence[float]) -> list[Bracket]:
    source, found = arranged.source, []
    for (a, b), p in zip(pairs, ps, strict=True):
        # Series that run along x lie too close together for a bracket's ends to tell them apart.
        is_named = source.kind.pairs_rows and a.series.name and a.series is b.series
        subject = f"{a.series.name}:" if is_named else ""
        found += styled(source.chart, subject, p, a.place, b.place, arranged.width * 0.4)
    return found


def in_a_corner(arranged: Arrangement, pairs: list[Pair], ps: Sequence[float]) -> None:
    source, title = arranged.source, arranged.axis.title

    def place(sample: Sample) -> str:
        is_number = source.x and not source.x.holds_names and source.x.kind == "number"
        unit = markup.escape(unit_of(title) or "") if is_number else ""
        name = markup.escape(name_of(title)) if is_number and not unit else ""
        return f"{name} {with_unit(sample.category, unit)}".strip()

    for (a, b), p in zip(pairs, ps, strict=True):
        first, second = (", ".join(filter(None, [x.series.name, place(x)])) for x in (a, b))
        lead = f"{a.series.name if a.x == b.x else first} vs {second}:"
        source.remarks += [Remark(lead, p)] * _is_shown(source.chart, p)


def given(arranged: Arrangement) -> list[Bracket]:
    """The author's own P values."""
    source, pairs, ps = arranged.source, list[Pair](), []
    if source.facets:
        message = "chart.pValues cannot say which facet each P value is for."
        raise Refusal(message, field="chart.pValues", suggestion="Draw each as a panel.")
    for index, each in enumerate(source.chart.p_values or []):
        field = f"chart.pValues.{index}.pair"
        pair, *others = pairs_called(samples_of(arranged), each.pair, field)
        if others or set(pair) in map(set, pairs):
            raise Refusal(
                f"{field} must name one comparison, which has no other P value.",
                field=field,
                suggestion="To name one group at one x, write [x, group].",
            )
        source.record("p_given", group_of_pair(pair), each.p, "given by the author; not checked")
        pairs.append(pair)
        ps.append(each.p)
    source.notes.append("The P values are yours: they are drawn as given, and are not checked.")
    return over_pairs(arranged, pairs, ps)


def letters(arranged: Arrangement, pairs: list[Pair], ps: Sequence[float]) -> list[Bracket]:
    """A letter for each largest set of groups of which no two differ (Piepho, 2004)."""
    samples = samples_of(arranged)
    sets = {frozenset(samples)}
    for pair in (pair for pair, p in zip(pairs, ps, strict=True) if p < SIGNIFICANT):
        split = {own - {x} if own.issuperset(pair) else own for own in sets for x in pair}
        sets = {own for own in split if not any(own < other for other in split)}
    at_most(len(sets), len(ascii_letters), "letters", "chart.pStyle")
    # By custom, the highest mean has an a.
    falling = sorted(samples, key=lambda each: -each.values.mean())
    ordered = sorted(sets, key=lambda own: [each not in own for each in falling])
    signs = (
        "".join(x for x, own in zip(ascii_letters, ordered, strict=False) if each in own)
        for each in samples
    )
    return [
        Bracket("", 1, each.place, each.place, arranged.width * 0.4, sign)
        for each, sign in zip(samples, signs, strict=True)
    ]


def _is_shown(chart: Chart, p: float) -> bool:
    return chart.p_show == "all" or (chart.p_show == "significant" and p < SIGNIFICANT)
