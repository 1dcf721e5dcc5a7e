from dataclasses import replace

from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import Finding, combined, gettext_noop, warned
from figures.core.qa.checks import clipping
from figures.core.scene.model import Shape


def find(subject: MapSubject) -> Finding:
    content, scene, at_the_edge = subject.content, subject.scene, clipping.find(subject)
    findings = [at_the_edge]
    if content.is_choropleth:
        total, what = len(content.regions), "regions"
        shown = len({shape.series for shape in scene.find(Shape, "region")})
    else:
        total, what = len(content.places), "points"
        shown = int(subject.meant[0].view.shows(content.places).sum())
    if shown < total:
        message = f"{total - shown:,} of {total:,} {what} lie outside the map's extent."
        findings.append(warned(message, repair={"map.extent": None}))
    regions = scene.find(Shape, "region", "region-dot")
    covers = [cover.box for cover in scene.find(Shape, "plate", "locator-sea", "inset-frame")]
    main = regions[: len(subject.meant[0].regions) + len(subject.meant[0].dots)]
    if hidden := [r.box for r in main if any(cover.contains(r.box) for cover in covers)]:
        findings.append(warned("An inset, the scale bar or the arrow hides a region.", hidden))
    return combined(findings, at_the_edge)


CHECK = replace(
    clipping.CHECK,
    addition=gettext_noop(
        "Data outside an `extent` that you set warn, and so does a region that is hidden under an "
        "inset."
    ),
    repair="Moves the legend, sets smaller type on a taller map, or drops the `extent`.",
    find=find,
)
