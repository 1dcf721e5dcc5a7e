from dataclasses import replace

from figures.illustrations.judging import verdict_on_lettering
from figures.illustrations.subject import IllustrationSubject
from figures.qa.check import Finding
from figures.qa.checks import spelling


def find(subject: IllustrationSubject) -> Finding:
    return verdict_on_lettering(subject, "spelling", "that no word is misspelled")


CHECK = replace(
    spelling.CHECK,
    explanation="The judge model sees no misspelled or garbled word. In a generated "
    "chart, diagram or map that is no pass, but `unchecked`.",
    repair="None.",
    find=find,
)
