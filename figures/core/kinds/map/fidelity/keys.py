"""The colour and the size that a map's keys, as they are drawn and labelled, give a value."""

import numpy as np

from figures.core.arrays import Floats, Mask, Rows
from figures.core.graphics.palette import NO_DATA
from figures.core.graphics.text import markup
from figures.core.kinds.map.fidelity.rows import Shown
from figures.core.kinds.map.readback import (
    ReadBar,
    read_bar,
    read_number,
    read_swatches,
    rgb,
    shades_of,
    text_after,
)
from figures.core.kinds.map.sizing import SMALLEST
from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import Unreadable
from figures.core.qa.titles import misnaming
from figures.core.scene.model import Shape, Text

_NONE = (-1, -1, -1)


def check_titles(subject: MapSubject) -> None:
    """A key's title that we wrote is not that of the other key's column, or another aggregate."""
    options = subject.options
    names = {"value": options.value or options.color, "size": options.size}
    columns = {key: subject.table.column(name, "map") for key, name in names.items() if name}
    for key, column in columns.items():
        is_ours = getattr(options, f"{key}_label") is None
        for title in subject.scene.find(Text, f"{key}-label") if is_ours else []:
            if message := misnaming(title.words, [column], [*columns.values()], options.aggregate):
                raise Unreadable(message, [title.box])


def colors_agree(
    subject: MapSubject, shown: Shown, items: Rows, colors: Floats, slack: float
) -> Mask:
    if not (subject.options.color or subject.options.value):
        return np.ones(len(items), dtype=bool)
    keyed, bar = _color_keys(subject)
    values = shown.values[items]
    names = [markup.squeezed(name) for name in [*(shown.names or []), NO_DATA]]
    choices = np.array([keyed.get(name, _NONE) for name in names])
    codes = np.nan_to_num(values, nan=-1).astype(int) if shown.names else np.full(len(items), -1)
    agrees: Mask = (choices[codes] == colors).all(axis=1)
    if bar:
        is_off = (values <= 0) & bar.is_log
        name = "0orless" if (shown.values < 0).any() else "0"
        agrees[is_off] = (colors[is_off] == keyed.get(name, _NONE)).all(axis=1)
        if (on_bar := ~(is_off | np.isnan(values))).any():
            agrees[on_bar] = bar.agrees(values[on_bar], colors[on_bar], slack)
    return agrees


def _color_keys(subject: MapSubject) -> tuple[dict[str, tuple[int, ...]], ReadBar | None]:
    """With no legend, those that it would have. The `legend` check reports its absence."""
    scene, bar = subject.scene, subject.shading.bar
    if subject.options.legend != "none":
        keyed = {markup.squeezed(words): rgb(key.fill) for key, words in read_swatches(scene)}
        return keyed, read_bar(scene, is_log=bar.is_log) if bar else None
    swatches = subject.shading.swatches
    keyed = {markup.squeezed(markup.plain(each.name)): rgb(each.color) for each in swatches}
    if bar is None:
        return keyed, None
    start, end = np.log10([bar.low, bar.high]) if bar.is_log else (bar.low, bar.high)
    shades = shades_of(bar.ramp, np.linspace(0, 1, len(bar.ramp)).tolist())
    return keyed, ReadBar(shades, bar.is_log, start, end)


def radii_by_key(subject: MapSubject, values: Floats) -> Floats:
    """Areas are in proportion to the values; or else diameters run evenly, as the keys do."""
    labels, keyed = subject.scene.find(Text, "size-tick-label"), {}
    for key in subject.scene.find(Shape, "key-size"):
        if (label := text_after(key, labels)) and (value := read_number(label)) is not None:
            keyed[value] = key.box.width / 2
    if not keyed:  # which the `legend` check reports
        return subject.sizing.radii(values)
    low, high = min(keyed), max(keyed)
    if subject.sizing.low is None:
        return np.maximum(keyed[high] * np.sqrt(values / high), SMALLEST)
    slope = (keyed[high] - keyed[low]) / (high - low) if high > low else 0
    return keyed[low] + (values - low) * slope
