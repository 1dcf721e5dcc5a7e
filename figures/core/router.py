"""Decides which engine draws a request, and says why."""

import re

from figures.core.kinds.diagram.recognising import is_source
from figures.core.spec.request import FigureRequest, FigureStyle
from figures.core.spec.routes import Kind, Route
from proofplate.errors import Refusal

_KINDS: dict[FigureStyle, Kind] = {
    "scientific_chart": "chart",
    "scientific_diagram": "diagram",
    "scientific_map": "map",
    "scientific_illustration": "illustration",
}
_MEDIA = (
    r"water-?colou?r|oil paint(?:ing)?|gouache|charcoal|pencil sketch|pixel[ -]art|cartoon|comic"
    r"|3d[ -]render(?:ing)?|painting|painted|hand-drawn|raster(?: art)?|photo(?:graph(?:ic)?)?"
)
# A style must be asked for: "watercolour sales by year" is still a chart.
_RASTER_STYLE = re.compile(
    rf"(?i)\b(?:photo-?realistic|photo-like|(?:{_MEDIA})[ -](?:style|art)"
    rf"|(?:as|like|in the style of) an? (?:{_MEDIA}))\b"
)
_ILLUSTRATION = re.compile(
    rf"(?i)\b(?:{_MEDIA}|illustrat(?:e|ion)|artist['’]s impression|cutaway|cross-section|terrain"
    r"|landscape|textured?|(?:picture|image|drawing|scene) of)\b"
)
_DIAGRAM = re.compile(
    r"(?i)\b(?:flow ?chart|diagram|workflow|pipeline|schematic|consort|prisma|decision tree)\b"
)
_ARROWS = re.compile(r"\S\s*(?:->|=>|<-(?![\d.])|-\||[→⟶⇒➔←↔⇄⇌⊣])\s*\S")
_MAP = re.compile(r"(?i)(?<!heat )(?<!heat-)(?<!colour )(?<!color )\b(?:map(?:ped)?|choropleth)\b")
_CHART = re.compile(r"(?i)\b(?:(?<!flow )chart|plot|graph|histogram|heat ?map|against|versus|vs)\b")


def route(request: FigureRequest) -> Route:
    """Vectors first. An image model is used only when asked for, and never for want of data."""
    if request.panels:
        return _for_panels(request)
    style, why = _style(request)
    name = style.removeprefix("scientific_")
    if style == "scientific_illustration":
        if request.preferred_engine == "vector":
            raise Refusal(
                "An illustration needs an image model, but preferredEngine is vector.",
                field="preferredEngine",
                suggestion="Leave it out, or ask for a chart, a diagram or a map.",
            )
        return Route("illustration", style, f"{why}, which only an image model can make.")
    if request.preferred_engine == "image":
        return Route("illustration", style, f"{why}, but preferredEngine asks for an image model.")
    art = request.preferred_engine == "auto" and _RASTER_STYLE.search(request.prompt)
    if art and not is_source(request.prompt):
        reason = f"{why}, but the prompt asks for raster art (“{art[0]}”)."
        return Route("illustration", style, reason)
    return Route(_KINDS[style], style, f"{why}, and a {name} is drawn as vectors from its source.")


def _for_panels(request: FigureRequest) -> Route:
    if stray := next(iter(_blocks(request)), None):
        raise Refusal(f"A figure of panels has no `{stray}`; give it to a panel.", field=stray)
    if request.preferred_engine == "image":
        raise Refusal("Panels are composed as vectors.", field="preferredEngine")
    return Route("panels", None, "The request has panels, which are composed as vectors.")


def _blocks(request: FigureRequest) -> dict[str, FigureStyle]:
    chart = request.chart
    given: dict[str, tuple[object, FigureStyle]] = {
        "diagram": (request.diagram, "scientific_diagram"),
        "map": (request.map, "scientific_map"),
        "chart": (chart.type or chart.x or chart.y, "scientific_chart"),
    }
    return {name: style for name, (block, style) in given.items() if block}


def _style(request: FigureRequest) -> tuple[FigureStyle, str]:
    blocks, asked = _blocks(request), request.figure_style
    if len(blocks) > 1:
        raise Refusal(
            f"The request has both {' and '.join(f'`{name}`' for name in blocks)}.",
            field=next(iter(blocks)),
            suggestion="Give one, or put each in a panel.",
        )
    for name, style in blocks.items():
        if asked not in {None, style}:
            raise Refusal(
                f"figureStyle is {asked}, but the request has a `{name}`.",
                field="figureStyle",
                suggestion=f"Use {style}, or leave figureStyle out.",
            )
        return style, f"The request has a `{name}`"
    return (asked, f"figureStyle is {asked}") if asked else _inferred(request)


def _inferred(request: FigureRequest) -> tuple[FigureStyle, str]:
    data, prompt = request.data, request.prompt
    has_data = data.file is not None or data.dataset or data.rows is not None or data.series
    if not has_data and (_ARROWS.search(prompt) or is_source(prompt)):
        return "scientific_diagram", "The prompt spells out a flow"
    if has_data and _MAP.search(prompt):
        return "scientific_map", "The prompt asks for a map"
    if has_data:
        return "scientific_chart", "The request has a table"
    if request.illustration or request.input_image or request.input_image_path:
        return "scientific_illustration", "The request is for an illustration"
    cues: list[tuple[re.Pattern[str], FigureStyle]] = [
        (_DIAGRAM, "scientific_diagram"),
        (_CHART, "scientific_chart"),
        (_MAP, "scientific_map"),
        (_RASTER_STYLE, "scientific_illustration"),
        (_ILLUSTRATION, "scientific_illustration"),
    ]
    for cue, style in cues:
        if found := cue.search(prompt):
            return style, f"The prompt says “{found[0]}”"
    if request.preferred_engine == "image":
        return "scientific_illustration", "preferredEngine asks for an image"
    raise Refusal(
        "The request has no data, and does not say what kind of figure it wants. "
        "Proofplate never makes data up.",
        field="data",
        suggestion="For a chart or map, give data.file, data.dataset, data.rows or data.series. "
        'For a diagram, write "A -> B -> C". For a picture, set figureStyle to '
        "scientific_illustration.",
    )
