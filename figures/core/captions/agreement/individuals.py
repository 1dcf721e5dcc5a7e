"""Judges counts of animals, people and batches, which need not be the rows that n counts."""

import re
from dataclasses import replace

from figures.core.captions.agreement import counts
from figures.core.captions.agreement.claim import Claim
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.verdicts import AGREES, UNRELATED, Verdict, wrong

_KINDS = {
    "animal": "mouse mice rat animal fish bird pig",
    "person": "patient participant subject volunteer people person donor individual",
}
_OF_ALL = re.compile(
    r"(?i)(?:^|\b(?:of|for|from|in|on|among|across|had|all|includ\w+|compris\w+) (?:the )?)$"
)
_OF_OTHERS = re.compile(
    r"(?i)pool|screen|enrol|recruit|randomi|eligible|representative|repeated|\beach\b|cage|housed"
)


def judge_by_column(claim: Claim, part: Part) -> Verdict | None:
    """None unless what is counted has a column, in which several rows are of one individual."""
    for column, family in part.individuals.items():
        if _names(claim, column):
            whole = [x for x in family if x.group is None]
            groups = [x for x in family if x.group is not None] or whole
            if counts.fits(claim, counts.of(claim.names, groups) or groups):
                return AGREES
            if not counts.is_of_each(claim) and (
                counts.fits(claim, whole) or counts.fits(claim, groups)
            ):
                return AGREES
            if not counts.is_of_each(claim) and claim.value.value in {x.value for x in groups}:
                return UNRELATED
            return wrong(f"only {counts.told(groups)} in the column “{column}”")
    return None


def judge_unlabelled(claim: Claim, part: Part) -> Verdict:
    """As in "from 120 patients". "Three patients relapsed" counts only some of them."""
    if not (part.counts_observations and part.named("n")):
        return UNRELATED
    verdict = judge_by_column(claim, part)
    is_known = verdict is not None or _names(claim, str(part.chart.get("subject") or ""))
    verdict = verdict or counts.judge_n(replace(claim, kind="n"), [claim], part)
    if not verdict.is_wrong:
        return verdict
    if _OF_OTHERS.search(claim.sentence) or not _OF_ALL.search(claim.before):
        return UNRELATED
    is_batch = re.search("experiment|replicate|repeat", _counted(claim))
    is_known |= not is_batch and any(x.method == "subjects" for x in part.named("n"))
    is_in = claim.before.lower().endswith("in ")
    if not is_batch and claim.value.value > counts.total(part):
        # 129 is also a strain of mice, and 2019 a year.
        is_a_name = is_in or re.fullmatch(r"(?:19|20)\d\d", claim.value.text)
        return verdict if is_known or not is_a_name else UNRELATED
    is_of_some = not claim.before or re.search(r"(?i)(?:ed|found|seen) (?:in|for) $", claim.before)
    is_of_some = is_of_some or re.match(r"(?: \w+){1,2} (?:had|were|who|that)\b", claim.after)
    is_of_one = not claim.names and any(x.value == claim.value.value for x in part.named("n"))
    return verdict if is_known and not (is_of_some or is_of_one) else UNRELATED


def _counted(claim: Claim) -> str:
    words = re.match(r"(?: (?!(?:per|from|in|of|for|each|and)\b)[\w-]+){0,3}", claim.after)
    return words[0].casefold() if words else ""


def _names(claim: Claim, column: str) -> bool:
    """Whether its noun is the column's. "Animals" names a column of mice too."""
    own = set(re.findall("[a-z]{3,}", column.casefold()))
    for kind in _KINDS.values():
        own |= set(kind.split()) if own & set(kind.split()) else set()
    said = _counted(claim).split()[-1:]
    return any({word, word.removesuffix("s"), word.removesuffix("es")} & own for word in said)
