"""The evidence of a whole plot, from that of its frames."""

import re
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import TypeVar

import numpy as np

from figures.core.evidence import Evidence
from figures.core.graphics.text import markup
from figures.core.graphics.text.prose import readable, within_sentence
from figures.core.kinds.chart.data.omissions import without_values
from figures.core.kinds.chart.frames.drafts import Draft
from figures.core.kinds.chart.plot import Facet, Frame
from figures.core.tables import source_csv
from figures.core.tables.plotted import Plotted
from figures.core.tables.sampling import Group, Sampling
from proofplate.wording import listed

T = TypeVar("T", bound=Hashable)


def joined_evidence(
    drafts: list[Draft], frames: list[Frame], parts: list[Evidence], empty: list[Facet]
) -> Evidence:
    if len(parts) == 1 and not frames[0].facet:
        return parts[0]
    pairs = list(zip(frames, parts, strict=True))
    plotted = _plotted([part.plotted for part in parts if part.plotted])
    of_the_table = {*plotted.table.caveats, *(x for each in plotted.columns for x in each.caveats)}
    # A count holds for the frame that made it, unless it was made of the whole table's rows.
    by_layer = {x for part in parts for x in part.caveats if x.count} - of_the_table
    by_facet = by_layer - {x for draft in drafts for x in draft.source.caveats_of_all_facets}
    if all(len(part.plotted.columns) == len(plotted.columns) for part in parts if part.plotted):
        by_layer = by_facet
    caveats = [
        replace(caveat, text=_about(where, caveat.text))
        for caveat, where in _places(frames, [x.caveats for x in parts], by_layer, by_facet)
    ]
    # An excerpt has the caveats of its whole table already.
    if empty and not plotted.table.is_excerpt:
        caveats.append(without_values([" with ".join(facet.names) for facet in empty]))
    notes = [_about(where, note) for note, where in _places(frames, [x.notes for x in parts])]

    def source_data() -> bytes:
        used = replace(plotted.table, columns=plotted.columns)
        return source_csv(used.take(plotted.rows), [column.name for column in plotted.columns])

    return replace(
        across_frames(pairs, parts[0]),
        notes=notes,
        source_data=source_data,
        caveats=list(dict.fromkeys(caveats)),
        plotted=plotted,
    )


def across_frames(pairs: list[tuple[Frame, Evidence]], whole: Evidence) -> Evidence:
    """`whole` with the statistics of these frames, and each group named after its frame."""
    statistics = [
        each.model_copy(update={"group": _label(frame, part.sampling, each.group)})
        for frame, part in pairs
        for each in part.statistics
    ]
    tests = [replace(x, group=_within(frame, x.group)) for frame, part in pairs for x in part.tests]
    own = [(frame, part.sampling) for frame, part in pairs]
    groups = [_within(frame, group) for frame, x in own for group in x.groups.values()]
    sampling = replace(
        next((each for _, each in own if each.aggregate), own[0][1]),
        groups={group.label: group for group in groups},
        drawn={_label(frame, x, name): rows for frame, x in own for name, rows in x.drawn.items()},
        summarised={_label(frame, x, name) for frame, x in own for name in x.summarised},
        tested=[replace(t, group=_label(frame, x, t.group)) for frame, x in own for t in x.tested],
        sizes=[size for _, each in own for size in each.sizes],
        marks=[],
    )
    return replace(whole, statistics=statistics, sampling=sampling, tests=tests)


def _label(frame: Frame, sampling: Sampling, label: str | None) -> str | None:
    return _within(frame, sampling.groups[label]).label


def _within(frame: Frame, group: Group) -> Group:
    names = frame.facet.names if frame.facet else []
    if frame.overlay is not None:
        names.append(markup.plain(frame.name) or f"layer {frame.overlay + 1}")
    return replace(group, frame=tuple(names))


def _places(
    frames: list[Frame],
    said: Sequence[Sequence[T]],
    by_layer: Container[T] = (),
    by_facet: Container[T] = (),
) -> Iterator[tuple[T, str]]:
    """Each thing that frames say, with words for which of them say it; none if all do.

    What is counted `by_layer` or `by_facet` is never said of all of those at once.
    """
    speakers: dict[T, list[Frame]] = {}
    for frame, things in zip(frames, said, strict=True):
        for each in things:
            speakers.setdefault(each, []).append(frame)
    overlays = {frame.overlay for frame in frames}
    for each, own in speakers.items():
        if len(own) == len(frames) and each not in by_layer:
            yield each, ""
            continue
        for overlay in dict.fromkeys(frame.overlay for frame in own):
            its = [frame for frame in own if frame.overlay == overlay]
            names = [frame.facet.name for frame in its if frame.facet]
            where = listed(names) if len(names) < 2 else f"each of {listed(names, len(names))}"
            if len(its) == sum(frame.overlay == overlay for frame in frames) and len(its) != 1:
                where = "each panel" if each in by_facet else ""
            layer = _layer_name(its[0]) if len(overlays) > 1 else ""
            yield each, " in ".join(filter(None, [layer, where]))


def _layer_name(frame: Frame) -> str:
    unnamed = "the first chart" if frame.overlay is None else f"layer {frame.overlay + 1}"
    return within_sentence(readable(frame.name)) or unnamed


def _about(where: str, text: str) -> str:
    continued = re.sub(r"^[A-Z][a-z]*\b(?!-)(?<!P)", lambda word: word[0].lower(), text)
    return f"For {where}, {continued}" if where else text


def _plotted(parts: list[Plotted]) -> Plotted:
    return replace(
        parts[0],
        rows=reduce(np.union1d, (part.rows for part in parts)),
        columns=list({column.name: column for part in parts for column in part.columns}.values()),
        settled={key: value for part in parts for key, value in part.settled.items()},
        gaps=reduce(np.union1d, (part.gaps for part in parts)),
    )
