"""The requests that the editor opens with. Counts are left empty, so that none is ours."""

from typing import Any

_CONSORT = {"arms": [{"name": "intervention"}, {"name": "control"}]}
_PRISMA = {"databases": None}
STARTS: dict[str, dict[str, Any]] = {
    "diagram": {"diagram": {}, "column": "single"},
    "consort": {"diagram": {"template": "consort", "counts": _CONSORT}, "column": "onehalf"},
    "prisma": {"diagram": {"template": "prisma2020", "counts": _PRISMA}, "column": "onehalf"},
    "illustration": {"figureStyle": "scientific_illustration", "column": "single"},
}
