"""DOT's three kinds of label: text with escapes, records, and HTML."""

import re

from figures.core.graphics.text.typeset import Anchor
from figures.core.kinds.diagram.dot.syntax import Value
from figures.core.kinds.diagram.graph import DIAGRAM_PARAGRAPHS
from figures.core.kinds.diagram.html_labels import decoded, literal, read_html
from figures.core.kinds.diagram.labels import Paragraph, Stack, stacked
from figures.core.kinds.diagram.scanner import Scanner
from proofplate import limits

_ALIGNMENTS: dict[str, Anchor] = {"l": "start", "r": "end", "n": "middle", "\n": "middle"}
_PIECES = re.compile(r"\\(.)|(\n)|([^\\\n]+)", re.DOTALL)
_PORT = re.compile(r"(?<!\\)<[^<>]*>")
_FIELDS = re.compile(r"(?:\\.|[^\\{}|])++|[{}|]", re.DOTALL)


def read_label(value: Value | None, names: dict[str, str], scanner: Scanner) -> Stack:
    r"""`names` gives the meaning of `\N`, `\G`, `\T`, `\H` and `\E`."""
    if value is None:
        return Stack()
    if value.is_html:
        return read_html(re.sub(r"<!--[^<>]*-->", "", value.text), scanner, value.line)
    if re.search(r"@@\d", value.text):
        problem = "`@@` stands for a value that R would supply"
        raise scanner.refusal(problem, "Put the value in its place.", value.line)
    return _lines(value.text, names)


def read_record(value: Value, names: dict[str, str], scanner: Scanner, *, across: bool) -> Stack:
    """Fields are divided by `|`, and braces turn their direction."""
    levels: list[list[Stack | None]] = [[None]]

    def close() -> Stack:
        is_across = across == bool(len(levels) % 2)
        return Stack(tuple(cell or Stack() for cell in levels.pop()), is_across, ruled=True)

    def add(cell: Stack) -> None:
        if cell:
            earlier = levels[-1][-1]
            levels[-1][-1] = Stack((earlier, cell)) if earlier else cell

    DIAGRAM_PARAGRAPHS.enforce(value.text.count("|"), "A record", field="diagram.source")
    for piece in _FIELDS.findall(value.text):
        if piece == "{":
            levels.append([None])
            limits.NESTING_DEPTH.enforce(len(levels), "A record", field="diagram.source")
        elif piece == "|":
            levels[-1].append(None)
        elif piece == "}" and len(levels) == 1:
            break
        elif piece == "}":
            add(close())
        else:
            add(_lines(_PORT.sub("", piece), names))
    else:
        if len(levels) == 1:
            return close()
    raise scanner.refusal("a record's braces do not match", "Write a brace as \\{.", value.line)


def _lines(text: str, names: dict[str, str]) -> Stack:
    text = re.sub(r"\\(.)", lambda escape: names.get(escape[1], escape[0]), text)
    lines, line = [], ""
    for escaped, newline, words in _PIECES.findall(text):
        if align := _ALIGNMENTS.get(escaped or newline):
            lines.append(Paragraph(literal(decoded(line.strip())), align))
            line = ""
        else:
            line += escaped or words
    # A last line with no ending would be centred under lines set flush left.
    align = lines[-1].align if lines else "middle"
    return stacked([*lines, Paragraph(literal(decoded(line.strip())), align)])
