"""What each journal asks of a figure. None means that we know of no rule."""

from dataclasses import dataclass

PRINT_DPI = 300
"""What every journal takes for a photograph, and what we use where none says more."""


@dataclass(frozen=True)
class Journal:
    title: str
    source: str
    widths_mm: tuple[float, float, float]
    """Single, one and a half, and double column."""
    allowed_widths_mm: tuple[tuple[float, float], ...] = ()
    """Ranges, where the journal takes more than those three."""
    max_height_mm: float | None = None
    text_pt: tuple[float, float | None] = (5, None)
    script_pt: float | None = None
    """The smallest sub- or superscript, where that may be smaller than other text."""
    line_pt: tuple[float | None, float | None] = (None, None)
    formats: tuple[str, ...] = ("pdf",)
    """The files that it takes, the preferred one first."""
    dpi: int = PRINT_DPI
    """For line art, and the files that we make. A photograph needs only `PRINT_DPI`."""
    max_file_mb: float | None = None
    font_size: float = 7
    """The size at which we set labels, within `text_pt`."""
    bars_generative_images: bool = False
    generative_terms: str = ""
    """The terms on which it takes an AI-generated image, or makes an exception to its bar."""
    second_hand: str = ""
    """The figures that were not read from `source` itself."""

    def width_mm(self, column: str) -> float:
        return self.widths_mm[("single", "onehalf", "double").index(column)]

    @property
    def smallest_script_pt(self) -> float:
        return self.script_pt or self.text_pt[0]

    @property
    def unknown_rules(self) -> list[str]:
        rules = {
            "height": self.max_height_mm,
            "line weight": self.line_pt[0],
            "file size": self.max_file_mb,
        }
        return [name for name, rule in rules.items() if rule is None]


JOURNALS = {
    "nature": Journal(
        "Nature",
        "Nature research figure guide",
        widths_mm=(89, 136, 183),
        allowed_widths_mm=((120, 136),),
        max_height_mm=170,
        text_pt=(5, 7),
        line_pt=(0.25, 1),
        max_file_mb=50,
        bars_generative_images=True,
        second_hand="line weights, file size",
    ),
    "science": Journal(
        "Science",
        "Science author instructions",
        widths_mm=(57, 121, 184),
        line_pt=(0.5, None),
        formats=("pdf", "tiff"),
        bars_generative_images=True,
        generative_terms="An exception needs the editors' explicit permission.",
        second_hand="all",
    ),
    "cell": Journal(
        "Cell",
        "Cell Press figure guidelines",
        widths_mm=(85, 114, 174),
        max_height_mm=200,
        text_pt=(6, 8),
        line_pt=(0.5, 1.5),
        formats=("pdf", "tiff"),
        max_file_mb=20,
        font_size=8,
        second_hand="all",
    ),
    "plos": Journal(
        "PLOS",
        "PLOS figure guidelines",
        widths_mm=(66.8, 132, 190.5),
        allowed_widths_mm=((66.8, 190.5),),
        max_height_mm=222.3,
        text_pt=(8, 12),
        formats=("tiff",),
        dpi=600,
        max_file_mb=10,
        font_size=9,
    ),
    "ieee": Journal(
        "IEEE",
        "IEEE author centre",
        widths_mm=(88.9, 135, 182),
        max_height_mm=220,
        text_pt=(8, 10),
        formats=("pdf", "tiff", "png"),
        dpi=600,
        font_size=9,
        second_hand="text size",
    ),
    "elsevier": Journal(
        "Elsevier",
        "Elsevier artwork instructions",
        widths_mm=(90, 140, 190),
        text_pt=(7, None),
        script_pt=6,
        line_pt=(0.1, 1.5),
        formats=("pdf", "tiff"),
        dpi=1000,
        generative_terms=(
            "It may explain, but may not stand for data or be a graphical abstract. Name the tool "
            "in the caption and in the article's AI declaration."
        ),
        second_hand="widths, the terms for generative images",
    ),
}

HOUSE_STYLE = Journal("Proofplate's house style", "", widths_mm=(89, 136, 183), font_size=8)
"""For a figure that names no journal."""
