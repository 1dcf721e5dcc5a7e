"""A chart with facets or layers, arranged so that it can be described as simpler ones."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from figures.core.evidence import Evidence
from figures.core.graphics.axes.title import name_of
from figures.core.graphics.text import markup
from figures.core.graphics.text.prose import opening, readable, within_sentence
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.frames.evidence import across_frames
from figures.core.kinds.chart.layers import Layer
from figures.core.kinds.chart.plot import Frame, Plot
from figures.core.kinds.chart.types import chart_type
from figures.core.spec.chart import Chart
from proofplate.wording import listed

if TYPE_CHECKING:
    from figures.core.kinds.chart.subject import ChartSubject


@dataclass(frozen=True)
class Described:
    """The chart itself or one of its layers, seen in three ways. Without facets they are one."""

    name: str
    """What tells it from the other layers, within a sentence."""
    common: Facts
    """The marks of all facets, and only the statistics that are the same in all."""
    combined: Facts
    """Each facet's series as series of their own, with all the statistics."""
    facets: dict[str, Facts]


def charts_in(subject: "ChartSubject", evidence: Evidence) -> list[Described]:
    if subject.parts[0] is subject:
        facts = Facts(subject.spec.chart, subject.plot, evidence)
        return [Described("", facts, facts, {"": facts})]
    by_overlay: dict[int, list[ChartSubject]] = {}
    for part in subject.parts:
        overlay = part.plot.frames[0].overlay
        by_overlay.setdefault(-1 if overlay is None else overlay, []).append(part)
    return [
        _described(by_overlay[key], evidence, has_layers=len(by_overlay) > 1)
        for key in sorted(by_overlay)
    ]


def by_layer(charts: list[Described], say: Callable[[Described], Iterable[str]]) -> Iterator[str]:
    """What holds for all layers is said once, and the rest under each one's name."""
    said = [list(filter(None, say(chart))) for chart in charts]
    common = [each for each in said[0] if all(each in own for own in said)]
    yield from common
    for chart, own in zip(charts, said, strict=True):
        yield from about(chart.name, (each for each in own if each not in common))


def about(name: str, sentences: Iterable[str]) -> Iterator[str]:
    """The first of the sentences says what they are all about."""
    for index, text in enumerate(filter(None, sentences)):
        yield f"{opening(name)}: {_continued(text)}" if name and not index else text


def _continued(text: str) -> str:
    return re.sub(r"^(?:The|It|A|Each|Bars|Lines|Points|Boxes)\b", lambda x: x[0].lower(), text)


def with_shared_titles(facts: Facts, plot: Plot) -> Facts:
    """As the whole chart's y axis is named, if it is."""
    y = next((x.y for x in plot.frames if x.y.title.text and not x.y.is_right), facts.plot.y)
    return replace(facts, plot=facts.plot.with_frames(lambda frame: replace(frame, y=y)))


def topic_suffix(plot: Plot) -> str:
    """What facets and a right axis add to the sentence that says what is shown."""
    right = f", with {name_of(plot.right.title) or 'more'} on the right axis" if plot.right else ""
    names = [name_of(title) for title in plot.facet_titles]
    return right + (f", for each {' and '.join(names)}" if names and all(names) else "")


def arrangement(plot: Plot) -> Iterator[str]:
    """How the facets are to be read."""
    if len({frame.facet for frame in plot.frames}) < 2:
        return
    sides = {"horizontal": plot.x.key, "vertical": plot.y.key}
    free = [side for side, key in sides.items() if key in plot.free_axes]
    yield {0: "All panels have the same axes", 2: "Each panel has its own axes"}.get(
        len(free), f"Each panel has its own {''.join(free)} axis"
    )


def facet_names(plot: Plot) -> Iterator[str]:
    facets = dict.fromkeys(frame.facet for frame in plot.frames)
    if names := [" with ".join(facet.names) for facet in facets if facet]:
        shown = listed(names)
        yield f"It has {len(names)} panels: {shown}" if names[1:] else f"Its one panel is {shown}"


def _described(parts: list["ChartSubject"], whole: Evidence, *, has_layers: bool) -> Described:
    chart, plot = parts[0].spec.chart, parts[0].plot
    frames = [_by_itself(part.plot.frames[0]) for part in parts]
    facets = [frame.facet.name if frame.facet else "" for frame in frames]
    evidence = across_frames(list(zip(frames, (x.evidence for x in parts), strict=True)), whole)
    own = [part.evidence.statistics for part in parts]
    alike = [each for each in own[0] if all(each in others for others in own[1:])]
    return Described(
        _name(frames[0], chart, plot) if has_layers else "",
        Facts(
            chart, _as_one(plot, frames, [""] * len(frames)), replace(evidence, statistics=alike)
        ),
        Facts(chart, _as_one(plot, frames, facets), evidence),
        {
            facet: Facts(chart, _as_one(plot, [frame], [""]), part.evidence)
            for facet, frame, part in zip(facets, frames, parts, strict=True)
        },
    )


def _by_itself(frame: Frame) -> Frame:
    """An axis that several measures share is named after this frame's."""
    title = frame.y.title
    if frame.name and not frame.y.is_right and frame.y.kind != "category":
        title = replace(title, text=f"{frame.name} ({title.unit})" if title.unit else frame.name)
    return replace(frame, overlay=None, y=replace(frame.y, title=title))


def _name(frame: Frame, chart: Chart, plot: Plot) -> str:
    if not (frame.name or any(frame.series_names.values())) and any(plot.series):
        return "all groups together"
    name = within_sentence(readable(frame.name)) or chart_type(chart.type).noun.lower()
    return name + " (right axis)" * frame.y.is_right


def _as_one(plot: Plot, frames: list[Frame], prefixes: list[str]) -> Plot:
    """A plot of one frame, whose series have the names that their own chart gave them."""
    names = [
        {
            number: ", ".join(filter(None, [markup.escape(prefix), name]))
            for number, name in (frame.series_names or dict(enumerate(plot.series))).items()
        }
        for frame, prefix in zip(frames, prefixes, strict=True)
    ]
    series = list(dict.fromkeys(name for own in names for name in own.values()))
    layers: list[Layer] = [
        layer if layer.series is None else replace(layer, series=series.index(own[layer.series]))
        for frame, own in zip(frames, names, strict=True)
        for layer in frame.layers
    ]
    brackets = [bracket for frame in frames for bracket in frame.brackets]
    return replace(
        plot, frames=[replace(frames[0], layers=layers, brackets=brackets)], series=series
    )
