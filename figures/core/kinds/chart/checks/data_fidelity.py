from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from figures.core.kinds.chart import claims
from figures.core.kinds.chart.fidelity import (
    accounting,
    comparisons,
    diagnostics,
    distributions,
    marks,
    naming,
    placing,
)
from figures.core.kinds.chart.fidelity.annotations import ROLES as ANNOTATION_ROLES
from figures.core.kinds.chart.fidelity.annotations import check_annotations
from figures.core.kinds.chart.fidelity.cells import check_cells
from figures.core.kinds.chart.fidelity.correlation_matrix import check_correlation_matrix
from figures.core.kinds.chart.fidelity.cut_signs import check_cut_signs
from figures.core.kinds.chart.fidelity.estimation import check_difference
from figures.core.kinds.chart.fidelity.facets import check_facets
from figures.core.kinds.chart.fidelity.fits import check_correlations, check_fits
from figures.core.kinds.chart.fidelity.forest import check_effects
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.guides import (
    check_guides,
    check_ranges,
    check_ticks_and_breaks,
)
from figures.core.kinds.chart.fidelity.likert import check_responses
from figures.core.kinds.chart.fidelity.manhattan import check_associations
from figures.core.kinds.chart.fidelity.readouts import check_readouts
from figures.core.kinds.chart.fidelity.superplot import check_replicates
from figures.core.kinds.chart.fidelity.survival import check_survival
from figures.core.kinds.chart.fidelity.upset import check_intersections
from figures.core.kinds.chart.fidelity.volcano import check_changes
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.check import Check, Finding, Unreadable, combined, failed, gettext_noop, passed
from figures.core.scene.model import Raster, Shape, Text
from proofplate.wording import counted, listed

_FURNITURE = ("x-", "y-", "value-", "key-", "color-bar", "zero-line", "error-cap", "cut-")
_ANNOTATIONS = frozenset(
    {"bracket", "axis-gap", "error-inlay", "leader", "reference", *ANNOTATION_ROLES}
    | {"difference-axis", "difference-tick"}
)
_LEAST_CONTRAST = 1.05
_OF_SERIES: dict[type[claims.Claim], Callable[[ReadFrame], None]] = {
    claims.Values: marks.check_values,
    claims.Summary: marks.check_summaries,
    claims.Quartiles: distributions.check_quartiles,
    claims.Density: distributions.check_densities,
    claims.Bins: distributions.check_bins,
    claims.Cumulative: distributions.check_cumulative,
    claims.DensityCurve: distributions.check_density_curves,
    claims.Replicates: check_replicates,
    claims.Difference: check_difference,
    claims.Survival: check_survival,
    claims.Roc: diagnostics.check_roc,
    claims.Differences: diagnostics.check_differences,
    claims.NormalQuantiles: diagnostics.check_normal_quantiles,
    claims.Components: diagnostics.check_components,
}
_OF_FRAMES: dict[type[claims.Claim], Callable[[ReadFrame], None]] = {
    claims.Correlations: check_correlation_matrix,
    claims.Responses: check_responses,
    claims.Associations: check_associations,
    claims.Intersections: check_intersections,
}
"""For claims whose marks are not one set for each of the table's groups."""


def find(subject: ChartSubject) -> Finding:
    frames = []
    try:
        for part in subject.parts:
            with _naming_the_facet(part):
                frames.append(ReadFrame(part, subject))
                _check_marks(frames[-1])
        accounting.check_every_row_has_a_frame(frames)
        check_facets(frames)
        naming.check_colors(subject)
        placing.check_order(frames)
        comparisons.check_p_values([frame for frame in frames if not _unknown(frame)])
    except Unreadable as error:
        finding = failed(str(error), error.boxes)
        return combined([*(each for frame in frames for each in _unseen(frame)), finding], finding)
    findings = [each for frame in frames for each in (*_unseen(frame), *_strangers(frame))]
    if unknown := [each for frame in frames for each in _unknown(frame)]:
        findings.append(Finding("unchecked", f"Not worked out again: the {listed(unknown)}."))
    checked = sum((frame.tracer.checked for frame in frames), Counter[str]())
    things = listed(counted(count, noun) for noun, count in checked.items())
    said = f"Read back, and found to be as the table gives: {things}."
    if any(frame.chart.p_values for frame in frames):
        said += " The P values are the author's own, and were not worked out again."
    return combined(findings, passed(said))


@contextmanager
def _naming_the_facet(part: ChartSubject) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        facet = part.plot.frames[0].facet
        raise Unreadable(f"{facet.name}: {error}" if facet else str(error), error.boxes) from None


def _check_marks(frame: ReadFrame) -> None:
    kinds = {type(claim) for series in frame.series for claim in series.claims.values()}
    kinds |= {claims.Density} if frame.chart.type in {"violin", "raincloud"} else set()
    kinds |= {claims.Replicates} if frame.chart.superplot else set()
    kinds |= {claims.Difference} if frame.chart.type == "estimation" else set()
    naming.check_side(frame)
    naming.check_scales(frame)
    naming.check_legend(frame)
    if whole := next((check for kind, check in _OF_FRAMES.items() if kind in kinds), None):
        whole(frame)
    elif claims.Effects in kinds:
        check_effects(frame)
    elif claims.Changes in kinds:
        check_changes(frame)
        accounting.check_rows_of_all(frame)
    elif frame.series[0].has("cells", claims.Summary):
        check_cells(frame)
        accounting.check_rows_of_all(frame)
    elif kinds & _OF_SERIES.keys():
        accounting.leave_out_as_asked(frame)
        accounting.raise_as_asked(frame)
        for kind, check in _OF_SERIES.items():
            if kind in kinds:
                check(frame)
        if frame.chart.fit:
            check_fits(frame)
        if frame.chart.correlation:
            check_correlations(frame)
        if not _unknown(frame):
            accounting.check_nothing_is_lacking(frame)
        placing.check_slots(frame)
    check_readouts(frame)
    naming.check_titles(frame)
    placing.check_caps(frame)
    check_guides(frame)
    check_annotations(frame)
    check_ranges(frame)
    check_ticks_and_breaks(frame)
    check_cut_signs(frame)


def _unknown(frame: ReadFrame) -> list[str]:
    """The marks and tests that no claim has led the check to."""
    roles = ((each, role) for each in frame.series for role in each.claims if role not in each.read)
    test = frame.chart.compare
    tests = [] if test is None or test in comparisons.KNOWN else [f"{test} test"]
    return [*(series.peek(role).name for series, role in roles), *tests]


def _unseen(frame: ReadFrame) -> Iterator[Finding]:
    """Marks can be in the right place and still not show."""
    keyed = {layer.role for layer in frame.subject.plot.layers if layer.keyed} | {"points"}
    for series in frame.series:
        for role, elements in series.elements.items():
            for mark in elements:
                in_view = mark.box.clamped(frame.tracer.frame)
                if mark.clip and not mark.clip.padded(0.1).contains(in_view):
                    yield failed(
                        f"Some of the {series.peek(role).name} are masked out.", [mark.box]
                    )
                colors = [mark.fill, mark.stroke] if isinstance(mark, Shape) else []
                if isinstance(mark, Raster):
                    # Pixels with no ink at all belong to rows that are out of view.
                    colors = [mark.color if mark.color.alpha else frame.subject.page.ink]
                contrasts = (color.contrast(frame.scene.paper) for color in colors if color)
                if role in keyed and max(contrasts, default=1) < _LEAST_CONTRAST:
                    message = f"The {series.peek(role).name} cannot be seen against the background."
                    yield failed(message, [mark.box], frame.whole.default_colors)


def _strangers(frame: ReadFrame) -> Iterator[Finding]:
    own = {mark for each in frame.series for marks in each.elements.values() for mark in marks}
    for element in frame.scene.elements:
        is_paper = element.role == "paper" and element is frame.scene.elements[0]
        is_plate = element.role == "label-plate" and any(
            x.box.padded(2).contains(element.box) for x in frame.scene.find(Text, "cluster-label")
        )
        is_known = (
            is_paper
            or is_plate
            or element.role in _ANNOTATIONS
            or element.role.startswith(_FURNITURE)
        )
        is_explained = is_known or element in own or isinstance(element, Text)
        if not is_explained and element.enters(frame.tracer.frame):
            yield failed("The plot holds a mark that the table does not explain.", [element.box])


CHECK = Check(
    "data_fidelity",
    "hard",
    gettext_noop("Data fidelity"),
    gettext_noop(
        "Each axis is worked out from its drawn ticks and their labels, and every mark is read "
        "back through it and compared with the table, to 0.05 pt. Cell colours are read through "
        "the colour bar and marker sizes through their key. A missing, extra, masked or invisible "
        "mark fails. Where markers are drawn as pixels, every row must lie on ink and all ink near "
        "a row. Printed p values, numbers at risk and estimates are read too, each at its own "
        "bracket or row. Whatever runs off an axis must have an arrow or a break at that place."
    ),
    repair="Goes back to the default colours if marks are invisible. Values are never changed.",
    find=find,
)
