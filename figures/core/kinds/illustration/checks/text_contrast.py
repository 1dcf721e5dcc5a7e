from dataclasses import replace

from figures.core.kinds.illustration.judging import verdict_on_lettering
from figures.core.kinds.illustration.subject import IllustrationSubject
from figures.core.qa.check import Finding, gettext_noop
from figures.core.qa.checks import text_contrast


def find(subject: IllustrationSubject) -> Finding:
    return verdict_on_lettering(subject, "text_contrast", "that no word is too faint")


CHECK = replace(
    text_contrast.CHECK,
    rule=gettext_noop(
        "The judge model sees no word that is too faint to read. In a generated chart, diagram or "
        "map that is no pass, but `unchecked`."
    ),
    repair="None.",
    find=find,
)
