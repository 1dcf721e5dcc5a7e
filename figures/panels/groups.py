"""Gives each group one colour and one marker in every chart of a figure."""

from dataclasses import replace

from figures.charts.drawing.palette import series_styles
from figures.charts.plot import Plot
from figures.color import WHITE
from figures.page import Page
from figures.panels.members import Member
from figures.spec.normalised import Spec
from figures.text import markup
from proofplate.errors import Refusal

_CLEAREST_COLORS = 6
"""Up to this many groups, no colour serves two, even in charts that have nothing in common."""
_NEUTRAL_ON_LIGHT, _NEUTRAL_ON_DARK = "#6b6b6b", "#bdbdbd"
# Their colours are not those of groups in the table.
_OWN_COLORS = frozenset({"heatmap", "volcano"})


def group_names(plot: Plot | None, spec: Spec) -> list[str]:
    if plot is None or spec.chart.type in _OWN_COLORS:
        return []
    return [markup.plain(name) for name in plot.series if name]


def shares_legend(figure: Spec, plot: Plot | None, spec: Spec) -> bool:
    """A key of sizes is true only at its own chart's scale, so that chart keeps its legend."""
    return figure.shared_legend and bool(plot and not plot.size and group_names(plot, spec))


def in_agreement(figure: Spec, members: list[Member], page: Page) -> list[Spec]:
    """Each panel's spec, with its groups' places and colours among those of the whole figure."""
    specs = [spec for spec in figure.panels if isinstance(spec, Spec)]
    names = [group_names(member.plot, spec) for member, spec in zip(members, specs, strict=True)]
    everyone = list(dict.fromkeys(name for some in names for name in some))
    is_one_family = figure.shared_legend or len(everyone) <= _CLEAREST_COLORS
    chosen = _chosen_colors(figure, specs, names, everyone)
    agreed = []
    for member, spec, own in zip(members, specs, names, strict=True):
        if own and member.plot:
            family = everyone if is_one_family else _family(own, names)
            spec = spec.patched({"look.series": family})
            given = spec.chart.colors or {}
            if isinstance(given, dict) and chosen.keys() & family:
                colors = _completed(chosen, member.plot, spec, page)
                spec = spec.patched({"chart.colors": {name: colors[name] for name in own} | given})
        elif everyone and _is_plain_chart(member.plot, spec):
            assert member.plot
            if name := _sole_group(spec, everyone):
                family = everyone if is_one_family else _family([name], names)
                spec = spec.patched({"look.series": family})
                color = _completed(chosen, member.plot, spec, page)[name]
                # Its series has no name, and takes the group's place in the family.
                spec = spec.patched({"look.series": [x if x != name else "" for x in family]})
            else:
                # The first colour would make it look like the first group.
                color = _NEUTRAL_ON_DARK if page.ink == WHITE else _NEUTRAL_ON_LIGHT
            spec = spec.patched({"chart.colors": color})
        if shares_legend(figure, member.plot, spec):
            spec = spec.patched({"chart.legend": "none"})
        agreed.append(spec)
    return agreed


def _is_plain_chart(plot: Plot | None, spec: Spec) -> bool:
    is_open = spec.chart.colors is None and spec.chart.type not in _OWN_COLORS
    return bool(plot and len(plot.series) == 1 and is_open)


def _sole_group(spec: Spec, everyone: list[str]) -> str | None:
    """The group that an ungrouped chart is confined to, by its one series or by a filter."""
    data = spec.data
    said = [markup.plain(series.name) for series in data.series]
    for column, value in data.where.items():
        only = value[0] if isinstance(value, list) and len(value) == 1 else value
        said.append(markup.plain(data.rename.get(column, {}).get(str(only), "")) or str(only))
    found = [name for name in said if name in everyone]
    return found[0] if len(found) == 1 else None


def _family(own: list[str], names: list[list[str]]) -> list[str]:
    """The groups of every chart that is linked to this one by a group in common."""
    family = set(own)
    for _ in names:
        family.update(name for some in names if family.intersection(some) for name in some)
    return list(dict.fromkeys(name for some in names for name in some if name in family))


def _chosen_colors(
    figure: Spec, specs: list[Spec], names: list[list[str]], everyone: list[str]
) -> dict[str, str]:
    """What the request chose for a group: in the figure's `chart.colors`, or in any panel's."""
    chosen = _by_name(figure, everyone)
    if stranger := next((name for name in chosen if name not in everyone), None):
        raise Refusal(
            f"chart.colors names {stranger!r}, which is a series in no panel.",
            field="chart.colors",
            suggestion=f"The series are: {', '.join(everyone) or 'unnamed'}.",
        )
    for spec, own in zip(specs, names, strict=True):
        chosen = (_by_name(spec, own) if own else {}) | chosen
    return chosen


def _by_name(spec: Spec, names: list[str]) -> dict[str, str]:
    colors = spec.chart.colors
    if isinstance(colors, dict):
        return dict(colors)
    if isinstance(colors, str):
        return {names[0]: colors} if len(names) == 1 else {}
    return dict(zip(names, colors or [], strict=False))


def _completed(chosen: dict[str, str], plot: Plot, spec: Spec, page: Page) -> dict[str, str]:
    """A colour for each of the family, as one chart of them all would give it."""
    family = spec.look.series
    given = {name: chosen[name] for name in family if name in chosen}
    of_all = replace(plot, series=[markup.escape(name) for name in family])
    styles = series_styles(of_all, spec.patched({"chart.colors": given}), page)
    return {name: style.color.hex for name, style in zip(family, styles, strict=True)} | given
