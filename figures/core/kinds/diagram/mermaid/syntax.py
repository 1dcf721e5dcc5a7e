"""The pieces of a flowchart's statements: nodes with their shapes, and the links between them."""

import re
from dataclasses import replace

from figures.core.kinds.diagram.graph import Edge, Head, Style
from figures.core.kinds.diagram.html_labels import read_html
from figures.core.kinds.diagram.labels import Stack
from figures.core.kinds.diagram.scanner import Scanner

MOST_RANKS = 6
NAME = r"""(?:[^\s\[\](){}<>|&;:@"~=,%-]|-(?![->.\s])|:(?!::)|[&@](?=\w)|%(?!%))++"""

_OPENER = re.compile(r"[ \t]*+[\[({]|>")
_QUOTED = re.compile(r'([\[({/\\-]{0,2})\s*+"[^"]*+"')
_BRACKETS = {"[": "]", "(": ")", "{": "}", ">": "]"}
_SHAPES = {
    "(": {"(())": "double-circle", "()": "circle", "[]": "stadium", "--": "ellipse", "": "rounded"},
    "[": {
        "[]": "subroutine",
        "()": "cylinder",
        "//": "parallelogram",
        "\\\\": "lean-left",
        "/\\": "trapezium",
        "\\/": "inverted-trapezium",
        "": "box",
    },
    "{": {"{}": "hexagon", "": "diamond"},
    ">": {"": "flag"},
}
_DATA = re.compile(r'@\{((?:"[^"]*+"|[^}"])*+)\}')
# After YAML's `|` or `>`, the value is the lines below that are indented further than its key.
_DATUM = re.compile(
    r"""(?:[\s,]*\n)?+(?P<indent>[ \t]*+)[\s,]*+(?P<key>\w++)\s*:\s*(?:"([^"]*)"|'([^']*)'"""
    r"|(?:\||(?P<folded>>))[-+]?[ \t]*+((?:\n++(?P=indent)[ \t][^\n]*+)++)|([^,\n]*))"
)

# An `x` or `o` that starts a line is a node; and one that starts a word, as in `a---other`, too.
_START = r"(?:[ \t]*+(?P<tail>[xo])|\s*+(?:(?P<id>\w++)@)?(?P<back><)?)"
_END = r"--++(?:>|[xo](?![a-z]))|---++|--[xo]|==++(?:>|[xo](?![a-z]))|===++|==[xo]"
_DOTTED_END = r"\.++-(?:>|[xo](?![a-z]))?"
_LINK = re.compile(rf"{_START}(?P<end>{_END}|-?{_DOTTED_END}|~~~++)")
_WORDED_LINK = re.compile(
    rf'{_START}(?:--|==|-(?P<dot>\.))(?P<words>\s*+"[^"]*+"\s*+|[\s\S]{{1,500}}?)'
    rf"(?P<end>(?(dot)(?<!\.){_DOTTED_END}|(?<![-=])(?:{_END})))"
)
_PIPED = re.compile(r'[ \t]*+\|(\s*+"[^"]*+"\s*+|[^|]*+)\|')
_HEADS: dict[str, Head] = {">": "arrow", "<": "arrow", "x": "cross", "o": "circle"}
_ICON = re.compile(r"\bfa[bklrs]?:fa-[\w-]+")


def read_shape(scanner: Scanner) -> tuple[str, Stack] | None:
    """The brackets after a node's name, as a shape and a label."""
    opener, line = scanner.take(_OPENER), scanner.line
    if not opener:
        return None
    kind, start, depth = opener[0][-1], scanner.at, 1
    closer = _BRACKETS[kind]
    if quoted := scanner.take(_QUOTED):
        depth += quoted[1].count(kind)
    brackets = re.compile(f"[{re.escape(closer + kind.replace('>', '['))}]")
    for bracket in brackets.finditer(scanner.text, scanner.at):
        depth += -1 if bracket[0] == closer else 1
        if not depth:
            scanner.at, inner = bracket.end(), scanner.text[start : bracket.start()]
            break
    else:
        advice = 'Close it. A label with brackets of its own goes in quotes: A["a) b"].'
        raise scanner.refusal(f"a `{kind}` has no `{closer}`", advice, line)
    marks = next(m for m in _SHAPES[kind] if _is_between(inner, m[: len(m) // 2], m[len(m) // 2 :]))
    words = inner[len(marks) // 2 : len(inner) - len(marks) // 2]
    return _SHAPES[kind][marks], read_label(words, scanner, line)


def _is_between(text: str, first: str, last: str) -> bool:
    return len(text) >= len(first + last) and text.startswith(first) and text.endswith(last)


def read_data(scanner: Scanner) -> dict[str, str]:
    """The keys of `@{ shape: cyl, label: "Store" }`."""
    block, data, at = scanner.take(_DATA), {}, 0
    while block and at < len(block[1].rstrip(", \t\n")):
        if not (datum := _DATUM.match(block[1], at)):
            raise scanner.refusal("`@{ }` holds something other than `key: value`")
        value = (datum[datum.lastindex or 0]).strip()
        data[datum["key"]], at = " ".join(value.split()) if datum["folded"] else value, datum.end()
    return data


def read_link(scanner: Scanner) -> tuple[Edge, str | None] | None:
    """An edge that has no ends yet, and its own id."""
    link = scanner.take(_LINK) or scanner.take(_WORDED_LINK)
    if not link:
        return None
    end, piped = link["end"], scanner.take(_PIPED)
    words = " ".join([link.groupdict().get("words", ""), piped[1] if piped else ""])
    style = Style(dash="dashed" if "." in end else None, heavy="=" in end, hidden="~" in end)
    edge = Edge(
        "",
        "",
        read_label(words, scanner, scanner.line),
        head=_HEADS.get(end[-1]),
        tail=_HEADS.get(link["tail"] or link["back"]),
        style=style,
        length=min(end.count(".") or len(end) - 2, MOST_RANKS),
        line=scanner.line,
    )
    if style.hidden:
        if edge.label:
            advice = "Give the words a node of their own, or draw the link."
            raise scanner.refusal("an invisible link has a label, which cannot be drawn", advice)
        edge = replace(edge, head=None, tail=None)
    return edge, link["id"]


def read_label(words: str, scanner: Scanner, line: int) -> Stack:
    text = words.strip()
    if _is_between(text, '"', '"') and '"' not in text[1:-1]:
        text = text[1:-1].strip()
    text = re.sub(r"(\*\*)(?=\S)([^*]+)(?<=\S)\1", r"<b>\2</b>", text)
    if _is_between(text, "`", "`"):
        text = re.sub(r"(?<!\w)__([^_]+)__(?!\w)", r"<b>\1</b>", text[1:-1])
        text = re.sub(r"(?<![\w*])([*_])(?=\S)([^*_]+)(?<=\S)\1(?![\w*])", r"<i>\2</i>", text)
    for icon in _ICON.findall(text):
        scanner.skip(f"the icon {icon}", line)
    text = re.sub(r"(?<!&)#(\d+;)|(?<!&)#(?=[A-Za-z]\w*;)", _as_entity, _ICON.sub("", text))
    text = re.sub(r"(\$\$[^$]+\$\$)|\\n|\n", lambda found: found[1] or "<br>", text)
    return read_html(text, scanner, line)


def _as_entity(code: re.Match[str]) -> str:
    return f"&#{code[1]}" if code[1] else "&"
