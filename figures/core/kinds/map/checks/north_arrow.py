import numpy as np

from figures.core.kinds.map.distortion import measured
from figures.core.kinds.map.readback import graticule_instead, nearest_text
from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import (
    Check,
    Finding,
    Unreadable,
    failed,
    gettext_noop,
    not_applicable,
    passed,
)
from figures.core.scene.model import Shape, Text

TOLERANCE = 1
"""In degrees."""


def find(subject: MapSubject) -> Finding:
    scene, doubt = subject.scene, subject.meant[0].scope.distortion.no_north_arrow
    arrows = scene.find(Shape, "north-arrow")
    if not arrows:
        if doubt:
            return graticule_instead(scene, "north arrow", doubt)
        if not subject.options.north_arrow:
            return not_applicable("northArrow is off.")
        return failed("The map has no north arrow.")
    arrow = arrows[0]
    if doubt:
        return failed(f"The north arrow misleads: {doubt}.", [arrow.box])
    letter = nearest_text(arrow.box, scene.find(Text, "north-label"))
    if not (letter and letter.words == "N"):
        return failed("The arrow is not marked N.", [arrow.box])
    try:
        view = subject.grounds[0].view
    except Unreadable as error:
        return failed(str(error), error.boxes)
    middle = np.unique(arrow.vertices, axis=0).mean(axis=0)
    tip = arrow.vertices[np.hypot(*(arrow.vertices - middle).T).argmax()]
    ends = view.unplace(np.array([middle, middle + (tip - middle) / 100]))
    astray = abs(float(measured(ends[:1], ends[1:])[0][0]))
    if not astray <= TOLERANCE:
        return failed(f"The arrow points {astray:.1f}° away from north.", [arrow.box])
    lean = abs(np.degrees(np.arctan2(tip[0] - middle[0], middle[1] - tip[1])))
    return passed(f"The arrow points north where it stands, which is {lean:.1f}° off the vertical.")


CHECK = Check(
    "north_arrow",
    "hard",
    gettext_noop("North arrow"),
    gettext_noop(
        "A map has an arrow that points to true north within {tolerance}° where it stands, unless "
        "`northArrow` is off. Where north has no one direction, as on a map of the world or of a "
        "pole, a labelled graticule is required instead."
    ),
    limits={"tolerance": TOLERANCE},
    repair="None is needed: it is always drawn.",
    find=find,
)
