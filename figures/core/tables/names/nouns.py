"""What a column's values are each one of, if its name plainly says so."""

import re
from typing import NamedTuple

_REGULAR = (
    "animal rat patient participant subject donor volunteer individual student respondent athlete "
    "bird plant seedling tree embryo worm pup pig dog monkey cage tank litter plot replicate "
    "experiment repeat run seed fold split trial sample specimen culture cell neuron well slice "
    "organoid clone gene protein peptide transcript metabolite"
)
_PLURALS = {noun: f"{noun}s" for noun in _REGULAR.split()} | {
    "mouse": "mice",
    "person": "people",
    "child": "children",
    "fish": "fish",
    "fly": "flies",
    "larva": "larvae",
    "batch": "batches",
    "dish": "dishes",
}
_NAME = re.compile(r"(biological |technical )?([a-z]+?)(?: ?(?:id|no|number|code|name|symbol))?")


class Noun(NamedTuple):
    one: str
    many: str


SUBJECT = Noun("subject", "subjects")


def noun_in(name: str | None) -> Noun | None:
    """`Mouse ID` names mice. `Strain` and `ID` name nothing that can be counted."""
    found = _NAME.fullmatch(re.sub(r"[\W_]+", " ", name or "").strip().casefold())
    kind, word = found.groups("") if found else ("", "")
    nouns = (Noun(kind + one, kind + many) for one, many in _PLURALS.items() if word in (one, many))
    return next(nouns, None)
