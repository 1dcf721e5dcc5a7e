from dataclasses import replace

from figures.diagrams.subject import DiagramSubject
from figures.qa.check import Finding
from figures.qa.checks import text_contrast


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
