from figures.core.kinds.outside.subject import ForeignSubject
from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
    warned,
)


def find(subject: ForeignSubject) -> Finding:
    runs = [(run, text.box) for text in subject.scene.texts for run in text.runs]
    if not runs:
        return not_applicable("The file uses no font.")
    absent = [(run.font or "no name", box) for run, box in runs if not run.embedded]
    fonts = quoted(font for font, _ in absent)
    if absent and subject.artwork.kind == "svg":
        return not_applicable(
            f"An SVG only names its fonts ({fonts}). Embed them in the PDF that you make from it."
        )
    findings = []
    if absent:
        message = f"Not embedded, so the printer will use another font: {fonts}."
        findings.append(failed(message, [box for _, box in absent]))
    if drawn := [box for run, box in runs if run.is_type3]:
        message = (
            "Text is in a Type 3 font, which cannot be edited and which many publishers refuse. "
            "In matplotlib, set pdf.fonttype to 42."
        )
        findings.append(warned(message, drawn))
    return combined(findings, passed(f"Embedded: {quoted(run.font for run, _ in runs)}."))


CHECK = Check(
    "font_embedding",
    "hard",
    gettext_noop("Fonts embedded"),
    gettext_noop(
        "Every font that a PDF uses is embedded in it, Helvetica and Times too. Type 3 fonts warn."
    ),
    repair="None.",
    find=find,
)
