from dataclasses import replace

from figures.core.kinds.illustration.judging import doubts, judge_of
from figures.core.kinds.illustration.subject import IllustrationSubject
from figures.core.qa.check import Check, Finding, combined, gettext_noop, passed
from refinement.core.policy.questions import DEFECTS


def find(subject: IllustrationSubject) -> Finding:
    generation = subject.generation
    answers = [answer for answer in generation.checklist if answer.question == DEFECTS]
    if not answers:
        return Finding("unchecked", "The picture was not judged.")
    praise = passed(f"{judge_of(generation)} saw no distorted or malformed part.")
    finding = combined(doubts(generation, answers), praise)
    return replace(finding, status="warn") if finding.status == "fail" else finding


CHECK = Check(
    "visible_defects",
    "soft",
    gettext_noop("Well formed"),
    gettext_noop("The judge model sees no distorted or malformed part in a generated picture."),
    repair="None.",
    find=find,
)
