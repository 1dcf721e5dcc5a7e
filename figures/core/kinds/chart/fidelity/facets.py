"""Each facet stands under its own title, and on the scales that it is said to share."""

from collections.abc import Sequence

import numpy as np

from figures.core.graphics.geometry import Box
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.readback import END_TOLERANCE, ReadAxis
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Text


def check_facets(frames: Sequence[ReadFrame]) -> None:
    _check_titles(frames)
    _check_shared_scales(frames)


def _check_titles(frames: Sequence[ReadFrame]) -> None:
    """A reader takes a title to name the nearest frame that it is in line with."""
    boxes = [frame.tracer.frame for frame in frames]
    for title in frames[0].whole.scene.find(Text, "facet-label"):
        gaps = np.array([_gap(title.box, box) for box in boxes])
        own = gaps[[title in frame.scene.texts for frame in frames]]
        if np.isinf(own).any() or own.min(initial=np.inf) > gaps.min() + END_TOLERANCE:
            raise Untrue(f"The title “{title.words}” is not at its facet.", [title.box])


def _gap(title: Box, frame: Box) -> float:
    """Infinite unless the title is centred above the frame, or on its right."""
    across, down = np.abs(np.subtract(title.center, frame.center))
    if across < frame.width / 4 and title.center[1] < frame.top:
        return frame.top - title.center[1]
    if down < frame.height / 4 and title.center[0] > frame.right:
        return title.center[0] - frame.right
    return np.inf


def _check_shared_scales(frames: Sequence[ReadFrame]) -> None:
    scales, firsts = frames[0].whole.request.chart.facet_scales, dict[object, ReadAxis]()
    for frame in frames:
        for read in (frame.tracer.along, frame.tracer.up):
            axis = read.axis
            if axis.kind == "category" or scales in ("free", f"free_{axis.key}"):
                continue
            first = firsts.setdefault((axis.key, axis.is_right), read)
            ends = read.place(first.value(np.array(first.ends)))
            if first is not read and np.abs(ends - read.ends).max() > END_TOLERANCE:
                raise Untrue(f"The facets do not share one {axis.key} scale.", [frame.tracer.frame])
