from figures.core.graphics.export.ai_label import WORDS, xmp_in
from figures.core.kinds.illustration.subject import IllustrationSubject
from figures.core.qa.check import Check, Finding, combined, failed, gettext_noop, passed
from figures.core.qa.checks import clipping, font_size, text_contrast
from figures.core.scene.model import Text


def find(subject: IllustrationSubject) -> Finding:
    # The label is the figure's only live text, so the common checks of text are checks of it.
    findings = [each.find(subject) for each in (clipping, font_size, text_contrast)]
    if not any(WORDS in text.words for text in subject.scene.find(Text, "ai-label")):
        findings.append(failed("No line says that the picture is AI-generated."))
    xmp = xmp_in(subject.files.svg)
    if not xmp or xmp not in subject.files.pdf:
        findings.append(failed("The metadata does not say that the picture is AI-generated."))
    return combined(
        findings, passed("A legible line and the metadata say that it is AI-generated.")
    )


CHECK = Check(
    "ai_label",
    "hard",
    gettext_noop("Labelled AI-generated"),
    gettext_noop(
        "A legible line under a generated picture says so, as does the metadata of the SVG and PDF."
    ),
    repair="Sets the line in a size and colour that can be read.",
    find=find,
)
