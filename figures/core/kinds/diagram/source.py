"""Tells Mermaid from DOT, and reads either."""

import re

from figures.core.kinds.diagram.dot.meaning import read_dot
from figures.core.kinds.diagram.graph import Graph
from figures.core.kinds.diagram.mermaid.flowchart import pass_gap, read_flowchart
from figures.core.kinds.diagram.mermaid.syntax import read_label
from figures.core.kinds.diagram.recognising import OTHER_KIND, fenced_blocks
from figures.core.kinds.diagram.scanner import Scanner
from proofplate.errors import Refusal

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n((?:[^\n]*+\n)*?)[ \t]*+---[ \t]*(?:\n|\Z)")
_DOT_GAP = r"(?:\s|//[^\n]*|/\*.*?\*/|#[^\n]*)*+"
_DOT = re.compile(
    rf'{_DOT_GAP}(?:strict\s|digraph\b|graph\b\s*+(?:"[^"]*"|\w++)?{_DOT_GAP}\{{)',
    re.IGNORECASE | re.DOTALL,
)
_HEADER = re.compile(r"(?:flowchart|graph)\b", re.IGNORECASE)
_LINK = re.compile(r"-->|---|==>|===|\.->|-\.-|~~~|--[xo]|^\s*\w+[\[({]", re.MULTILINE)


def read_source(source: str) -> Graph:
    text, notes = _unfenced(re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
    scanner = Scanner(text.replace("\xa0", " "))
    graph = read_dot(scanner) if _DOT.match(scanner.text) else _read_mermaid(scanner)
    graph.notes += [*notes, *scanner.notes()]
    return graph


def _unfenced(text: str) -> tuple[str, list[str]]:
    """The diagram in a Markdown fence, on the lines where it stands."""
    named = fenced_blocks(text)
    if not named:
        return text, []
    if len(named) > 1:
        raise Refusal(
            f"The text holds {len(named)} fenced diagrams.",
            field="diagram.source",
            suggestion="Give one at a time, or each as one of `panels`.",
        )
    fence, end = named[0]
    outside = text[: fence.start()] + text[end:].strip().lstrip("`~:")
    notes = ["Text outside the code fence was left out."] if outside.strip() else []
    return "\n" * text.count("\n", 0, fence.end()) + text[fence.end() : end], notes


def _read_mermaid(scanner: Scanner) -> Graph:
    title = ""
    if matter := scanner.take(_FRONT_MATTER):
        first = scanner.text.count("\n", 0, matter.start(1)) + 1
        margin = len(matter[1]) - len(matter[1].lstrip(" "))
        for line, setting in enumerate(matter[1].split("\n"), first):
            key, _, value = setting[margin:].partition(":")
            if key == "title":
                title = value.strip().removeprefix("'").removesuffix("'")
            elif key.isidentifier():
                scanner.skip(f"the front matter's `{key}`", line)
    pass_gap(scanner)
    if scanner.is_done:
        raise Refusal("The diagram's text is empty.", field="diagram.source")
    if kind := OTHER_KIND.match(scanner.text, scanner.at):
        name = "PlantUML" if kind[0].startswith("@") else f"a Mermaid `{kind[0]}`"
        raise scanner.refusal(
            f"this is {name}, and only flowcharts are drawn",
            "Write it as a `flowchart`, or as DOT.",
        )
    if not (_HEADER.match(scanner.text, scanner.at) or _LINK.search(scanner.text, scanner.at)):
        raise scanner.refusal(
            "this is neither a Mermaid flowchart nor DOT",
            "Start with `flowchart TD`, or with `digraph {`.",
        )
    graph = read_flowchart(scanner)
    graph.title = read_label(title, scanner, 1)
    return graph
