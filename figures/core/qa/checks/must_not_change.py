from figures.core.graphics.text import markup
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
    phrases = subject.spec.constraints.must_not_change
    if not phrases:
        return not_applicable("No text was protected.")
    texts, meant = subject.scene.texts, subject.meant_texts
    meant += [name for names in subject.spec.data.rename.values() for name in names]

    findings = []
    for phrase in phrases:
        exact = {markup.squeezed(phrase), markup.squeezed(markup.plain(phrase))}
        if any(form in markup.squeezed(text.words) for text in texts for form in exact):
            continue
        altered = [text for text in texts if _loosely(phrase) in _loosely(text.words)]
        if altered or any(_loosely(phrase) in _loosely(markup.plain(text)) for text in meant):
            message = f"“{phrase}” does not appear exactly as written."
            findings.append(failed(message, [text.box for text in altered]))
        else:
            message = f"“{phrase}” is no text of this figure, so it could not be checked."
            findings.append(Finding("unchecked", message))
    return combined(findings, passed(f"Shown exactly as written: {quoted(phrases)}."))


def _loosely(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold())) or text


CHECK = Check(
    "must_not_change",
    "hard",
    gettext_noop("Protected text"),
    gettext_noop(
        "Each item of `mustNotChange` appears letter for letter; a column named there keeps its "
        "name instead of a readable one. An item that is no text of the figure is `unchecked`."
    ),
    repair="None is needed: no other repair touches protected text.",
    find=find,
)
