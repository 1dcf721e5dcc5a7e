"""A diagram written as a sentence: "A -> B -> C", or "first this, then that"."""

import re
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

from figures.core.kinds.diagram.recognising import is_source, source_span

ARROW = re.compile(
    r"\s*(?:-{1,2}[(\[]([^()\[\]]{1,80})[)\]])?"
    r"(<[-=]{1,2}>|[↔⇄⇌]|-{1,2}>|={1,2}>|[→⟶⇒➔]|<-{1,2}(?![\d.])|←|-{1,2}\||⊣)"
    r"(?:\|([^|]{1,80})\|)?\s*"
)
_HEADS = {"both": r"<.+>|[↔⇄⇌]", "back": r"<-+|←", "inhibit": r"-+\||⊣"}
_MOST_CLOSING_CLAUSES = 8
_KIND = r"(?:flow ?chart|diagram|workflow|pipeline|schematic|process|steps|flow)"
_INTRODUCTION = re.compile(
    rf"(?i)^(?:[^:\n>→]*\b{_KIND}\b[^:\n>→]*:"
    rf"|(?:(?:please|draw|make|create|show|an?|the|simple)\s+)+{_KIND}(?: (?:of|for|showing))?"
    rf"|{_KIND} (?:of|for|showing)|{_KIND}(?=\n)|draw)\s+"
)
_HEADING = re.compile(r"(?i)^(?:please )?(?:draw|show|make|create)\b[^:\n>→]*:\s+")
# A list is a chain only if it is called one: "a diagram of a cell: nucleus, wall" is not.
_SEQUENCE = re.compile(r"(?i)\b(?:flow ?chart|workflow|pipeline|process|steps|stages|flow)\b")
_BRANCHING = re.compile(r"(?i)\b(?:if|otherwise|else|either|unless|consort|prisma)\b")
_THEN = re.compile(r"(?i),?\s+(?:and )?(?:then|followed by|and finally|finally),?\s+")


def introduction(prompt: str) -> str:
    match = _HEADING.match(prompt.strip()) or _INTRODUCTION.match(prompt.strip())
    return match[0] if match else ""


def closing_clauses(prompt: str) -> list[int]:
    """Where each of the last clauses starts. They may be options, and not steps."""
    starts = [match.start() for match in re.finditer(r"[,;\n]|\. | titled ", prompt)]
    if is_source(prompt):
        start, end = source_span(prompt)
        # Only a fence, a brace or the last bracket of a single line shows where a source ends.
        if end == len(prompt) and "\n" not in prompt[start:].strip():
            end = max(map(prompt.rfind, ")]}>"))
        starts = [at for at in starts if at > end - (prompt[end - 1 : end] == "}")]
    return [at for at in starts[-_MOST_CLOSING_CLAUSES:] if not ARROW.search(prompt, at)]


def read_flow(prompt: str) -> dict[str, Any] | None:
    """The `diagram` that a prompt spells out, or None if it only describes one."""
    if is_source(prompt):
        return {"source": _source_in(re.sub(r"\r\n?", "\n", prompt.removeprefix("\ufeff")))}
    opening = introduction(prompt)
    text = re.sub(r"(?m)^```\w*$", "", prompt.strip().removeprefix(opening)).rstrip(". \n")
    if ARROW.search(text):
        return _from_arrows(text)
    if _BRANCHING.search(prompt):
        return None
    steps = _THEN.split(text)
    if opening.rstrip().endswith(":") and _SEQUENCE.search(opening):
        steps = [part for step in steps for part in re.split(r"[,;\n]\s*(?:and )?", step)]
    names = [_name(re.sub(r"(?i)^first,? ", "", step)) for step in steps if step.strip()]
    return {"edges": [list(pair) for pair in pairwise(names)]} if len(names) > 1 else None


def _source_in(prompt: str) -> str:
    # In "Draw this: A[Collect] --> B", the source starts within a line.
    if lead := re.match(r"[\w ,]+:[ \t]+(?=\S)", prompt):
        prompt = prompt[lead.end() :]
    elif (opening := introduction(prompt)) and not re.search(r"[\n\[({]", opening):
        prompt = prompt.strip().removeprefix(opening)
    start, end = source_span(prompt)
    return prompt[start:end].strip("\n")


def written_flow(diagram: dict[str, Any]) -> str | None:
    """Nodes and edges as lines of arrows, if those read back as the very same."""
    edges = diagram.get("edges", [])
    if not edges or "groups" in diagram or not all(isinstance(edge, list) for edge in edges):
        return None
    text, last = "", None
    for start, end, *label in edges:
        text += "" if start == last else f"\n{start}"
        text += f" -({label[0]})-> {end}" if label else f" -> {end}"
        last = end
    read = read_flow(text) or {}
    nodes = read.get("nodes")
    is_same = read.get("edges") == edges and diagram.get("nodes", nodes) == nodes
    return text.strip() if is_same else None


def read_steps(prompt: str, labels: Sequence[object]) -> dict[str, Any] | None:
    """The labels as a chain, if the prompt says that they are one."""
    names = [str(label).strip() for label in labels if label is not None]
    is_chain = _SEQUENCE.search(prompt) and not _BRANCHING.search(prompt)
    if not (is_chain and all(names) and len(names) > 1):
        return None
    return {"edges": [list(pair) for pair in pairwise(names)]}


def _from_arrows(text: str) -> dict[str, Any] | None:
    nodes: dict[str, str] = {}
    edges: list[Any] = []
    for chain in _chains(text):
        parts = ARROW.split(chain)
        steps = [[_name(name) for name in part.split(" & ")] for part in parts[::4]]
        if not all(map(all, steps)):
            return None
        # "Sample" and "sample" are one box.
        steps = [[nodes.setdefault(name.casefold(), name) for name in step] for step in steps]
        arrows = zip(parts[1::4], parts[2::4], parts[3::4], strict=True)
        for ends, (label, arrow, piped) in zip(pairwise(steps), arrows, strict=True):
            edges += [_edge(*pair, arrow, label or piped) for pair in product(*ends)]
    return {"nodes": list(nodes.values()), "edges": edges}


def _edge(left: str, right: str, arrow: str, label: str | None) -> list[str] | dict[str, str]:
    head = next((name for name, signs in _HEADS.items() if re.fullmatch(signs, arrow)), None)
    if head in {None, "back"}:
        return ([right, left] if head else [left, right]) + ([label] if label else [])
    return {"from": left, "to": right, "arrow": str(head)} | ({"label": label} if label else {})


def _chains(text: str) -> list[str]:
    """A comma ends a chain only between two arrows, and never inside brackets or a number."""
    chains = []
    for line in filter(str.strip, re.split(r"[;\n]|(?<=\w\w)\. (?=[A-Z])", text)):
        pieces = re.split(r",\s+(?![^()]*\))(?:and )?", line)
        chains += pieces if all(ARROW.search(piece) for piece in pieces) else [line]
    return chains


def _name(text: str) -> str:
    name = text.strip().strip('"“”').strip()
    first = name.split()[0] if name else ""
    return name[0].upper() + name[1:] if len(first) > 2 and re.fullmatch("[a-z]+", first) else name
