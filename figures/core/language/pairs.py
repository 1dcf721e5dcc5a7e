"""Which groups a test compares, as in "Welch test of each dose against Vehicle"."""

import re

from figures.core.language.draft import Draft
from figures.core.language.unmet import unread
from figures.core.tables import Column
from figures.core.tables.traits import distinct

_OMNIBUS = {"anova", "welch_anova", "kruskal"}
_FOLLOWS = {"dunn": "kruskal", "games_howell": "welch_anova"}
_MOST_STEPS = 12
_NAME = r"[^,;\0]{1,40}?"
_AGAINST = r"against|versus|vs\.?|compared (?:with|to)"
_EACH = r"(?:each|every|all)(?: the)?(?: other)?(?: \w+)?"
_PHRASE = (
    r"(?:(?<=\0 )|(?<=\0, )|(?<=[,;] )|^(?=compare))(?:(?:of|for|compar(?:e|ing)) )?"
    rf"(?:(?P<each>{_EACH}) (?:{_AGAINST}|with|to)"
    rf"|(?:(?P<one>{_NAME}) )??(?:{_AGAINST}|(?<=compare )(?:with|to)))"
    rf" (?:the )?(?P<control>{_NAME})(?: group)?(?=\.?$| ?[,;\0]| with )"
)


def take_pairs(draft: Draft) -> re.Match[str] | None:
    """Sets the words aside, since other rules would take "against" to name an axis."""
    if re.search(r"(?i)(?<!not )(?<!non-)\b(?:paired|matched)\b", draft.said):
        named = draft.find(r"\b(?:paired )?wilcoxon(?: tests?)?\b")
        for test, is_negated in named if not draft.get("compare") else ():
            if not is_negated:
                draft.take(test)
                draft.set("compare", "wilcoxon")
    posthoc = draft.changes.get(("chart", "posthoc"))
    is_named = ("chart", "compare") in draft.changes
    if posthoc and posthoc != "none" and not is_named and draft.get("compare") not in _OMNIBUS:
        draft.set("compare", _FOLLOWS.get(posthoc, "anova"))
    for match, is_negated in draft.find(_PHRASE) if draft.get("compare") else []:
        names = (c.categories().names for c in draft.columns if c.holds_names or _has_steps(c))
        wanted = {name.casefold() for name in (match["one"], match["control"]) if name}
        is_known = match["each"] or any(wanted <= set(map(str.casefold, x)) for x in names)
        if is_known and not is_negated:
            draft.take(match)
            return match
    return None


def _has_steps(column: Column) -> bool:
    """Doses are groups too, as in "against 0"."""
    return column.kind == "number" and distinct(column) <= _MOST_STEPS


def apply_pairs(draft: Draft, wish: re.Match[str] | None) -> None:
    """Once the columns and the rows are known."""
    _refuse_other_designs(draft)
    if wish is None:
        return
    ys = draft.drawn("y")
    choices = [[column.label for column in ys]] if ys[1:] else []
    for column in draft.drawn("x", "group") + [y for y in ys if y.holds_names]:
        kept = draft.kept(column)
        choices.append([*map(str, kept)] if isinstance(kept, list) else column.categories().names)
    for names in choices:
        spelled = {name.casefold(): name for name in names}
        control = spelled.pop(wish["control"].casefold(), None)
        others = [x for said, x in spelled.items() if said == (wish["one"] or said).casefold()]
        if control and others and draft.get("compare") in _OMNIBUS and not wish["one"]:
            draft.set("control", control)
            return
        if control and others:
            draft.set("pairs", [[control, other] for other in others])
            return
    raise unread(wish[0], "Name a group that is drawn, or give chart.pairs.")


def _refuse_other_designs(draft: Draft) -> None:
    """The columns settle which ANOVA is made, so its name must agree with them."""
    name = re.search(r"(?i)(?:[\w-]*[ -]?(?:way|measures|mixed) )+anova", draft.said)
    if name is None or draft.changes.get(("chart", "compare")) != "anova":
        return
    said, has_groups = (
        name[0].lower(),
        bool(draft.get("group") or (draft.drawn("y")[1:] and draft.get("x"))),
    )
    if re.search("measures|mixed", said) and not (draft.get("subject") or draft.drawn("y")[1:]):
        raise unread(name[0], "Name who was measured, as in “per mouse”, or give chart.subject.")
    if re.search("one|1" if has_groups else "two|2|mixed", said):
        raise unread(name[0], "An ANOVA is one-way for x alone, and two-way for x and a group.")
