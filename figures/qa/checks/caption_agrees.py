from figures.captions.agreement.review import own_texts, review
from figures.captions.wording import parts_shown
from figures.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
)
from figures.qa.subject import Subject


def find(subject: Subject) -> Finding:
    spec = subject.spec
    if not any(each.caption or each.alt_text for each in [spec, *spec.panels]):
        if not subject.evidence.statistics:
            return not_applicable("The caption is drafted, and the figure has no statistics.")
        return passed("The caption is drafted from this figure's own statistics.")
    texts = own_texts(spec.caption, spec.alt_text, parts_shown(subject))
    reviews = [(each.name, review(each.text, each.parts)) for each in texts]
    wrong = [failed(f"{name} {x.message}.") for name, found in reviews for x in found.mismatches]
    if any(found.is_partial for _, found in reviews):
        wrong.append(Finding("unchecked", "The caption states too many numbers to check."))
    agreeing = [words for _, found in reviews for words in found.agreeing]
    unchecked = [words for _, found in reviews for words in found.unchecked]
    rest = f" Not checked, as the figure does not give it: {quoted(unchecked)}." * bool(unchecked)
    if not agreeing:
        nothing = "Your wording states no n, P value, estimate or letter that the figure gives."
        return combined(wrong, not_applicable(nothing + rest))
    return combined(wrong, passed(f"These match the figure: {quoted(agreeing, 8)}.{rest}"))


CHECK = Check(
    "caption_agrees",
    "hard",
    gettext_noop("Caption matches the figure"),
    gettext_noop(
        "The sample sizes, P values, estimates, error bars, tests and panel letters that the "
        "caption and alt text state are those of the figure. Other numbers, such as doses, and "
        "the words around them are not checked."
    ),
    repair="None: your words are never changed unasked. The figure's page can update them.",
    find=find,
)
