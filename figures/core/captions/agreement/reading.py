"""Finds every number of a sentence: what it is called, its unit, and the groups that it is of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from figures.core.captions.agreement.names import NAME, UNIT, Mention, mentions_in
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.settings import (
    COUNTED,
    is_setting,
    is_symbol_of_a_setting,
    without_conventions,
)
from figures.core.captions.agreement.text import NUMBER, SPELLED, Numeral, Span, numeral
from figures.core.captions.agreement.units import unit_named
from figures.core.captions.agreement.vocabulary import directions

MOST_NUMBERS = 120
_IS = r"(?=[*_]?\s*(?:\([^()]{1,40}\)\s?)?(?:[=<>≤≥⩽⩾≈~＝＜]|(?:of|:) \d))"
_NEXT = r"(?=\)?(?:[,:]| of| was| is| were| from| between)? ?[=(\[]? ?[-−]?\d)"
_LABELS = {
    "n": rf"[nN]{_IS}|(?i:sample sizes?)",
    "p": rf"[Pp](?:\s?[_(.-]?adj(?:usted)?[.)]?)?(?:[- ]?values?|{_IS})",
    "log_ec50": r"log(?:10|₁₀)?\s?[EI]C_?(?:50|₅₀)",
    "ec50": r"[EI][CD]_?\{?(?:50|₅₀)\}?s?|(?i:half-maximal)",
    "r_squared": r"[Rr](?:\^?2|²|[- ]squared)|explain(?:s|ed|ing)|account(?:s|ed|ing) for",
    "i_squared": r"I(?:\^?2|²|[- ]squared)",
    "tau_squared": r"(?:τ|[Tt]au)(?:\^?2|²|[- ]squared)",
    "logrank_chi2": rf"(?:χ|[Cc]hi)(?:\^?2|²|[- ]squared?){_IS}",
    "vmax": r"V_?\{?max\}?",
    "km": r"K_?\{?[mM]\}?",
    "r": rf"[rR]{_IS}",
    "rho": rf"(?:rho|ρ|rs){_IS}",
    "t": r"t(?=\([^()]*\) ?=| ?= ?\S+[,;] ?(?:d\.?f|[Pp]\b))",
    "df": rf"d\.?f\.?{_IS}",
    "u": rf"U{_IS}",
    "f": r"F(?=[*_]?\(?\ue001*\)?\s?[=<>≈])",
    "h": r"H(?=[*_]?\(?\ue001*\)?\s?[=<>≈])",
    "w": rf"W{_IS}",
    "difference": r"(?i:difference in (?:means|percentage points)|median difference)",
    "ratio": r"(?i:ratio of geometric means|median ratio)",
    "effect_size": r"(?i:probability of superiority|Hedges['’]s? g|Cram[eé]r['’]s V)",
    "q": rf"Q{_IS}",
    "auc": "AUCs?|AUROCs?|(?i:areas? under the (?:ROC )?curves?)",
    "half_life": r"(?i:half[- ]li(?:fe|ves))",
    "doubling_time": r"(?i:doubling times?)",
    "exponent": r"(?i:exponents?)",
    "bias": r"(?i:bias)",
    "agreement": r"(?i:limits? of agreement)|LoAs?",
    "cv": "CV|(?i:coefficient of variation)",
    "pooled": r"(?i:pooled (?:estimate|effect)|overall effect|(?:odds|risk|hazard) ratio"
    r"|relative risk)|OR|RR|HR|S?MD",
    "slope": rf"(?i:slopes?|Hill coefficients?)|y(?= ?= ?{NUMBER} ?[×*·]? ?x\b)",
    "intercept": r"(?i:intercepts?)",
    "limit": rf"(?:CI|confidence interval){_NEXT}",
    "iqr": rf"(?:IQR|(?i:interquartile range)){_NEXT}",
    "range": rf"(?i:rang(?:e[ds]?|ing)){_NEXT}",
    "sd": rf"(?:SD|s\.d\.|standard deviation)[*_]?{_NEXT}",
    "sem": rf"(?:SEM?|s\.e\.m\.|standard error)[*_]?{_NEXT}",
    "mean": rf"(?i:means?|average[ds]?)(?! difference)|(?<!\d )M{_IS}",
    "median": rf"(?i:medians?)|Mdn{_IS}",
}
_LABEL = re.compile("|".join(rf"(?<![^\W_])(?P<{x}>{y})(?![^\W_])" for x, y in _LABELS.items()))
_SYMBOL = re.compile(r"(?<![^\W_])(?:[^\W\d_]\w?|[A-Z]\w{2,4})[*_′]? ?$")
_LOOSE = frozenset({"", "mean", "median", "range"})
"""These words are often near a number that they do not name."""
_FRACTIONS = {
    "twice|doubl(?:e[ds]?|ing(?! time))|halved": (2, "fold"),
    "tripled|trebled": (3, "fold"),
    "quadrupled": (4, "fold"),
    "half(?! li[fv]e)": (50, "%"),
    "(?:a|one)[- ]third": (100 / 3, "%"),
    "two[- ]thirds": (200 / 3, "%"),
    "(?:a|one)[- ]quarter": (25, "%"),
    "three[- ]quarters": (75, "%"),
}
_AMOUNT = re.compile(
    r"(?<![A-Za-z\d.^µ])(?<![A-Za-z][-‐/])"
    rf"(?:(?P<fraction>(?i:{'|'.join(_FRACTIONS)}))\b(?!-| (?:daily|weekly|a |per |time|knock))"
    rf"|(?P<value>{NUMBER}|(?i:{'|'.join(SPELLED)})(?=fold|\b)))"
    r"(?:(?![ -]?(?:in|and|or|for|at|vs|versus|to|with|on|of|out|by|from|per(?! cent)|was|were|each"
    rf"|[nP](?= ?=))\b){UNIT})?"
)
_RELATIONS = {
    "≈": r"[≈~]|about|approx\S*|around|nearly|almost|roughly",
    "≥": r">=|[≥⩾]|at least",
    "≤": r"<=|[≤⩽]|at most",
    ">": r">|more than|above|exceed\w+|over(?! \w+ (?:\w+ )?(?:seeds|runs|folds|splits|rep|exp))",
    "<": r"[<＜]|(?:less|fewer) than|under|below",
    "=": r"[=＝]|only|just",
}
_RELATION = re.compile(f"(?:{'|'.join(f'({x})' for x in _RELATIONS.values())}) ?")
_BREAK = r";|\b(?:but|whereas|while|although)\b"
_CLAUSE = re.compile(rf"(?:{_BREAK})? ?((?:(?!{_BREAK}).)*)")
PIECE = re.compile(r", | and | vs\.? | versus | compared (?:with|to) | than |/")
_THAN = re.compile(r" and (?:was|were|is|are|stayed|remained) \w+ than ")
_JOINT = re.compile(r" ?(?:[-–—×x±,]|\+/-|to|and|or|vs\.?|versus) ?")
_LISTED = re.compile(
    rf"(?:\([^()]*\)|[^,;()]){{0,40}}?(?:[,;/]|\b(?:and|vs\.?|versus|to))[\s{NAME},:]*"
    rf"(?:\w+ {NAME}+[,:]? )?"
)


@dataclass(frozen=True)
class Clause:
    span: Span
    masked: str
    """The text, without the names of groups or the conventions of captions."""
    mentions: Sequence[Mention]

    @property
    def words(self) -> str:
        return self.masked[slice(*self.span)]


@dataclass(eq=False)
class Amount:
    said: Numeral
    span: Span
    """With its label and its unit."""
    clause: Clause
    noun: str
    """The word that follows: its unit, or what is counted."""
    unit: str
    quantity: str = ""
    relation: str = "="
    relation_at: int | None = None
    follows: "Amount | None" = None
    """What it is the spread, a limit, the total or the other end of."""
    side: str = ""
    """In a range, `lower` or `upper`."""
    near: Sequence[Mention] = ()
    """The groups that it is of."""
    peers: Sequence["Amount"] = field(default=(), repr=False)
    """The others of its kind in the passage."""
    alike: Sequence["Amount"] = field(default=(), repr=False)
    """The others of its kind in its clause."""
    is_setting: bool = False

    @property
    def head(self) -> "Amount":
        """The first of those that it follows, or else itself."""
        return self.follows.head if self.follows else self

    @property
    def before(self) -> str:
        """In its clause, up to any "about" or "<"."""
        stop = self.said.start if self.relation_at is None else self.relation_at
        return self.clause.masked[self.clause.span[0] : stop]

    @property
    def after(self) -> str:
        """In its clause, after its noun."""
        return self.clause.masked[self.span[1] : self.clause.span[1]]

    @property
    def rest(self) -> str:
        """In its clause, after its digits and any others of its range."""
        rest = self.clause.masked[self.said.end : self.clause.span[1]]
        return re.sub(rf"^(?: ?(?:[-–±]|to) ?{NUMBER})", "", rest)

    def holds(self, value: float) -> bool:
        stated, is_equal = self.said.value, self.said.rounds(value)
        return {
            "=": is_equal,
            "≈": is_equal or abs(value - stated) <= 0.15 * abs(value),
            "<": value < stated,
            ">": value > stated,
            "≤": is_equal or value < stated,
            "≥": is_equal or value > stated,
        }[self.relation]


def read(text: str, sentence: Span, part: Part) -> tuple[list[Clause], list[Amount]]:
    masked, mentions = mentions_in(without_conventions(text, sentence), sentence, part)
    clauses = [
        Clause(x.span(1), masked, [y for y in mentions if x.start() <= y.start < x.end()])
        for x in _CLAUSE.finditer(masked, *sentence)
        if x[1]
    ]
    amounts = [each for clause in clauses for each in _amounts(clause)]
    if len(amounts) > MOST_NUMBERS:
        return clauses, amounts
    for later, earlier in pairwise(reversed(amounts)):
        # One unit may serve a whole list, as in "2 ± 1 and 3 ± 1 kg".
        if (
            later.unit
            and not earlier.noun
            and _JOINT.fullmatch(masked, earlier.span[1], later.said.start)
        ):
            earlier.noun, earlier.unit = later.noun, later.unit
    last = None
    for each in amounts:
        _label(each, last, sentence[0], part)
        last = last if each.is_setting else each
    for each in amounts:
        if each.side == "upper" and each.follows:
            each.span = each.follows.span = (each.follows.span[0], each.span[1])
    for clause in clauses:
        _bind([x for x in amounts if x.clause is clause and not x.is_setting], clause)
    return clauses, amounts


def _amounts(clause: Clause) -> Iterator[Amount]:
    for found in _AMOUNT.finditer(clause.masked, *clause.span):
        if words := found["fraction"]:
            value, unit = next(y for x, y in _FRACTIONS.items() if re.fullmatch(f"(?i){x}", words))
            said = Numeral(*found.span("fraction"), words, value, value / 5)
            amount = Amount(said, found.span("fraction"), clause, unit, unit)
        else:
            said, (noun, unit, end) = numeral(found, "value"), _unit(found)
            counted = not unit and COUNTED.match(clause.masked, said.end, clause.span[1])
            amount = Amount(
                said, (said.start, counted.end() if counted else end), clause, noun, unit
            )
        signs = _RELATION.finditer(
            clause.masked, max(clause.span[0], said.start - 16), said.end + 30
        )
        if sign := next((x for x in signs if x.end() == said.start), None):
            amount.relation, amount.relation_at = (
                [*_RELATIONS][(sign.lastindex or 1) - 1],
                sign.start(),
            )
        if said.text.lower() not in {"one", "zero"} or amount.noun not in {"", "slope"}:
            yield amount


def _unit(found: re.Match[str]) -> tuple[str, str, int]:
    """The word after a number, the unit that it stands for, and where they end."""
    noun, end, after = found[3] or "", found.end(), found.string[found.end() :]
    if noun in {"times", "×", "x"} and re.match(r" (?:\w+er|more|less|as|that|those|the)\b", after):
        return noun, "fold", end
    if noun in {"×", "x"} or directions(noun):
        return "", "", found.end("value")
    if rest := re.match(r" (?:points?|cent|per \w+)\b", after):
        unit = "%" if noun in {"percentage", "per"} else unit_named(noun + rest[0])
        if unit:
            return noun, unit, end + rest.end()
    return noun, "fold" if re.match(r"fold\b", noun) else unit_named(noun), end


def _label(amount: Amount, last: Amount | None, start: int, part: Part) -> None:
    """Say what quantity it is, from the words since the last result."""
    masked, at = amount.clause.masked, amount.said.start
    since = last.span[1] if last else start
    gap = masked[since:at]
    labels = [x for x in _LABEL.finditer(masked, since) if x.end() <= at]
    if last and re.fullmatch(r" ?(?:±|\+/?[-−]) ?", gap):
        amount.quantity, amount.follows = "spread", last
    elif (
        last
        and last.quantity == "slope"
        and (sign := re.fullmatch(r" ?[×*·]? ?x ?([-−–+]) ?", gap))
    ):
        amount.quantity = "intercept"
        amount.said = replace(amount.said, value=amount.said.value * (1 if sign[1] == "+" else -1))
    elif last and last.side != "upper" and _joins_a_range(gap, last):
        amount.quantity, amount.follows, amount.side, last.side = (
            last.quantity,
            last,
            "upper",
            "lower",
        )
    elif last and last.quantity != "n" and re.fullmatch(r" (?:out )?of (?:the )?|/", gap):
        amount.quantity, amount.follows = "whole", last
    elif labels and (labels[-1].start() >= amount.clause.span[0] or not last):
        label = labels[-1]
        amount.quantity = label.lastgroup or ""
        amount.follows = last if amount.quantity in {"limit", "iqr", "range", "sd", "sem"} else None
        is_close = at - label.end() < 25 and amount.quantity not in _LOOSE
        amount.span = (label.start() if is_close else at, amount.span[1])
    elif (
        last
        and re.fullmatch(r" ?[(\[]", gap)
        and re.match(r" ?(?:[-–,]|to) ?[-−]?\d", amount.after)
    ):
        amount.quantity, amount.follows = "limit", last
    elif last and _LISTED.fullmatch(gap) and amount.noun in {"", (head := _head(last)).noun}:
        amount.quantity, amount.relation = head.quantity, head.relation
    if amount.follows and not amount.noun and amount.quantity != "whole":
        amount.noun, amount.unit = amount.follows.noun, amount.follows.unit
    is_loose = amount.quantity in _LOOSE or re.search(
        r"(?<!was )(?<!ed )\b(?:at|after|in|with|for) $", amount.before
    )
    if is_loose and not amount.follows:
        after = (
            re.sub(rf"^[ -]?{re.escape(amount.noun)}", "", amount.rest)
            if amount.unit
            else amount.rest
        )
        is_equated = amount.relation_at is not None and masked[amount.relation_at] in "=＝"
        if is_equated and _SYMBOL.search(amount.before):
            amount.is_setting = is_symbol_of_a_setting(amount.before, amount.unit, part)
        else:
            amount.is_setting = is_setting(
                amount.before, amount.said.text, after, amount.unit, part
            )
    if amount.quantity in {"n", "r"} and (amount.unit or amount.noun == "newtons"):
        amount.is_setting = True  # A force in newtons, or a radius.


def _joins_a_range(gap: str, last: Amount) -> bool:
    if gap in {" to ", " and "} and re.search(r"(?:from|between) $", last.before):
        return last.quantity in {"range", "agreement"}
    is_of_limits = last.quantity in {"limit", "iqr"}
    return last.quantity != "p" and bool(
        re.fullmatch(" ?[-–—] ?| to " + "|[,;] ?" * is_of_limits, gap)
    )


def _head(amount: Amount) -> Amount:
    return _head(amount.follows) if amount.follows else amount


def _bind(amounts: list[Amount], clause: Clause) -> None:
    """As many names as numbers go in turn. Otherwise a name is of the numbers beside it."""
    cuts = [x.start() for x in PIECE.finditer(clause.masked, *clause.span)]

    def piece(at: int) -> int:
        return sum(cut < at for cut in cuts)

    for kind in {(x.quantity, x.unit) for x in amounts if not x.follows}:
        heads = [x for x in amounts if not x.follows and (x.quantity, x.unit) == kind]
        # In "from 5 to 3 in men, and was higher than in women", no number is the women's.
        rival = _THAN.search(clause.masked, heads[-1].said.end, clause.span[1])
        stop = rival.start() if rival else clause.span[1]
        owners = [x for x in clause.mentions if x.start < stop]
        along = [[x for x in owners if x.dimension == d] for d in range(3)]
        is_in_turn = heads[1:] and any(len(x) == len(heads) for x in along)
        taken = {piece(x.said.start) for x in heads}
        for place, head in enumerate(heads):
            head.near, head.alike = [], [x for x in heads if x is not head]
            for named in along:
                size, rest = divmod(len(named), len(heads))
                own = [x for x in named if piece(x.start) == piece(head.said.start)]
                if kind[0] == "p" and size and not rest:
                    own = named[place * size : (place + 1) * size]
                elif len(named) == len(heads):
                    own = [named[place]]
                elif len(named) == 1 and is_in_turn:
                    own = named
                head.near += own or [x for x in named if piece(x.start) not in taken]
    for each in amounts:
        each.near = _head(each).near
