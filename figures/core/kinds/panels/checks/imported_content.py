from collections.abc import Iterator

from figures.core.kinds.panels.artwork import Artwork
from figures.core.kinds.panels.photographs import Photograph
from figures.core.kinds.panels.pictures import PictureSubject
from figures.core.kinds.panels.subject import PanelsSubject
from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
)


def find(subject: PanelsSubject) -> Finding:
    uploads = [(x, x.subject) for x in subject.panels if isinstance(x.subject, PictureSubject)]
    if not uploads:
        return not_applicable("No panel is an uploaded picture.")
    findings = []
    for panel, upload in uploads:
        if not any(subject.letter_at(each.box) == panel.letter for each in subject.imported):
            findings.append(failed(f"Panel {panel.letter} is empty.", [panel.cell]))
        findings += [
            Finding("unchecked", f"Panel {panel.letter}: {doubt}", [panel.cell])
            for doubt in _doubts(upload.picture)
        ]
    praise = "Each upload is shown whole. What it depicts, and lettering in pixels, is not checked."
    return combined(findings, passed(praise))


def _doubts(picture: Artwork | Photograph) -> Iterator[str]:
    if isinstance(picture, Photograph):
        if picture.is_line_art:
            yield "It looks like a drawing in pixels, whose text cannot be checked. Give its SVG."
        return
    if picture.lost:
        yield f"Compare it with the original, which has {'; '.join(picture.lost)}."
    if picture.outlined_texts:
        yield (
            f"Texts that are outlines cannot be checked, and it has {picture.outlined_texts:,}. "
            "Export it with text as text."
        )


CHECK = Check(
    "imported_content",
    "hard",
    gettext_noop("Uploads are whole"),
    gettext_noop(
        "An uploaded picture is there. It is `unchecked` if a part of an SVG could not be redrawn, "
        "if its text is outlines, or if it is a drawing saved as pixels."
    ),
    repair="None.",
    find=find,
)
