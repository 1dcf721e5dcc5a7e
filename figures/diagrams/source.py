"""Tells Mermaid from DOT, and reads either."""

import re

from figures.diagrams.dot.meaning import read_dot
from figures.diagrams.graph import Graph
from figures.diagrams.mermaid.flowchart import pass_gap, read_flowchart
from figures.diagrams.mermaid.syntax import read_label
from figures.diagrams.scanner import Scanner
from proofplate.errors import Refusal

_FENCE = re.compile(r"^[ \t]*(```+|~~~+|:::)[ \t]*\{?(\w*)[^\n`]*$", re.MULTILINE)
_LANGUAGES = {"mermaid", "mmd", "dot", "graphviz", "gv", ""}
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n((?:[^\n]*+\n)*?)[ \t]*+---[ \t]*(?:\n|\Z)")
_DOT_GAP = r"(?:\s|//[^\n]*|/\*.*?\*/|#[^\n]*)*+"
_DOT = re.compile(
    rf'{_DOT_GAP}(?:strict\s|digraph\b|graph\b\s*+(?:"[^"]*"|\w++)?{_DOT_GAP}\{{)',
    re.IGNORECASE | re.DOTALL,
)
_FLOWCHART = re.compile(r"(?:flowchart|graph)\b|[^\n]*?(?:-->|---|==>|\.->)", re.IGNORECASE)
_OTHER_KINDS = re.compile(
    r"(?:(?:sequence|class|state|er|requirement)Diagram(?:-v2)?|gitGraph|quadrantChart|C4[A-Z]\w+"
    r"|\w+-beta|gantt|pie|journey|mindmap|timeline|kanban|zenuml|sankey|xychart|block|packet"
    r"|treemap)\b(?![ \t]*[-=\[({&])"
)


def read_source(source: str) -> Graph:
    text, notes = _unfenced(re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
    scanner = Scanner(text.replace("\xa0", " "))
    graph = read_dot(scanner) if _DOT.match(scanner.text) else _read_mermaid(scanner)
    graph.notes += [*notes, *scanner.notes()]
    return graph


def _unfenced(text: str) -> tuple[str, list[str]]:
    """The diagram in a Markdown fence, on the lines where it stands."""
    fences = list(_FENCE.finditer(text))
    ends = [*(fence.start() for fence in fences[1::2]), len(text)]
    blocks = [
        (fence, end)
        for fence, end in zip(fences[::2], ends, strict=False)
        if fence[2].lower() in _LANGUAGES and (fence[1][0] == "`" or fence[2])
    ]
    named = [block for block in blocks if block[0][2]] or blocks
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
    if kind := _OTHER_KINDS.match(scanner.text, scanner.at):
        raise scanner.refusal(
            f"this is a Mermaid `{kind[0]}`, and only flowcharts are drawn",
            "Write it as a `flowchart`, or as DOT.",
        )
    if not _FLOWCHART.match(scanner.text, scanner.at):
        raise scanner.refusal(
            "this is neither a Mermaid flowchart nor DOT",
            "Start with `flowchart TD`, or with `digraph {`.",
        )
    graph = read_flowchart(scanner)
    graph.title = read_label(title, scanner, 1)
    return graph
