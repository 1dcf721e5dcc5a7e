"""The requests that the editor opens with. Counts are left empty, so that none is ours."""

from typing import Any

_CONSORT = {"arms": [{"name": "intervention"}, {"name": "control"}]}
STARTS: dict[str, dict[str, Any]] = {
    "diagram": {"diagram": {}, "column": "single"},
    "consort": {"diagram": {"template": "consort", "counts": _CONSORT}, "column": "onehalf"},
    "prisma": {"diagram": {"template": "prisma2020"}, "column": "onehalf"},
    "illustration": {"figureStyle": "scientific_illustration", "column": "single"},
}
