"""What a map must have where a scale bar or a north arrow would be false."""

from figures.qa.check import Finding, failed, not_applicable
from figures.scene.model import Scene, Shape, Text


def graticule_instead(scene: Scene, part: str, reason: str) -> Finding:
    labels = [text.words for text in scene.find(Text, "graticule-label")]
    names_both = all(any(label[-1] in sides for label in labels) for sides in ("NS°", "EW°"))
    if not (scene.find(Shape, "graticule") and names_both and len(labels) > 2):
        return failed(f"A {part} would be false ({reason}), and there is no labelled graticule.")
    return not_applicable(f"A {part} would be false: {reason}. A labelled graticule is drawn.")
