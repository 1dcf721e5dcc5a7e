from dataclasses import replace

from figures.core.kinds.diagram.subject import DiagramSubject
from figures.core.qa.check import Finding
from figures.core.qa.checks import text_contrast


def find(subject: DiagramSubject) -> Finding:
    finding = text_contrast.find(subject)
    if finding.status != "fail":
        return finding
    return replace(finding, repair={"look.diagram.plainInk": True})


CHECK = replace(
    text_contrast.CHECK,
    repair="Sets the faint labels, and no others, in black or white.",
    find=find,
)
