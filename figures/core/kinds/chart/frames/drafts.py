"""Runs the chart types: once for each frame, and again until the frames agree."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from figures.core.arrays import Mask
from figures.core.kinds.chart import options
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.frames.facets import facets_of, free_axes
from figures.core.kinds.chart.overlays import charts_of, field_in_layer, refuse_unsuited_layers
from figures.core.kinds.chart.plot import Facet, Frame, Plot
from figures.core.kinds.chart.scope import EmptyFacet, Scope
from figures.core.spec.answers import merged
from figures.core.spec.chart import Chart
from figures.core.spec.normalised import Spec
from figures.core.tables import Table
from proofplate.errors import Answer, Question, Refusal


@dataclass(frozen=True)
class Draft:
    """One frame as its chart type made it, with series numbered for it alone."""

    source: Source
    plot: Plot

    @property
    def frame(self) -> Frame:
        return self.plot.frames[0]


def draft_frames(spec: Spec, table: Table) -> tuple[list[Draft], list[Facet]]:
    """The frames, facet by facet; and the facets that have nothing to show."""
    refuse_unsuited_layers(spec.chart, table)
    specs: dict[int | None, Spec] = {}
    for overlay, chart in zip(
        [None, *range(len(spec.chart.layers))], charts_of(spec.chart), strict=True
    ):
        with blaming(spec.chart, overlay):
            specs[overlay] = _own_spec(spec, chart, overlay)
    facets: list[tuple[Facet | None, Mask | None]] = [(None, None)]
    if spec.chart.facet:
        facets = [*facets_of(Source(specs[None], table))]
    shared = Scope(has_layers=bool(spec.chart.layers), free=free_axes(spec.chart))
    # With no facet at all, the chart itself says which column is empty.
    scopes = [
        replace(shared, facet=facet, rows=rows, overlay=overlay)
        for facet, rows in facets or [(None, None)]
        for overlay in specs
    ]

    def draft(scope: Scope) -> Draft:
        return _draft(Source(specs[scope.overlay], table, scope), spec.chart)

    while True:
        offered, drafts = sum(map(len, shared.offers.values())), []
        for scope in scopes:
            with blaming(spec.chart, scope.overlay), suppress(EmptyFacet):
                try:
                    drafts.append(draft(scope))
                except Refusal as refusal:
                    others = [x for x in scopes if x.overlay == scope.overlay and x is not scope]
                    if scope.facet and not all(_refuses(draft, x, refusal) for x in others):
                        refusal.reword(f"In the facet “{scope.facet.name}”: {refusal.message}")
                    raise
        if len(drafts) == 1 or offered == sum(map(len, shared.offers.values())):
            drawn = {draft.frame.facet for draft in drafts}
            return drafts, [facet for facet, _ in facets if facet and facet not in drawn]


def _refuses(draft: Callable[[Scope], Draft], scope: Scope, refusal: Refusal) -> bool:
    """Whether another facet is refused alike, so that the cause lies in neither."""
    try:
        draft(scope)
    except EmptyFacet:
        return True
    except Refusal as other:
        return other.message == refusal.message
    return False


@contextmanager
def blaming(chart: Chart, overlay: int | None) -> Iterator[None]:
    """Makes a refusal name the layer that it is about."""
    try:
        yield
    except Refusal as refusal:
        if overlay is not None:
            refusal.reword(f"Layer {overlay + 1}: {refusal.message}")
            refusal.field = field_in_layer(refusal.field or "chart", chart, overlay)
            if isinstance(refusal, Question):
                refusal.answers = [_for_layer(x, chart, overlay) for x in refusal.answers]
        raise


def _for_layer(answer: Answer, chart: Chart, overlay: int) -> Answer:
    """The unit of replication is the whole chart's; any other change is the layer's."""
    change = answer.change.get("chart")
    if not change or "subject" in change:
        return answer
    layers = [layer.as_given() for layer in chart.layers]
    layers[overlay] = merged(layers[overlay], change)
    return Answer(answer.label, answer.change | {"chart": {"layers": layers}})


def _own_spec(spec: Spec, chart: Chart, overlay: int | None) -> Spec:
    own = spec.model_copy(update={"chart": options.without_unused_options(chart)})
    if overlay is None or spec.chart.layers[overlay].axis == "left" or "y" in chart.y_columns:
        return own
    # The unit of `y` is that of the left axis.
    return own.patched({"data.units": {k: v for k, v in spec.data.units.items() if k != "y"}})


def _draft(source: Source, chart: Chart) -> Draft:
    plot = source.kind.plot(source)
    options.refuse_options_of_numbers(source.chart, plot)
    scope, y = source.scope, plot.y
    if scope.overlay is not None and chart.layers[scope.overlay].axis == "right":
        y = replace(y, is_right=True, owner=f"chart.layers.{scope.overlay}")
    frame = replace(plot.frames[0], y=y, facet=scope.facet, overlay=scope.overlay)
    return Draft(source, replace(plot, frames=[frame]))
