"""A diagram written as a sentence: "A -> B -> C", or "first this, then that"."""

import re
from itertools import pairwise, product
from typing import Any

ARROW = re.compile(r"\s*(?:-{1,2}[(\[]([^()\[\]]{1,80})[)\]])?(?:-{1,2}>|={1,2}>|[→⟶⇒➔])\s*")
SOURCE = re.compile(
    r"(?m)^\s*(?:(?:flowchart|graph) +(?:T[BD]|BT|LR|RL)\b|(?:strict +)?(?:di)?graph\b[^{\n]*\{)"
)
_KIND = r"(?:flow ?chart|diagram|workflow|pipeline|schematic|process|steps|flow)"
_INTRODUCTION = re.compile(
    rf"(?i)^(?:[^:\n>→]*\b{_KIND}\b[^:\n>→]*:"
    rf"|(?:(?:please|draw|make|create|show|an?|the|simple)\s+)+{_KIND}(?: (?:of|for|showing))?"
    rf"|{_KIND} (?:of|for|showing)|draw)\s+"
)
_THEN = re.compile(r"(?i),?\s+(?:and )?(?:then|followed by|and finally|finally),?\s+")


def introduction(prompt: str) -> str:
    match = _INTRODUCTION.match(prompt.strip())
    return match[0] if match else ""


def read_flow(prompt: str) -> dict[str, Any] | None:
    """The `diagram` that a prompt spells out, or None if it only describes one."""
    if source := SOURCE.search(prompt):
        text = prompt if prompt.lstrip().startswith(("---", "%%")) else prompt[source.start() :]
        return {"source": text.partition("```")[0].strip("\n")}
    opening = introduction(prompt)
    text = prompt.strip().removeprefix(opening).rstrip(". ")
    if ARROW.search(text):
        return _from_arrows(text)
    steps = _THEN.split(text)
    if opening.rstrip().endswith(":"):
        steps = [part for step in steps for part in re.split(r"[,;\n]\s*(?:and )?", step)]
    names = [_name(re.sub(r"(?i)^first,? ", "", step)) for step in steps if step.strip()]
    return {"edges": [list(pair) for pair in pairwise(names)]} if len(names) > 1 else None


def _from_arrows(text: str) -> dict[str, Any] | None:
    nodes: dict[str, str] = {}
    edges = []
    for chain in _chains(text):
        parts = ARROW.split(chain)
        steps = [[_name(name) for name in part.split(" & ")] for part in parts[::2]]
        if not all(map(all, steps)):
            return None
        # "Sample" and "sample" are one box.
        steps = [[nodes.setdefault(name.casefold(), name) for name in step] for step in steps]
        for (before, after), label in zip(pairwise(steps), parts[1::2], strict=True):
            edges += [[*pair, label] if label else list(pair) for pair in product(before, after)]
    return {"nodes": list(nodes.values()), "edges": edges}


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
