"""Words that ask for a small chart for each value of a column: "one panel per site"."""

import re
from typing import Any

from figures.core.language.draft import WORD, Draft
from figures.core.tables import Column

_CHARTS = r"(?:panel|facet|subplot|plot|chart|graph)s?"
_EACH = r"(?:per|for (?:each|every)|by)"
_ASKS = (
    r"(?:,\s*|\b)(?:(?:with|in|as) )?(?:"
    r"facet(?:s|t?ed|t?ing)?(?: it)? (?:by|on|per|for each)"
    rf"|(?:one|a|a separate|separate) {_CHARTS} {_EACH}(?<!a plot by)(?<!a chart by)(?<!a graph by)"
    rf"|(?:panels?|subplots?|small multiples) {_EACH}"
    r"|(?P<separately>separately) (?:for|in|at|by)(?: each| every)?"
    r") (?P<named>[^.,;\0]{1,80})"
)
_OF_A_FIT = re.compile(r"(?i)\b(?:fit\w*|regress\w*|lines?|curves?|tests?|tested)\b[^,;.]*$")
_FREE = r"(?:,\s*|\b)(?:with )?(?:free|independent|(?:its|their) own) "
_FREE += r"(?:([xy])[ -])?(?:scales?|ax[ei]s)\b"
_MOST_WORDS = 4


def read_facets(draft: Draft) -> None:
    for match, is_negated in draft.find(_ASKS):
        # "Fitted separately for each species" asks for groups.
        if match["separately"] and _OF_A_FIT.search(draft.text, 0, match.start() + 1):
            continue
        first, rest = _leading_column(draft, match["named"])
        if first is None:
            continue
        second, after = _leading_column(draft, rest[5:]) if rest.startswith(" and ") else (None, "")
        # In "per site and sex as colour", the second column has a role of its own.
        is_grid = second is not None and (not after.strip() or after.startswith(" with "))
        left = after if is_grid else rest
        draft.take(match, leaving=left.rjust(len(match[0]), "\0"))
        grid = {"rows": first.name, "columns": second.name} if second and is_grid else first.name
        draft.set("facet", None if is_negated else grid)
    for match, is_negated in draft.find(_FREE) if draft.get("facet") else ():
        facet = draft.get("facet")
        given: dict[str, Any] = facet if isinstance(facet, dict) else {"columns": facet}
        scales = "shared" if is_negated else f"free_{match[1].lower()}" if match[1] else "free"
        draft.take(match)
        draft.set("facet", given | {"scales": scales})


def _leading_column(draft: Draft, words: str) -> tuple[Column | None, str]:
    """The column that the opening words name, and the words after them."""
    found: tuple[Column | None, str] = None, words
    for word in list(WORD.finditer(words))[:_MOST_WORDS]:
        if word[0].lower() in {"and", "with", "in", "for", "against", "by"}:
            break
        if column := draft.column(words[: word.end()]):
            found = column, words[word.end() :]
    return found
