"""A first figure for an empty instance. Its numbers are made up, and it says so."""

from importlib.resources import files
from uuid import UUID

from figures.core.spec.request import FigureRequest

_TABLE = "made-up-seedlings.csv"


def example_table() -> tuple[str, bytes]:
    return _TABLE, files(__name__).joinpath(_TABLE).read_bytes()


def example_request(dataset: UUID | None = None) -> FigureRequest:
    return FigureRequest.parse(
        {
            "data": {"dataset": dataset},
            "chart": {
                "type": "scatter",
                "x": "Daily light (h)",
                "y": "Seedling height (mm)",
                "group": "Soil",
                "fit": "linear",
                "title": "Seedling growth (made-up example data)",
            },
            "journal": "nature",
            "caption": "Seedling height against daily light in three soils, with least-squares "
            "lines and their 95% confidence bands. The numbers are made up, to show what "
            "Proofplate does; nothing was measured.",
        }
    )
