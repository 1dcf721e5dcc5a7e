from figures.models import manuscripts, preflights
from figures.models.datasets import Dataset
from figures.models.evidence import FigureFile, QAReport, RenderAttempt
from figures.models.figures import Drafting, Figure, FigureSpec, Origin, Verdict

__all__ = [
    "Dataset",
    "Drafting",
    "Figure",
    "FigureFile",
    "FigureSpec",
    "Origin",
    "QAReport",
    "RenderAttempt",
    "Verdict",
    "manuscripts",
    "preflights",
]
