from collections import Counter

from figures.core.graphics.text import markup
from figures.core.kinds.map import fidelity
from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import (
    Check,
    Finding,
    Unreadable,
    combined,
    failed,
    gettext_noop,
    passed,
    quoted,
)
from figures.core.scene.model import Text


def find(subject: MapSubject) -> Finding:
    content = subject.content
    marks = fidelity.astray_regions if content.is_choropleth else fidelity.astray_points
    try:
        findings = [
            *marks(subject),
            *fidelity.astray_basemap(subject),
            *fidelity.astray_graticule(subject),
        ]
    except Unreadable as error:
        return failed(str(error), error.boxes)
    if content.is_choropleth:
        shown = {item for ground in subject.meant for item in ground.regions}
    else:
        shown = set(subject.meant[0].view.shows(content.places).nonzero()[0].tolist())
    if lost := _lost_labels(subject, shown):
        findings.append(failed(f"Labels are missing: {quoted(lost)}."))
    what = "regions" if content.is_choropleth else "points"
    return combined(findings, passed(f"All {len(shown):,} {what} read back as the table has them."))


def _lost_labels(subject: MapSubject, shown: set[int]) -> list[str]:
    scene = subject.scene
    drawn = Counter(markup.squeezed(text.words) for text in scene.find(Text, "point-label"))
    titles = markup.squeezed(" ".join(text.words for text in scene.find(Text, "inset-label")))
    meant = Counter(markup.plain(t) for item, t in subject.content.labels.items() if item in shown)
    return [
        text
        for text, count in meant.items()
        if drawn[markup.squeezed(text)] < count and markup.squeezed(text) not in titles
    ]


CHECK = Check(
    "data_fidelity",
    "hard",
    gettext_noop("Data fidelity"),
    gettext_noop(
        "Each point is at its coordinates and each region has its outline, within the frame that "
        "is drawn. Each has the colour that the drawn key gives its value, the basemap is in its "
        "place, and each label of the graticule stands at the line that it names."
    ),
    repair="None.",
    find=find,
)
