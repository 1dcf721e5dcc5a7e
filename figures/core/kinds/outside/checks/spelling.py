from dataclasses import replace

from figures.core.kinds.outside.subject import ForeignSubject
from figures.core.qa.check import Check, Finding, combined, failed, gettext_noop, passed, warned
from figures.core.qa.subject import whole_word
from figures.core.spelling import SpellingUnavailable, find_misspellings


def find(subject: ForeignSubject) -> Finding:
    if not subject.labels:
        return subject.textless
    words = {label: label.text.with_powers for label in subject.labels}
    try:
        misspellings = find_misspellings(words.values(), subject.options.allow_words)
    except SpellingUnavailable as error:
        return Finding("unchecked", f"Spelling could not be checked: {error}")

    findings = []
    for wrong in misspellings:
        boxes = [label.box for label in words if whole_word(wrong.word).search(words[label])]
        meant = " or ".join(f"“{word}”" for word in wrong.corrections[:3])
        if wrong.known:
            findings.append(failed(f"“{wrong.word}” is misspelled ({meant}?).", boxes))
        else:
            findings.append(warned(f"“{wrong.word}” may be misspelled ({meant}?).", boxes))
    advice = " If it is right, give it as a word to accept (allowWords)." if findings else ""
    spelled = combined(findings, passed("No misspelled word was found."))
    spelled = replace(spelled, message=spelled.message + advice)
    if wordless := [label.box for label, text in words.items() if not text.strip("\ufffd ")]:
        message = "The file does not record what some of its text says, only how it looks."
        return combined([spelled, Finding("unchecked", message, wordless)], spelled)
    return spelled


CHECK = Check(
    "spelling",
    "hard",
    gettext_noop("Spelling"),
    gettext_noop(
        "A known misspelling fails, and a word that is only suspect warns. Names of genes, "
        "species, drugs and places are not errors, and `allowWords` are accepted as they are."
    ),
    repair="None.",
    find=find,
)
