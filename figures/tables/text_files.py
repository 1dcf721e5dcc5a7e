"""CSV, TSV and spaced text, split into rows."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice, repeat

from figures.tables.dialects import SEPARATOR_NAMES, Dialect, detect_dialect
from figures.tables.grid import MARGIN_ROWS, collect_grid
from figures.tables.sheet import Sheet
from figures.tables.wording import counted
from proofplate.errors import Refusal

# "#" can also be a column's name, as in "#,name" and "# of cells,dose".
_COMMENT = re.compile(r"\s*(?:#(?![,;\t|]| of )|//|%(?:%|\s*$| (?=[A-Z])))")
_SEPARATOR_HINT = re.compile(r'"?sep=([^\w"\n])"?[,;\t]*\s*')
_END = "\x1e"
_SAMPLE_LINES = 60
_BLOCK_SIZE = 1 << 20


def read_text(text: str, encoding: str, subject: str, header_row: int | None) -> Sheet:
    head = list(islice(_lines(text), MARGIN_ROWS * 10))
    skipped = header_row - 1 if header_row else _preamble_length(head)
    comments = [line for line in head[:skipped] if _COMMENT.match(line)]
    hint = _SEPARATOR_HINT.fullmatch(head[0])
    sample = _sample(islice(_lines(text), skipped, None) if header_row else iter(head[skipped:]))
    if not sample:
        problem = f"nothing on or after line {header_row}" if header_row else "only comments"
        raise Refusal(
            f"{subject} holds {problem}.", field="data.headerRow" if header_row else "data"
        )
    dialect = Dialect(hint[1]) if hint else detect_dialect(sample)

    lines = chain(repeat("", skipped), islice(_lines(text), skipped, None))
    if "---" in text or "===" in text or "```" in text:
        lines = (_without_rule(line, dialect) for line in lines)  # type: ignore[assignment]
    grid = collect_grid(_rows(dialect, lines, subject))

    separator = dialect.separator
    how = f"separated by {SEPARATOR_NAMES.get(separator, repr(separator))}" if separator else None
    notes = [f"Read as {encoding} text, {how or 'in one column'}."]
    if comments:
        notes.append(f"Skipped {counted(len(comments), 'comment line')} at the top.")
    last_comment = comments[-1] if comments and not header_row else ""
    return Sheet(
        grid,
        notes,
        separator=separator,
        is_spaced=dialect.is_spaced,
        ends_mid_line=not text.endswith("\n"),
        commented_names=dialect.split(last_comment[:100_000].lstrip("#/% \t"))
        if comments
        else None,
    )


def _lines(text: str) -> Iterator[str]:
    """The lines, a block at a time. `splitlines` would also split at form feeds and the like."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK_SIZE) + 1 or len(text)
        yield from [line + "\n" for line in text[start:end].removesuffix("\n").split("\n")]
        start = end


def _preamble_length(head: list[str]) -> int:
    for index, line in enumerate(head):
        is_noise = _COMMENT.match(line) or _SEPARATOR_HINT.fullmatch(line) or _is_rule(line)
        if line.strip() and not is_noise:
            return index
    return len(head)


def _sample(lines: Iterator[str]) -> list[str]:
    """Lines from the top, and from further down in case the top is all title."""
    useful = (line for line in lines if line.strip() and not _is_rule(line))
    head = list(islice(useful, _SAMPLE_LINES * 4))
    head = [line[:20_000] for line in head[:1] + [x for x in head[1:] if not _COMMENT.match(x)]]
    return head[:_SAMPLE_LINES] if '"' in "".join(head) else head[:20] + head[20:][-40:]


def _is_rule(line: str) -> bool:
    stripped = line.strip()
    is_drawn = not stripped.strip("-=+|:_ ") and ("---" in stripped or "===" in stripped)
    return is_drawn or stripped.startswith("```")


def _without_rule(line: str, dialect: Dialect) -> str:
    # Alone in its column, "---" is a missing value.
    return "" if _is_rule(line) and (dialect.separator or "```" in line) else line


def _rows(dialect: Dialect, lines: Iterator[str], subject: str) -> Iterator[tuple[int, list[str]]]:
    """The rows. A last line of our own shows whether a quote was left open, by being swallowed."""
    previous: tuple[int, list[str]] = (0, [])
    try:
        for row in dialect.rows(chain(lines, ["\n", _END + "."])):
            yield previous
            previous = row
    except csv.Error:
        raise Refusal(
            f"{subject} has a cell of over {csv.field_size_limit():,} characters, on or after "
            f"line {previous[0] + 1}.",
            field="data",
            suggestion="Look there for a quotation mark that is never closed.",
        ) from None
    if previous[1] not in ([_END + "."], ["."]):
        raise Refusal(
            f"{subject} has a quotation mark on line {previous[0]} that is never closed.",
            field="data",
            suggestion="Close it or, if the file was cut off, save or upload it again.",
        )
