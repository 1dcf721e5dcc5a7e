"""Numbers the series across all frames, so that one name has one colour and one key."""

from dataclasses import replace

from figures.core.graphics.palette import DISTINCT, is_ordered
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.source import MAX_SERIES
from figures.core.kinds.chart.frames.drafts import Draft
from figures.core.kinds.chart.layers import Areas, Layer
from figures.core.kinds.chart.plot import Frame, Plot
from figures.core.spec.chart import Chart
from figures.core.spec.limits import at_most
from proofplate.errors import Refusal
from proofplate.wording import counted

_ON_THE_RIGHT = " (right axis)"
_ALL_GROUPS = "All"


def with_shared_series(chart: Chart, drafts: list[Draft], frames: list[Frame]) -> Plot:
    """One plot of `frames`, which are those of the drafts."""
    plots = [draft.plot for draft in drafts]
    keys = {text: layer for plot in plots for text, layer in plot.further_keys}
    plot = replace(
        plots[0],
        frames=frames,
        legend_title=next(
            (x.legend_title for x in plots if x.legend_title.text), plots[0].legend_title
        ),
        size=next((x.size for x in plots if x.size), None),
        further_keys=list(keys.items()),
    )
    if plot.own_colors or not plot.series or (len(drafts) == 1 and not chart.layers):
        # The series have set meanings, and the longest name of each is the most careful.
        most = max(plots, key=lambda each: len("".join(each.series)))
        return replace(plot, series=most.series, aliases=most.aliases)

    tags = _tags(drafts)
    names = [_names(draft, tags[draft.frame.overlay], plots) for draft in drafts]
    ranks: dict[str, tuple[int, ...]] = {}
    for draft, own in zip(drafts, names, strict=True):
        # Each layer's series come after the last's, and one of all groups after the groups.
        layer = _number(draft.frame) if tags[draft.frame.overlay] else 0
        for name, each in zip(own, draft.source.all_series, strict=True):
            rank = (layer, name == _ALL_GROUPS and not each.name, *each.rank)
            ranks[name] = min(rank, ranks.get(name, rank))
    series = sorted(ranks, key=ranks.__getitem__)
    at_most(len(series), MAX_SERIES, "series", "chart.group")
    numbered = [
        _renumbered(frame, [series.index(name) for name in own], draft, tags[frame.overlay])
        for draft, frame, own in zip(drafts, frames, names, strict=True)
    ]
    plot = replace(plot, frames=numbered, series=series)
    if not chart.layers:
        return plot
    plot = _with_light_bars(plot)
    aliases = {markup.plain(x.removesuffix(_ON_THE_RIGHT)): markup.plain(x) for x in series[::-1]}
    is_by_group = all(draft.source.group for draft in drafts) or not any(tags.values())
    return replace(
        plot,
        aliases=aliases,
        colors=_colors(plot, drafts),
        legend_title=plot.legend_title if is_by_group else replace(plot.legend_title, text=""),
    )


def _number(frame: Frame) -> int:
    return 0 if frame.overlay is None else frame.overlay + 1


def _tags(drafts: list[Draft]) -> dict[int | None, str]:
    """What tells each chart's series from the others'. Points and their line need nothing."""
    charts = {
        draft.frame.overlay: draft for draft in sorted(drafts, key=lambda x: _number(x.frame))
    }
    measures = {overlay: _measure(draft) for overlay, draft in charts.items()}
    tags: dict[int | None, str] = {}
    for overlay, draft in charts.items():
        own = draft.source.chart
        peers = [
            other.source.chart
            for key, other in charts.items()
            if key != overlay and _shows_the_same(draft, other)
        ]
        is_twin = any(peer.type == own.type for peer in peers)
        is_apart = overlay is not None and own.colors is not None and bool(peers)
        parts = [measures[overlay][0]] if len(set(measures.values())) > 1 else []
        if is_twin or is_apart:
            detail = (own.aggregate or own.fit or own.type or "").replace("_", " ")
            parts.append(detail if any(parts) else detail.capitalize())
        title = own.title if overlay is not None else None
        tags[overlay] = title or ", ".join(filter(None, parts))
        if is_twin and list(tags.values()).count(tags[overlay]) > 1:
            raise Refusal(
                f"Layer {_number(draft.frame)} could not be told from the chart under it.",
                field=f"chart.layers.{overlay}",
                suggestion="Give it another y or type, or a title for the legend.",
            )
    return tags


def _shows_the_same(draft: Draft, other: Draft) -> bool:
    return (
        _measure(draft) == _measure(other) and draft.source.chart.group == other.source.chart.group
    )


def _measure(draft: Draft) -> tuple[str, tuple[str, ...], bool]:
    """The name of what a chart measures, its columns, and whether it is on the right."""
    source, frame = draft.source, draft.frame
    title = (frame.y if frame.y.key == source.y_key else frame.x).title
    name = title.text.removesuffix(f" ({title.unit})")
    if len(source.ys) == 1 and not frame.y.is_right and source.chart.aggregate != "count":
        name = source.titles.name(source.ys[0])
    is_listed = len(source.ys) > 1  # each series then has its column's name
    return "" if is_listed else name, tuple(y.name for y in source.ys), frame.y.is_right


def _names(draft: Draft, tag: str, plots: list[Plot]) -> list[str]:
    names = [", ".join(filter(None, [name, tag])) for name in draft.plot.series]
    if not any(names) and any(any(plot.series) for plot in plots):
        names = [_ALL_GROUPS]
    return [name + _ON_THE_RIGHT * draft.frame.y.is_right for name in names]


def _renumbered(frame: Frame, numbers: list[int], draft: Draft, tag: str) -> Frame:
    layers = [x if x.series is None else replace(x, series=numbers[x.series]) for x in frame.layers]
    names = dict(zip(numbers, draft.plot.series, strict=True))
    return replace(frame, layers=layers, name=tag, series_names=names)


def _with_light_bars(plot: Plot) -> Plot:
    """Marks would not show on a bar of their own colour, nor well on any that is solid."""

    def lighter(layer: Layer) -> Layer:
        if isinstance(layer, Areas) and layer.role == "bar" and layer.look == "solid":
            return replace(layer, look="light")
        return layer

    return plot.with_frames(lambda frame: replace(frame, layers=list(map(lighter, frame.layers))))


def _colors(plot: Plot, drafts: list[Draft]) -> dict[str, str] | None:
    """Each chart's `colors` are for its own series. The first chart's list may be for all."""
    names, colors = [markup.plain(name) for name in plot.series], dict[str, str]()
    for overlay, chart in {draft.frame.overlay: draft.source.chart for draft in drafts}.items():
        numbers = {n for frame in plot.frames if frame.overlay == overlay for n in frame.series}
        own, choice = [names[number] for number in sorted(numbers)], chart.colors
        if choice == DISTINCT or is_ordered(choice):
            field = "chart.colors" if overlay is None else f"chart.layers.{overlay}.colors"
            message = "With layers, a palette's name does not say which series take it."
            raise Refusal(message, field=field, suggestion="Give a colour for each series.")
        if isinstance(choice, str):
            colors |= dict.fromkeys(own, choice)
        elif isinstance(choice, dict):
            for name, color in choice.items():
                meant = [x for x in own if x == name or x.startswith((f"{name}, ", f"{name} ("))]
                colors |= dict.fromkeys([name] if name in names else meant or [name], color)
        elif choice:
            own = names if overlay is None and len(choice) == len(names) else own
            if len(choice) != len(own):
                field = "chart.colors" if overlay is None else f"chart.layers.{overlay}.colors"
                message = f"{field} has {counted(len(choice), 'colour')} for {len(own)} series."
                raise Refusal(message, field=field)
            colors |= dict(zip(own, choice, strict=True))
    return colors or None
