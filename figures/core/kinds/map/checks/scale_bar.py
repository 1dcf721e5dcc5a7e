import re

import numpy as np

from figures.core.kinds.map.distortion import SCALE_TOLERANCE, measured
from figures.core.kinds.map.readback import graticule_instead, nearest_text
from figures.core.kinds.map.subject import MapSubject
from figures.core.kinds.map.view import View
from figures.core.qa.check import Check, Finding, Unreadable, combined, failed, gettext_noop, passed
from figures.core.scene.model import Shape, Text

_STATED = re.compile(r"([\d,]+(?:\.\d+)?) (k?m)(?: at \S+)?")


def find(subject: MapSubject) -> Finding:
    try:
        grounds = subject.grounds
    except Unreadable as error:
        return failed(str(error), error.boxes)
    bars, labels = subject.scene.find(Shape, "scale-bar"), subject.scene.find(Text, "scale-label")
    found = []
    for inset, ground in zip([None, *range(len(grounds) - 1)], grounds, strict=True):
        own = [bar for bar in bars if bar.series == inset]
        doubt = ground.scope.distortion.no_scale_bar
        if doubt and own:
            found.append(failed(f"The scale bar misleads: {doubt}.", [bar.box for bar in own]))
        elif doubt and inset is None:
            found.append(graticule_instead(subject.scene, "scale bar", doubt))
        elif not (doubt or own):
            found.append(failed(f"{ground.scope.name or 'The map'} has no scale bar."))
        else:
            found += [_measure(bar, labels, ground.view) for bar in own]
    for plate in subject.scene.find(Shape, "plate"):
        if cut := [
            bar.box for bar in bars if plate.box.overlaps(bar.box) and bar.series is not None
        ]:
            found.append(failed("An inset's scale bar is covered. Make the figure larger.", cut))
    return combined([finding for finding in found if finding.status == "fail"], found[0])


def _measure(bar: Shape, labels: list[Text], view: View) -> Finding:
    label = nearest_text(bar.box, labels)
    if not (label and (stated := _STATED.fullmatch(label.words))):
        return failed("The scale bar does not state its length.", [bar.box])
    ends = view.unplace(bar.box.corners[2:])
    metres = float(measured(ends[:1], ends[1:])[1][0])
    unit = 1000 if stated[2] == "km" else 1
    claimed = float(stated[1].replace(",", "")) * unit
    if np.isnan(metres):
        return failed("The scale bar stands off the map.", [bar.box])
    summary = f"The bar of {label.words} spans {metres / unit:,.4g} {stated[2]} where it stands."
    is_true = abs(metres - claimed) <= claimed * SCALE_TOLERANCE
    return passed(summary) if is_true else failed(summary, [bar.box, label.box])


CHECK = Check(
    "scale_bar",
    "hard",
    gettext_noop("Scale bar"),
    gettext_noop(
        "A map and each of its insets has a scale bar that is true within {tolerance} where it "
        "stands, measured on the WGS 84 ellipsoid. Where no bar could be true, as on a map of the "
        "world or of a pole, a labelled graticule is required instead."
    ),
    limits={"tolerance": f"{SCALE_TOLERANCE:.0%}"},
    repair="None is needed: it is always drawn.",
    find=find,
)
