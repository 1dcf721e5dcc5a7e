from figures.core.qa.check import Check, Finding, combined, failed, gettext_noop, passed, warned
from figures.core.qa.subject import Subject, whole_word
from figures.core.spelling import SpellingUnavailable, find_misspellings


def find(subject: Subject) -> Finding:
    spec, texts = subject.spec, subject.scene.texts
    allowed = [*spec.qa.allow_words, *spec.constraints.must_not_change]
    try:
        misspellings = find_misspellings([text.words for text in texts], allowed)
    except SpellingUnavailable as error:
        return Finding("unchecked", f"Spelling could not be checked: {error}")

    labels = subject.labels
    findings, corrections = [], {}
    for wrong in misspellings:
        holders = [text for text in texts if whole_word(wrong.word).search(text.words)]
        boxes = [text.box for text in holders]
        meant = " or ".join(f"“{word}”" for word in wrong.corrections[:3])
        if not (wrong.known and any(text.role in labels for text in holders)):
            findings.append(warned(f"“{wrong.word}” may be misspelled ({meant}?).", boxes))
            continue
        findings.append(failed(f"“{wrong.word}” is misspelled ({meant}?).", boxes))
        if len(wrong.corrections) == 1:
            corrections[wrong.word] = wrong.corrections[0]
    finding = combined(findings, passed("No misspelled word was found."))
    advice = " If it is right, list it in qa.allowWords." if findings else ""
    repair = subject.respelled(corrections)
    return Finding(finding.status, finding.message + advice, finding.boxes, repair)


CHECK = Check(
    "spelling",
    "hard",
    gettext_noop("Spelling"),
    gettext_noop(
        "A known misspelling in the title or an axis label fails. A word that is only suspect, or "
        "that comes from your data, warns and is never changed. Names of genes, species, drugs and "
        "places are not errors; `qa.allowWords` and `mustNotChange` are accepted as they are."
    ),
    repair="Corrects a known misspelling that has exactly one correction.",
    find=find,
)
