"""Whether a title that we wrote says something else than its marks show."""

import re
from collections.abc import Sequence

from figures.core.spec.chart import Aggregate
from figures.core.tables import Column

_WORDS: dict[Aggregate, str] = {
    "mean": "mean|average",
    "median": "median",
    "geometric_mean": "geometric mean",
    "sum": "total|sum",
    "min": "minimum|min",
    "max": "maximum|max",
}
_LEADING_WORD = re.compile(rf"({'|'.join(_WORDS.values())})\b ?")


def misnaming(
    title: str, own: Sequence[Column], plotted: Sequence[Column], how: Aggregate | None = None
) -> str | None:
    """What is wrong with the title of the columns `own`, whose rows are combined by `how`."""
    word, measure = _split(title)
    named = measure and any(_split(each.label)[1] == measure for each in plotted)
    if how == "count" and named:
        return None if measure == "count" else f"“{title}” names a count of rows."
    if own and named and not any(_split(each.label)[1] == measure for each in own):
        return f"“{title}” names the values of “{own[0].name}”."
    labels = " ".join(f"{each.name} {each.label}" for each in own).casefold()
    is_ours = word and word not in labels and measure in labels
    if own and is_ours and not re.fullmatch(_WORDS.get(how, "") if how else "", word):
        return f"“{title}” names values that are not the {word} of their rows."
    return None


def _split(title: str) -> tuple[str, str]:
    """The word for an aggregate that it starts with, and the rest without its unit."""
    words = title.casefold().partition(" (")[0]
    found = _LEADING_WORD.match(words)
    return (found[1], words[found.end() :]) if found else ("", words)
