import re

from figures.qa.check import Check, Finding, Subject, combined, failed, gettext_noop, passed, warned
from figures.scene.model import Text
from figures.spec.normalised import Patch
from figures.spelling import Misspelling, SpellingUnavailable, find_misspellings


def find(subject: Subject) -> Finding:
    spec, texts = subject.spec, subject.scene.texts
    allowed = [*spec.qa.allow_words, *spec.constraints.must_not_change]
    try:
        misspellings = find_misspellings([text.words for text in texts], allowed)
    except SpellingUnavailable as error:
        return Finding("unchecked", f"Spelling could not be checked: {error}")

    labels = _labels(subject)
    findings, repair = [], Patch()
    for wrong in misspellings:
        holders = [text for text in texts if _word(wrong).search(text.words)]
        boxes = [text.box for text in holders]
        meant = " or ".join(f"“{word}”" for word in wrong.corrections[:3])
        advice = f" ({meant}?)" if meant else ""
        if not (wrong.known and any(text.role in labels for text in holders)):
            findings.append(warned(f"“{wrong.word}” may be misspelled{advice}.", boxes))
            continue
        findings.append(failed(f"“{wrong.word}” is misspelled{advice}.", boxes, repair))
        if len(wrong.corrections) == 1:
            _correct(wrong, holders, labels, repair)
    finding = combined(findings, passed("No misspelled word was found."))
    advice = " If it is right, list it in qa.allowWords." if findings else ""
    return Finding(finding.status, finding.message + advice, finding.boxes, repair)


def _labels(subject: Subject) -> dict[str, tuple[str, str]]:
    """The field and markup of each title and label, by role. All other text is the user's data."""
    axes = subject.plot.axes.items()
    labels = {f"{prefix}-label": (axis.label_field, axis.title.text) for prefix, axis in axes}
    return labels | {"title": ("chart.title", subject.plot.title)}


def _correct(
    wrong: Misspelling, holders: list[Text], labels: dict[str, tuple[str, str]], repair: Patch
) -> None:
    for field, markup in (labels[text.role] for text in holders if text.role in labels):
        repair[field] = _word(wrong).sub(wrong.corrections[0], repair.get(field, markup))


def _word(wrong: Misspelling) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_]){re.escape(wrong.word)}(?![^\W_])")


CHECK = Check(
    "spelling",
    "hard",
    gettext_noop("Spelling"),
    "A known misspelling in the title or an axis label fails. A word that is only suspect, or "
    "that comes from your data, warns and is never changed. Names of genes, species, drugs and "
    "places are not errors; `qa.allowWords` and `mustNotChange` are accepted as they are.",
    repair="Corrects a known misspelling that has exactly one correction.",
    find=find,
)
