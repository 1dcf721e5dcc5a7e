"""Has a model improve a caption's wording, under a critic that lets no number change."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from figures.core.graphics.text.prose import DISCLOSURE, LONGEST_CAPTION
from proofplate.providers.protocols import Writer
from refinement.core.reflection.checks import Check, Fault
from refinement.core.reflection.loop import Loop, best_round
from refinement.core.reflection.model_parts import ModelReviser
from refinement.core.reflection.records import Round
from refinement.core.reflection.request import ReflectionRequest, TextChecks

TASK = (
    "Edit this figure legend for a scientific journal, so that it is clear, concise and "
    "grammatical. Keep every fact and each panel's letter. Add no finding or interpretation."
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_WORDS = {word: str(value) for value, word in enumerate(_SMALL.split())}
_OTHER_WORDS = (
    "(?:thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|[mb]illions?|dozens?|half|twice"
    r"|\w+fold|(?:du|tri|quadru)plicates?"
)
_NUMBER = re.compile(
    r"(?P<relation>[<>≤≥≈~]=?)?\s*"
    r"(?P<value>(?:(?<![\w)%])[-+])?(?:\d+(?:[.,]\d+)*|\.\d+)(?:e[-+]?\d+)?"
    rf"|\b(?:{'|'.join(_WORDS)}|{_OTHER_WORDS})\b)"
    r"(?=\s?(?P<next>%|[^\s\d,;:().]*))",
    re.IGNORECASE,
)
_NOT_UNITS = frozenset({"a", "as", "at", "in", "per", "to"})


def numbers_in(text: str) -> list[str]:
    """Each number as it is written, with its sign, its unit, and the < or > before it."""
    from figures.core.tables.names.units import as_unit

    # A raised digit is set apart, or 10³ would read as 103.
    text = re.sub(r"[⁻⁺]?[⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = re.sub(r"(?<![\w%])–", "-", unicodedata.normalize("NFKC", text).replace("−", "-"))
    numbers = []
    for found in _NUMBER.finditer(text):
        value = _WORDS.get(found["value"].lower(), found["value"].lower())
        unit = None if found["next"] in _NOT_UNITS else as_unit(found["next"])
        numbers.append(" ".join(filter(None, [found["relation"], value, unit])))
    return numbers


@dataclass(frozen=True)
class SameNumbers(Check):
    """The order counts too, since two groups' numbers can be swapped without losing either."""

    original: str
    name = "Same numbers"

    @property
    def rule(self) -> str:
        return "Keep every number exactly as it is, with its unit and in its order, and add none."

    def fault(self, text: str) -> Fault | None:
        before, after = numbers_in(self.original), numbers_in(text)
        if before == after:
            return None
        lost, added = Counter(before) - Counter(after), Counter(after) - Counter(before)
        issues = [f"It has lost {'; '.join(lost.elements())}."] * bool(lost)
        issues += [f"It has added {'; '.join(added.elements())}."] * bool(added)
        order = f"Its numbers are out of order, which was: {'; '.join(before)}."
        return Fault(" ".join(issues) or order)


def request_for(caption: str) -> ReflectionRequest:
    """No lessons: they would show the model another caption's numbers."""
    required = (DISCLOSURE,) if DISCLOSURE in caption else ()
    checks = TextChecks(max_characters=LONGEST_CAPTION, required_words=required)
    return ReflectionRequest(task=TASK, draft=caption, checks=checks, use_lessons=False)


def loop_for(request: ReflectionRequest, writer: Writer) -> Loop:
    loop, numbers = request.loop(writer, None), SameNumbers(request.draft or "")
    rules = [check.rule for check in (*request.checks.chosen(), numbers)]
    return replace(loop, critics=[*loop.critics, numbers], reviser=ModelReviser(writer, rules))


def polished(request: ReflectionRequest, rounds: Sequence[Round]) -> str:
    """The best candidate that keeps the rules, whatever the model scored it; or else the draft."""
    checks = [*request.checks.chosen(), SameNumbers(request.draft or "")]
    best = best_round([x for x in rounds if not any(c.fault(x.candidate.text) for c in checks)])
    return best.candidate.text if best else request.draft or ""
