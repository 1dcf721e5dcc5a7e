"""How each journal names a figure: in its legend, and as a file."""

from dataclasses import dataclass

EXTENSIONS = {"pdf": "pdf", "tiff": "tif", "png": "png"}


@dataclass(frozen=True)
class Convention:
    stem: str = "Fig{}"
    label: str = "Fig. {}"
    mark: str = "."
    """Between the label and the legend."""


_CONVENTIONS = {
    "nature": Convention(mark=" |"),
    "cell": Convention("Figure{}", "Figure {}"),
    "plos": Convention(label="Fig {}"),
    "elsevier": Convention("Figure_{}"),
}


def convention_of(journal: str) -> Convention:
    return _CONVENTIONS.get(journal, Convention())


def file_name(journal: str, number: int, file_format: str) -> str:
    return f"{convention_of(journal).stem.format(number)}.{EXTENSIONS[file_format]}"
