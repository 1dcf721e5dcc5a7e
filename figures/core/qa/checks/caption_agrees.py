from typing import TYPE_CHECKING

from figures.core.captions.wording import parts_shown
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

if TYPE_CHECKING:
    from figures.core.captions.agreement.review import Review


def reviews_of(subject: Subject) -> list[tuple[str, "Review"]]:
    """Of each text that the author wrote, with its name."""
    spec = subject.spec
    if not any(each.caption or each.alt_text for each in [spec, *spec.panels]):
        return []
    # Reading a caption takes many patterns, which a drafted one need not wait for.
    from figures.core.captions.agreement.review import own_texts, review

    texts = own_texts(spec.caption, spec.alt_text, parts_shown(subject))
    vouched = [words for each in [spec, *spec.panels] for words in each.qa.vouch_for]
    return [(each.name, review(each.text, each.parts, vouched=vouched)) for each in texts]


def find(subject: Subject) -> Finding:
    if not (reviews := reviews_of(subject)):
        if not subject.evidence.statistics:
            return not_applicable("The caption is drafted, and the figure has no statistics.")
        return passed("The caption is drafted from this figure's own statistics.")
    amiss = [failed(f"{name} {x.message}.") for name, found in reviews for x in found.mismatches]
    for name, found in reviews:
        if found.unchecked:
            message = (
                f"{name} says {quoted(found.unchecked, 8)}, which the figure does not show. "
                "Correct it or, if it is right, vouch for it: on the figure's page, or by "
                "listing those words in qa.vouchFor."
            )
            amiss.append(Finding("unchecked", message))
    told = {
        "These match the figure": [x for _, found in reviews for x in found.agreeing],
        "Not checked, but vouched for by the author": [x for _, y in reviews for x in y.vouched],
        "Taken for methods, and not checked": [x for _, found in reviews for x in found.settings],
    }
    said = " ".join(f"{lead}: {quoted(words, 8)}." for lead, words in told.items() if words)
    if not any(found.agreeing for _, found in reviews):
        nothing = "Your wording states nothing that the figure shows."
        return combined(amiss, not_applicable(f"{nothing} {said}".strip()))
    return combined(amiss, passed(said))


CHECK = Check(
    "caption_agrees",
    "hard",
    gettext_noop("Caption matches the figure"),
    gettext_noop(
        "The numbers, comparisons of groups, error bars, tests and panel letters in your caption "
        "and alt text are those of the figure. A result that the figure does not show leaves the "
        "check unchecked, until you vouch for it. Doses, times and other settings are not checked."
    ),
    repair="None: your words are never changed unasked. The figure's page can update them.",
    find=find,
)
