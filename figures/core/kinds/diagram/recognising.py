"""Tells a diagram's source from a sentence with arrows, and finds it within other text."""

import re

_FENCE = re.compile(r"^[ \t]*(```+|~~~+|:::)[ \t]*\{?(\w*)[^\n`]*$", re.MULTILINE)
_LANGUAGES = {"mermaid", "mmd", "dot", "graphviz", "gv"}

_COINED = (
    r"(?:sequence|class|state|er|requirement)Diagram(?:-v2)?|gitGraph|quadrantChart|zenuml"
    r"|C4(?:Context|Container|Component|Dynamic|Deployment)|xychart(?:-beta)?|@startuml"
    r"|(?:sankey|block|packet|architecture|radar|treemap|venn)-beta"
)
_WORDS = r"gantt|pie|journey|mindmap|timeline|kanban|sankey|block|packet|treemap"
OTHER_KIND = re.compile(rf"(?i)(?:{_COINED}|{_WORDS})\b(?![ \t]*[-=~<\[({{&@→]|:::)")
"""The first word of a diagram that is no flowchart, unless it is a node's name."""

_LINK = re.compile(r"-->|\w ?---|==>|\.->|-\.-|\w ?~~~|--[xo]\b")
_HEADER = re.compile(
    r"(?im)^[ \t]*+(?:(?:flowchart(?:-elk|-v2)?|graph)[ \t]++(?:T[BD]|BT|LR|RL)\b"
    r"(?=[ \t]*+(?:[;%]|$)|.*(?:--|==|-\.))"
    rf"|(?:{_COINED})\b(?![ \t]*+[-=→])"
    # "Timeline" may also be the heading of a sentence's steps.
    rf"|(?:{_WORDS})(?=[ \t]++(?:title|showData)\b|[ \t]*+\n\s*+(?![^\n]*(?:->|→))\S))"
)
_DOT = re.compile(
    r"(?im)(?:\bstrict[ \t]++)?(?:\bdigraph|(?:^[ \t]*+|(?<=strict )|(?<=: ))graph)\b"
    r'\s*+(?:"[^"\n]*+"|\w++)?\s*+\{'
)
_ID = r"(?<![^\s>|&;-])[A-Za-z]\d{0,3}"
_LETTERED_BOX = re.compile(rf'{_ID} ?[\[{{]["A-Za-z]')
# Fe(III) and Screened(n=80) are names, so round brackets count only around a label's words.
_MARKS = re.compile(
    rf'\w[\[{{]|\w\((?:["(\[]|[A-Z][a-z]{{2}})|{_ID}\((?:\w++ [A-Za-z]|[a-z]{{3}})|\w@\{{|:::'
    r"|-\.|\w ?(?:---|~~~)|--[xo]\b|(?:--|==) [^\n>]{1,200}? (?:-->|==>)"
    r"|^[ \t]*+(?:%%|subgraph\b|classDef |linkStyle |direction [A-Z]{2}\b|style \w++ [\w-]++:)",
    re.MULTILINE,
)
_PLAIN_CHAIN = re.compile(
    r"(?i)\s*+(?:flowchart|graph|\w++(?: *+(?:&|<?(?:--++|==++)>(?: *+\|[^|]*+\|)?) *+\w++)*+)?\s*"
)
_STATEMENT = re.compile(
    r"(?im)^[ \t]*+(?:(?:flowchart|graph)[ \t]*+$|subgraph\b|classDef |direction [A-Z]{2}\b"
    r"|\w++(?:[.-]\w++)*+(?:@\{|>|:::| *+(?:[\[({&]|<?--|<?==|-[.>]|~~~|;?$)))"
)
_PREAMBLE = re.compile(r"(?m)^[ \t]*+(?:---[ \t]*+$|%%)")


def fenced_blocks(text: str) -> list[tuple[re.Match[str], int]]:
    """The opening fence and the end of each block that may hold a diagram."""
    fences = list(_FENCE.finditer(text))
    ends = [*(fence.start() for fence in fences[1::2]), len(text)]
    blocks = list(zip(fences[::2], ends, strict=False))
    named = [block for block in blocks if block[0][2].lower() in _LANGUAGES]
    return named or [
        (fence, end)
        for fence, end in blocks
        if fence[1][0] == "`" and fence[2].lower() in {"", "text", "txt"}
    ]


def is_source(text: str) -> bool:
    """Whether it holds Mermaid of any kind, or DOT. "collect samples -> wash" is a sentence."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).replace("\xa0", " ")
    if blocks := fenced_blocks(text):
        fence, end = blocks[0]
        if fence[2].lower() in _LANGUAGES:
            return True
        text = text[fence.end() : end]
    if _HEADER.search(text) or _DOT.search(text):
        return True
    if not _LINK.search(text):
        return "->" in text and bool(_LETTERED_BOX.search(text))
    is_plain = all(map(_PLAIN_CHAIN.fullmatch, re.split(r"[;\n]", text)))
    return is_plain or bool(_MARKS.search(text) or _LETTERED_BOX.search(text))


def source_span(text: str) -> tuple[int, int]:
    """Where the source starts and ends, in a text that holds one among other words."""
    if blocks := fenced_blocks(text):
        # Several are passed on whole, to be refused as such.
        return (0, len(text)) if blocks[1:] else (blocks[0][0].end(), blocks[0][1])
    header, dot = _HEADER.search(text), _DOT.search(text)
    if dot and not (header and header.start() < dot.start()):
        return dot.start(), text.rfind("}") + 1 or len(text)
    starts = (header or _STATEMENT.search(text), _PREAMBLE.search(text))
    return min((each.start() for each in starts if each), default=0), len(text)
