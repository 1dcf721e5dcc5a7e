from dataclasses import replace

from figures.core.kinds.illustration.judging import verdict_on_lettering
from figures.core.kinds.illustration.subject import IllustrationSubject
from figures.core.qa.check import Finding, gettext_noop
from figures.core.qa.checks import spelling


def find(subject: IllustrationSubject) -> Finding:
    return verdict_on_lettering(subject, "spelling", "that no word is misspelled")


CHECK = replace(
    spelling.CHECK,
    rule=gettext_noop(
        "The judge model sees no misspelled or garbled word. In a generated chart, diagram or map "
        "that is no pass, but `unchecked`."
    ),
    repair="None.",
    find=find,
)
