"""Which of a table's rows a figure shows."""

from collections.abc import Iterator
from typing import Any

from figures.core.evidence import Evidence
from figures.core.graphics.text.prose import readable, with_unit, within_sentence
from figures.core.spec.data import Bounds, Data
from figures.core.tables.cells import value_text
from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.plotted import Plotted
from proofplate.wording import listed, shortened


def selection(data: Data, evidence: Evidence) -> Iterator[str]:
    if data.where:
        yield filter_sentence(data, evidence.plotted)
    yield from (caveat.text for caveat in evidence.caveats)


def filter_sentence(data: Data, plotted: Plotted | None = None) -> str:
    """Given what is `plotted`, it names nobody whom the figure does not."""
    data = _as_plotted(data, plotted)
    return f"Data are limited to {'; '.join(_filter(data, column) for column in data.where)}"


def kept_values(data: Data, plotted: Plotted | None) -> dict[str, list[str]]:
    """By column, the values that `filter_sentence` names."""
    data = _as_plotted(data, plotted)
    listing = (x for x, wanted in data.where.items() if not isinstance(wanted, Bounds))
    return {within_sentence(label_and_unit(x)[0]): _names(data, x) for x in listing}


def _as_plotted(data: Data, plotted: Plotted | None) -> Data:
    if not plotted:
        return data
    typed = {new: new for names in data.rename.values() for new in names.values()}
    changes = {"where": plotted.filters, "rename": dict.fromkeys(data.where, typed)}
    return data.model_copy(update=changes)


def _names(data: Data, column: str) -> list[str]:
    wanted: Any = data.where[column]
    names = [value_text(each) for each in (wanted if isinstance(wanted, list) else [wanted])]
    renamed = {old: readable(new) for old, new in data.rename.get(column, {}).items()}
    return [shortened(renamed.get(name, name)) or "missing" for name in names]


def _filter(data: Data, column: str) -> str:
    wanted, (label, unit) = data.where[column], label_and_unit(column)
    if wanted == []:
        return f"a selection by {within_sentence(label)}"
    if isinstance(wanted, Bounds):
        ends = (("from", wanted.min), ("up to", wanted.max))
        said = " ".join(f"{word} {value_text(end)}" for word, end in ends if end is not None)
    else:
        said = "= " + listed(_names(data, column))
    return with_unit(f"{within_sentence(label)} {said}", unit)
