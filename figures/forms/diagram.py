from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.core.spec.diagram import Diagram
from figures.core.spec.request import FigureRequest
from figures.forms.base import RequestForm, Sections
from figures.forms.fields import Choice, Structure, Text, code_area, upload
from figures.forms.paths import put
from figures.forms.shared_fields import caption, page_fields

SOURCE_FILE = "source_file"
_SOURCE = "diagram.source"
_EXAMPLE = "flowchart TD\n  A[Collect samples] --> B{Enough DNA?}\n  B -- yes --> C[Sequence]"
_DIRECTIONS = [
    ("", _("Whichever fits")),
    ("TB", _("Top to bottom")),
    ("LR", _("Left to right")),
    ("BT", _("Bottom to top")),
    ("RL", _("Right to left")),
]


class DiagramForm(RequestForm):
    def sections(self, base: FigureRequest) -> Sections:
        diagram, page = base.diagram or Diagram(), page_fields()
        if diagram.direction or not diagram.template:
            page["diagram.direction"] = Choice(_("Direction"), _DIRECTIONS)
        return {
            _("Diagram"): self._content(diagram),
            _("Page"): page,
            _("Title and caption"): {"diagram.title": Text(_("Title")), "caption": caption()},
        }

    def initial_of(self, name: str) -> Any:
        return (name == _SOURCE and self._as_arrows()) or super().initial_of(name)

    def apply(self, document: dict[str, Any], changed: list[str]) -> None:
        if _SOURCE in changed:
            for key in ("nodes", "edges"):
                put(document, ["diagram", key], None)
        super().apply(document, changed)

    def request(self) -> FigureRequest:
        """Text that is neither Mermaid nor DOT may be a sentence, such as "A -> B -> C"."""
        from figures.core.kinds.diagram.recognising import is_source
        from figures.core.language.flows import read_flow

        request = super().request()
        diagram = request.diagram or Diagram()
        if diagram.source and not is_source(diagram.source) and (flow := read_flow(diagram.source)):
            given = diagram.as_given()
            del given["source"]
            return request.model_copy(update={"diagram": Diagram.parse(given | flow)})
        return request

    def _as_arrows(self) -> str | None:
        from figures.core.language.flows import written_flow

        return written_flow(self._base.get("diagram") or {})

    def _content(self, diagram: Diagram) -> dict[str, forms.Field]:
        if diagram.template:
            hint = _('Your study\'s numbers. Any count may be split, as {"reason": number}.')
            return {"diagram.counts": Structure(_("Counts"), help_text=hint)}
        if (diagram.nodes or diagram.edges) and not self._as_arrows():
            return {"diagram.nodes": Structure(_("Nodes")), "diagram.edges": Structure(_("Edges"))}
        return {
            _SOURCE: Text(
                _("Mermaid, DOT, or steps joined by arrows"),
                widget=code_area(14, placeholder=_EXAMPLE, wrap="off"),
                strip=False,
            ),
            SOURCE_FILE: upload(_("Or upload a file"), ".mmd,.mermaid,.dot,.gv,.txt", ""),
        }
