"""An illustration's caption, which says that a model made it, and from what words."""

from figures.core.evidence import Evidence
from figures.core.graphics.text.prose import DISCLOSURE, Draft, opening
from proofplate.wording import shortened


def draft_illustration(words: str, evidence: Evidence) -> Draft:
    record, prompt = evidence.generation or {}, shortened(words, 400).rstrip(".")
    model = (record.get("generator") or {}).get("model")
    maker = f" by {model}" if model else ""
    how = f"The image is {DISCLOSURE}{maker}, from this description, and shows no measured data"
    if record.get("isPractice"):
        how = f"This is a practice picture, which stands in for an {DISCLOSURE} one"
    return Draft(
        opening(prompt), [how], [f"{DISCLOSURE} illustration, made from the words: {prompt}"]
    )
