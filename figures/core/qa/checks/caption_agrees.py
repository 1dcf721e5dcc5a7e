import re

from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
)
from figures.core.qa.subject import Subject


def find(subject: Subject) -> Finding:
    spec = subject.spec
    if not any(each.caption or each.alt_text for each in [spec, *spec.panels]):
        if not subject.evidence.statistics:
            return not_applicable("The caption is drafted, and the figure has no statistics.")
        return passed("The caption is drafted from this figure's own statistics.")
    # Reading a caption takes many patterns, which a drafted one need not wait for.
    from figures.core.captions.agreement.drawn import drawn_parts
    from figures.core.captions.agreement.review import own_texts, review

    texts = own_texts(spec.caption, spec.alt_text, drawn_parts(subject))
    reviews = [(each.name, review(each.text, each.parts)) for each in texts]
    wrong = [failed(f"{name} {x.message}.") for name, found in reviews for x in found.mismatches]
    if any(found.is_partial for _, found in reviews):
        wrong.append(Finding("unchecked", "The caption states too many numbers to check."))
    vouched = [*spec.qa.allow_words, *(x for each in spec.panels for x in each.qa.allow_words)]
    for name, found in reviews:
        if doubted := [x for x in found.unconfirmed if not _is_among(x, vouched)]:
            message = (
                f"{name} gives {quoted(doubted, 8)} as a result, which the figure does not show. "
                "Correct or reword it or, if it is right, list those words in qa.allowWords."
            )
            wrong.append(Finding("unchecked", message))
    agreeing = [words for _, found in reviews for words in found.agreeing]
    unchecked = [words for _, found in reviews for words in found.unchecked]
    rest = f" Not checked, so compare it yourself: {quoted(unchecked, 8)}." * bool(unchecked)
    if not agreeing:
        nothing = "Your wording states no n, P value, estimate or letter that the figure gives."
        return combined(wrong, not_applicable(nothing + rest))
    return combined(wrong, passed(f"These match the figure: {quoted(agreeing, 8)}.{rest}"))


def _is_among(words: str, phrases: list[str]) -> bool:
    return any(re.search(rf"(?<![\w.]){re.escape(words)}(?!\w|\.\d)", x) for x in phrases)


CHECK = Check(
    "caption_agrees",
    "hard",
    gettext_noop("Caption matches the figure"),
    gettext_noop(
        "The sample sizes, P values, estimates, error bars, tests and panel letters that the "
        "caption and alt text state are those of the figure. So are directions and significance "
        "between two groups. A result that the figure cannot confirm leaves it unchecked."
    ),
    repair="None: your words are never changed unasked. The figure's page can update them.",
    find=find,
)
