"""Which of a table's rows a figure shows."""

from collections.abc import Iterator

from figures.core.evidence import Evidence
from figures.core.graphics.text.prose import listed, readable, shortened, with_unit, within_sentence
from figures.core.spec.data import Bounds, Data
from figures.core.tables.cells import value_text
from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.plotted import Plotted


def selection(data: Data, evidence: Evidence) -> Iterator[str]:
    if data.where:
        yield filter_sentence(data, evidence.plotted)
    yield from (caveat.text for caveat in evidence.caveats)


def filter_sentence(data: Data, plotted: Plotted | None = None) -> str:
    """Given what is `plotted`, it names nobody whom the figure does not."""
    if plotted:
        typed = {new: new for names in data.rename.values() for new in names.values()}
        changes = {"where": plotted.filters, "rename": dict.fromkeys(data.where, typed)}
        data = data.model_copy(update=changes)
    return f"Data are limited to {'; '.join(_filter(data, column) for column in data.where)}"


def _filter(data: Data, column: str) -> str:
    wanted, (label, unit) = data.where[column], label_and_unit(column)
    if wanted == []:
        return f"a selection by {within_sentence(label)}"
    if isinstance(wanted, Bounds):
        ends = (("from", wanted.min), ("up to", wanted.max))
        said = " ".join(f"{word} {value_text(end)}" for word, end in ends if end is not None)
    else:
        names = [value_text(each) for each in (wanted if isinstance(wanted, list) else [wanted])]
        renamed = {old: readable(new) for old, new in data.rename.get(column, {}).items()}
        said = "= " + listed(shortened(renamed.get(name, name)) or "missing" for name in names)
    return with_unit(f"{within_sentence(label)} {said}", unit)
