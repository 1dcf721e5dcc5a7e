from figures.core.graphics.geometry import POINTS_PER_MM
from figures.core.kinds.illustration.subject import IllustrationSubject
from figures.core.qa.check import Check, Finding, gettext_noop, passed, warned
from figures.core.scene.model import Raster
from figures.core.spec.journals import PRINT_DPI


def find(subject: IllustrationSubject) -> Finding:
    [picture] = subject.scene.find(Raster, "picture")
    dimensions = None if subject.spec.journal or subject.spec.column else subject.spec.dimensions
    dpi, wanted = picture.pixels_per_point.min() * 72, dimensions.dpi if dimensions else PRINT_DPI
    if dpi >= wanted - 1:
        return passed(f"The picture has {dpi:.0f} dpi as printed.")
    sharp_mm = picture.box.width / POINTS_PER_MM * dpi / wanted
    return warned(
        f"The picture has {dpi:.0f} dpi as printed; it has {wanted} only up to {sharp_mm:.0f} mm "
        "wide. Print it narrower, or ask for a larger illustration.imageSize.",
        [picture.box],
    )


CHECK = Check(
    "resolution",
    "soft",
    gettext_noop("Resolution"),
    gettext_noop(
        "A generated picture has {dpi} dpi at its printed size, or the `dpi` of `dimensions`."
    ),
    limits={"dpi": PRINT_DPI},
    repair="None: a picture is never enlarged.",
    find=find,
)
