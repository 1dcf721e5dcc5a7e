import math
from collections.abc import Iterator

from figures.core.kinds.outside.bitmaps import Bitmap
from figures.core.kinds.outside.subject import WIDTH_SLACK_MM, ForeignSubject
from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
)
from proofplate.limits import MEGABYTE


def find(subject: ForeignSubject) -> Finding:
    if not subject.options.journal:
        return not_applicable("No journal was named.")
    findings = [*_size(subject), *_lines(subject), *_text(subject)]
    if subject.options.journal == "plos" and subject.artwork.bitmap:
        findings += _plos_tiff(subject, subject.artwork.bitmap)
    size = f"{subject.width_mm:.4g} × {subject.height_mm:.4g} mm"
    summary = f"{size}, and within the rules that we know for {subject.journal.title}."
    return combined(findings, passed(summary))


def _size(subject: ForeignSubject) -> Iterator[Finding]:
    journal, width, height = subject.journal, subject.width_mm, subject.height_mm
    if not subject.is_column_width(width):
        widths = ", ".join(f"{each:g}" for each in journal.widths_mm)
        yield failed(f"It is {width:.4g} mm wide; {journal.title}'s columns are {widths} mm.")
    if journal.max_height_mm and height > journal.max_height_mm + WIDTH_SLACK_MM:
        yield failed(
            f"It is {height:.4g} mm tall; {journal.title} allows {journal.max_height_mm:g}."
        )
    megabytes = subject.artwork.byte_count / MEGABYTE
    if journal.max_file_mb and megabytes > journal.max_file_mb:
        yield failed(f"It is {megabytes:.3g} MB; {journal.title} allows {journal.max_file_mb:g}.")


def _lines(subject: ForeignSubject) -> Iterator[Finding]:
    journal = subject.journal
    thinnest, thickest = journal.line_pt[0] or 0, journal.line_pt[1] or math.inf
    if subject.artwork.bitmap and thinnest:
        yield Finding("unchecked", f"{journal.title}'s line weights cannot be measured in pixels.")
    if wrong := [weight for weight in subject.lines if not thinnest <= weight <= thickest]:
        allowed = f"to {thickest:g} pt" if journal.line_pt[1] else "pt or more"
        found = ", ".join(f"{weight:g}" for weight in wrong[:4])
        yield failed(
            f"Lines print at {found} pt; {journal.title} asks for {thinnest:g} {allowed}.",
            [line.box for weight in wrong for line in subject.lines[weight]],
        )


def _text(subject: ForeignSubject) -> Iterator[Finding]:
    if subject.options.journal != "nature":
        return
    if subject.scene.outlined:
        yield failed(
            "Its text is outlined, and Nature asks for text that can be edited. "
            "In matplotlib, set svg.fonttype to 'none'."
        )
    elif not subject.labels:
        yield Finding("unchecked", "Nature asks for text that can be edited, and we found none.")
    elif subject.unread_text:
        message = "Nature asks for text that can be edited, and some may not be."
        yield Finding("unchecked", message, subject.unread_text.boxes)


def _plos_tiff(subject: ForeignSubject, bitmap: Bitmap) -> Iterator[Finding]:
    if subject.artwork.kind != "tiff":
        return
    if bitmap.compression != "LZW":
        yield failed(f"It has {bitmap.compression} compression; PLOS asks for LZW.")
    if bitmap.colors not in {"RGB", "greyscale"}:
        yield failed(f"It is {bitmap.colors}; PLOS asks for 8-bit RGB or greyscale.")
    if bitmap.has_alpha:
        yield failed("It has an alpha channel, which PLOS does not take.")
    if (dpi := round(bitmap.size[0] / subject.width_mm * 25.4)) > subject.journal.dpi + 1:
        yield failed(f"It prints at {dpi} dpi; PLOS takes at most {subject.journal.dpi}.")


CHECK = Check(
    "journal_rules",
    "hard",
    gettext_noop("Journal's rules"),
    gettext_noop(
        "The printed width, height and line weights, and the file's size, are within the journal's "
        "profile. Nature's text is not outlined; a TIFF for PLOS is LZW, RGB or grey, without "
        "alpha, and at most 600 dpi."
    ),
    repair="None.",
    find=find,
)
