from dataclasses import replace

from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.chart.checks import legend
from figures.core.kinds.chart.fidelity.tracing import label_beside
from figures.core.kinds.panels.looks import appearances
from figures.core.kinds.panels.subject import PanelsSubject
from figures.core.qa.check import (
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
)
from figures.core.qa.series_styles import look_of, series_keys
from figures.core.scene.model import Text


def find(subject: PanelsSubject) -> Finding:
    shown = [each for each in appearances(subject) if each.panel.shares_legend]
    if not shown:
        return not_applicable("There is no shared legend.")
    scene = subject.surround
    labels = scene.find(Text, "legend-label")
    keys = {
        markup.squeezed(label.words): shapes
        for shapes in series_keys(scene).values()
        if (label := label_beside(shapes[0], labels))
    }
    findings = []
    seen: dict[tuple[object, ...], str] = {}
    for each in shown:
        key, letter = keys.get(markup.squeezed(each.name)), each.panel.letter
        if not key:
            findings.append(failed(f"The shared legend has no key for “{each.name}”."))
        elif not each.is_like(key):
            message = f"The key for “{each.name}” does not look like its marks in panel {letter}."
            findings.append(each.panel.for_figure(failed(message, each.boxes, each.repair)))
        elif (twin := seen.setdefault((letter, *map(look_of, each.marks)), each.name)) != each.name:
            message = f"In panel {letter}, {quoted([twin, each.name])} look the same."
            findings.append(each.panel.for_figure(failed(message, each.boxes, each.repair)))
    if parts := [x.box for x in scene.elements if x.role.startswith(("legend-", "key-"))]:
        whole = Box.union(parts)
        if not scene.page.padded(0.1).contains(whole):
            findings.append(failed("The shared legend runs off the page.", [whole]))
        elif any(whole.overlaps(panel.cell) for panel in subject.panels):
            findings.append(failed("The shared legend covers a panel.", [whole]))
    return combined(findings, passed("The shared legend is whole, and matches each panel's marks."))


CHECK = replace(
    legend.CHECK,
    rule=gettext_noop(
        "Each panel has the legend that it would need alone, or a shared one, which names every "
        "group with a key that looks like its marks in each chart, is whole, and covers no panel."
    ),
    repair="Drops a panel's own colours.",
    find=find,
)
