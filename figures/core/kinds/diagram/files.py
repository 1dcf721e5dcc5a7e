"""A diagram's source, from a file as people save it."""

from figures.core.tables.files.decoding import decode
from proofplate.errors import Refusal

DIAGRAM_SUFFIXES = (".mmd", ".mermaid", ".dot", ".gv")


def diagram_text(name: str, content: bytes) -> str:
    try:
        return decode(content, f"The file {name}", wanted="a diagram")[0]
    except Refusal as refusal:
        raise Refusal(
            refusal.message,
            field="diagram.source",
            suggestion="Save the Mermaid or DOT as plain text, in UTF-8.",
        ) from None
