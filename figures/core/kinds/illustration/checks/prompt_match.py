from figures.core.kinds.illustration.judging import doubts, judge_of
from figures.core.kinds.illustration.subject import IllustrationSubject
from figures.core.qa.check import Check, Finding, combined, gettext_noop, passed
from refinement.core.policy.questions import DEFECTS


def find(subject: IllustrationSubject) -> Finding:
    generation = subject.generation
    if not generation.checklist:
        return Finding("unchecked", "The picture was chosen by hand before it had been judged.")
    asked = [answer for answer in generation.checklist if answer.question != DEFECTS]
    # A constraint's answer has a check of its own, unless the prompt raised the question too.
    asked = [answer for answer in asked if answer.is_anchor or not answer.requirement]
    findings = doubts(generation, [answer for answer in asked if answer.blocked_by is None])
    if not (findings or generation.is_accepted):
        message = f"The loop did not accept the picture. {generation.explanation}"
        findings.append(Finding("unchecked", message))
    praise = f"{judge_of(generation)} judged the picture right on all {len(asked)} questions."
    return combined(findings, passed(praise))


CHECK = Check(
    "prompt_match",
    "hard",
    gettext_noop("Shows what was asked"),
    gettext_noop(
        "A judge model answers yes-or-no questions, made from the prompt, about the picture. A "
        "wrong answer fails, and one that it is unsure of is `unchecked`. It does not judge the "
        "science."
    ),
    repair="None here: the image loop has already tried again, within its budget.",
    find=find,
)
